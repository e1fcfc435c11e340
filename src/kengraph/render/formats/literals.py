"""Remove literal values from a signature, in any language.

Invariant: only text that is known to be harmless is kept. Where a string or an expression ends depends on the language,
so the signature ends at the first thing that is neither a name, a type's punctuation nor a plain default value.
"""

from __future__ import annotations

import re

_NAME = r"(?!(?i:true|false|nil)\b)[^\W\d]\w*(?!['\"`\w])"
_PUNCTUATION = r"->|=>|::|(?<=[\w)\]}?]):|: |<(?!<)|\?(?!\w\b)|(?<=[<&])'[a-z]\w*(?=[ ,>])|[ ,.()\[\]{}>*&|$@~^!+]"
_PLAIN_VALUE = r"""-?[\w.]+|"[^"\\{]*"|'[^'\\{]*'|\[\]|\{\}|\(\)"""
_PIECE = re.compile(rf"(?P<harmless>{_NAME}|{_PUNCTUATION})|(?P<equals>= ?)(?:{_PLAIN_VALUE})(?=[,)])")


def without_literals(signature: str) -> str:
    """`f(a=1, b=g(2), c=3)` becomes `f(a=…, b…`."""
    kept, position = "", 0
    while piece := _PIECE.match(signature, position):
        kept += piece["harmless"] or f"{piece['equals']}…"
        position = piece.end()
    return kept if position == len(signature) else f"{kept}…"
