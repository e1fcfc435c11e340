"""Rewrite Java syntax that is newer than the grammar into syntax that it parses. The rules recognise the results."""

from __future__ import annotations

from typing import Any

from kengraph.code.languages.blanking import blanked
from kengraph.code.languages.workarounds import Workaround, apply_workarounds

_QUALIFIER = rb"((?:\w+\.)+)[A-Z]\w*\("


def _as_single_identifier(qualifier: bytes) -> bytes:
    """Without its qualifier, the name might be taken for another class."""
    return qualifier.replace(b".", b"$")


_WORKAROUNDS: tuple[Workaround, ...] = (
    (rb"import +module( ) *[\w.]+ *;", b"."),
    # `super(...)` or `this(...)` after another statement
    (rb"[;}](?:\s|//[^\n]*\n|/\*[^\n]*?\*/)*+(s(?=uper ?\()|t(?=his ?\())", b"$"),
    (rb"case +" + _QUALIFIER, _as_single_identifier),  # a record pattern
    (rb"instanceof +" + _QUALIFIER, _as_single_identifier),
    # A nested record pattern
    (rb"[(,] ?" + _QUALIFIER + rb"(?=(?!new )[\w.<>]+ \w+[,)]|_[,)])", _as_single_identifier),
    (rb"case +[\w.]+ _((?:,\s*[\w.]+ _\b)+)", blanked),
    (rb"case +(final) ", b" "),
    (rb"(@[\w.]+) *\.\.\.", b" "),
)


def respelled(source: bytes, parser: Any) -> bytes:
    return apply_workarounds(source, parser, _WORKAROUNDS)
