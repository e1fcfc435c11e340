"""Split text into the words that search compares. Indexing and queries both use this, so they always agree.

Every word of a project goes through here, so the work is done once for each distinct token, and on bytes.
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable
from itertools import pairwise
from typing import TypeVar

from kengraph.model.text import UNSPACED

T = TypeVar("T")

STOP_WORDS = frozenset(
    """
    a about also am an and any are as at be because been being but by can could did do does doesn don for from had has
    have he her his how i if in into is isn it its me my no nor not of on or our she should so some such than that the
    their them then there these they this those to too us very was we were what when where whether which while who why
    will with would you your
    def else elif self cls var const func fn pub
    """.split()  # noqa: SIM905
)
_MAX_TOKEN = 200  # characters; the rest of a longer one is data
_MAX_CACHED = 300_000
_SEPARATORS = bytes(byte if byte > 127 or chr(byte).isalnum() or chr(byte) == "_" else 32 for byte in range(256))
_ASCII_PARTS = re.compile(r"[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")


class TokenCache(dict[bytes, T]):
    """Caches a function of a token in a dict, so that `map` can look results up without running Python code."""

    def __init__(self, function: Callable[[str], T]) -> None:
        self._function = function

    def __missing__(self, token: bytes) -> T:
        if len(self) > _MAX_CACHED:
            self.clear()
        self[token] = value = self._function(token.decode(errors="ignore"))
        return value


def tokens(text: str) -> list[bytes]:
    """Split a text into identifiers and words, as they are written."""
    return text.encode(errors="replace").translate(_SEPARATORS).split()


def parts(token: str) -> list[str]:
    """Split a token: `parseHTTPDate` gives `parse`, `http` and `date`, and Chinese gives pairs of characters."""
    if token.isascii():
        if token.islower() and len(token) <= _MAX_TOKEN and token.replace("_", "").isalpha():  # as most are
            return token.replace("_", " ").split()
        return " ".join(_ASCII_PARTS.findall(token[:_MAX_TOKEN])).lower().split()
    found = []
    for unspaced, spaced in re.findall(f"([{UNSPACED}]+)|([^ {UNSPACED}]+)", _simplified(token)):
        if unspaced:
            found += [unspaced[start : start + 2] for start in range(max(1, len(unspaced) - 1))]
        else:
            found += parts(spaced) if spaced.isascii() else [spaced.casefold()[:_MAX_TOKEN]]
    return found


def is_significant(word: str) -> bool:
    return word not in STOP_WORDS and (len(word) > 1 or not word.isascii())


def whole(token: str) -> str:
    """Join a token's parts, so that `get_object`, `getObject` and `get object` give the same result."""
    return "".join(parts(token))


def indexed(text: str) -> bytes:
    """Return the words of a text, each followed by a space."""
    return b"".join(map(_in_text.__getitem__, tokens(text)))


def indexed_once(text: str) -> bytes:
    """Like `indexed`, but a repeated token counts once."""
    return b"".join(map(_in_text.__getitem__, dict.fromkeys(tokens(text))))


def indexed_name(name: str) -> bytes:
    """Like `indexed`, but stop words and single letters are kept, since a name may be only `of` or `x`."""
    return b"".join(map(_in_name.__getitem__, tokens(name)))


def _simplified(token: str) -> str:
    """Strip accents, and put a space for each character that is neither part of a word nor an emoji."""
    bare = unicodedata.normalize("NFC", re.sub("[\u0300-\u036f\ufe0f]", "", unicodedata.normalize("NFKD", token)))
    kinds = map(unicodedata.category, bare)
    return "".join(
        c if kind[0] in "LMN" else f" {c} " if kind == "So" else " " for c, kind in zip(bare, kinds, strict=True)
    )


def _index_terms(token: str, is_name: bool) -> bytes:
    split = parts(token)
    words = split[:] if is_name else list(filter(is_significant, split))
    if not token.isascii():
        words += re.findall(f"[{UNSPACED}]", _simplified(token))  # one character can be a word
    elif len(split) > 1:
        words.append("".join(split))
        if is_name and len(split) > 2:
            words += map("".join, pairwise(split))  # `timezone`, in `get_time_zone`
    return (" ".join(words) + " ").encode() if words else b""


_in_text = TokenCache(lambda token: _index_terms(token, is_name=False))
_in_name = TokenCache(lambda token: _index_terms(token, is_name=True))
