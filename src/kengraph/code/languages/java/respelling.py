"""Spell the Java that is newer than the grammar so that it can read it. The rules know these spellings."""

from __future__ import annotations

from typing import Any

from kengraph.code.languages.blanking import blanked
from kengraph.code.languages.stumbles import Stumble, without_stumbles

_QUALIFIER = rb"((?:\w+\.)+)[A-Z]\w*\("


def _as_one_name(qualifier: bytes) -> bytes:
    """Without its qualifier, the name might be taken for another class."""
    return qualifier.replace(b".", b"$")


_STUMBLES: tuple[Stumble, ...] = (
    (rb"import +module( ) *[\w.]+ *;", b"."),
    (
        rb"[;}](?:\s|//[^\n]*\n|/\*[^\n]*?\*/)*+(s(?=uper ?\()|t(?=his ?\())",
        b"$",
    ),  # a constructor call that is not first
    (rb"case +" + _QUALIFIER, _as_one_name),  # a record pattern
    (rb"instanceof +" + _QUALIFIER, _as_one_name),
    (rb"[(,] ?" + _QUALIFIER + rb"(?=(?!new )[\w.<>]+ \w+[,)]|_[,)])", _as_one_name),  # one inside another
    (rb"case +[\w.]+ _((?:,\s*[\w.]+ _\b)+)", blanked),
    (rb"case +(final) ", b" "),
    (rb"(@[\w.]+) *\.\.\.", b" "),
)


def respelled(source: bytes, parser: Any) -> bytes:
    return without_stumbles(source, parser, _STUMBLES)
