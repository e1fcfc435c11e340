"""Judge by its name whether a setting holds a secret, and by its form whether a value only refers to one."""

from __future__ import annotations

import re
from enum import IntEnum
from functools import lru_cache

HINTS = ("pass", "pw", "secret", "token", "key", "cred", "auth", "salt", "pepper", "sig")  # each name has one
_WORD_END = re.compile(r"(?<=[a-z])(?=[A-Z])|[^A-Za-z]+")
_SECRET = (
    r"(?:pass(?:word|wd|phrase|code)s?|secrets?|tokens?|credentials?|(?:store|key|require)pass|masterauth"
    r"|(?:api|access|secret|private|account|auth|license)keys?|\b(?:pass|pwd?|creds|salt|pepper|sig|authorization)"
    r"|(?<=\w )(?<!primary )(?<!foreign )(?<!public )(?<!cache )(?<!sort )(?<!routing )(?<!partition )keys?)\b"
)
_ENDS_IN_SECRET, _HAS_SECRET = re.compile(f"{_SECRET}$"), re.compile(rf"{_SECRET}|^keys?$|\bauth$")
_DESCRIBES = re.compile(r"\b(?:class|handler|backend|provider|validators?|hashers?|field|name|type|path|file|ref)$")
_REFERENCE = re.compile(
    r"""\$\{[\w.]+\}|\$[A-Z_]+|\$?\{\{[\w .|-]*\}\}|<%=[\w .:]*(?:[\[(]["':]\w+["']?[\])])? *%>|%env\([\w:]+\)%"""
    r"|(?i:true|false|null|none)|[A-Za-z_.]+\([A-Za-z_., ]*\)"
)
_CODE_NAME = re.compile(r"[A-Za-z]+(?:[._:#/\\@]+[A-Za-z]+)+")


class Secrecy(IntEnum):
    NONE = 0
    POSSIBLE = 1  # as in `password_reset` or `password_prod`, where the value decides
    CERTAIN = 2


@lru_cache(maxsize=10_000)
def secrecy_of(name: str) -> Secrecy:
    words = " ".join(_WORD_END.sub(" ", name).lower().split())
    if _ENDS_IN_SECRET.search(words):
        return Secrecy.CERTAIN
    return Secrecy.POSSIBLE if _HAS_SECRET.search(words) and not _DESCRIBES.search(words) else Secrecy.NONE


def is_secret(value: str, secrecy: Secrecy) -> bool:
    if not (value and secrecy) or _REFERENCE.fullmatch(value):
        return False
    return secrecy == Secrecy.CERTAIN or not _CODE_NAME.fullmatch(value)
