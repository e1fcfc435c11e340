"""Other words for a word: programmers' abbreviations and synonyms, and British and American spellings."""

from __future__ import annotations

import re
from functools import cache
from pathlib import Path

from kengraph.store.search_tables import stem

_SYNONYM = 0.75  # the weight of a synonym, where the word itself has 1
_SPELLINGS = (
    (r"(?<=\w\w\w)our(?=$|s$|ed$|ing$)", "or"),
    (r"(?<=\w\w\w)or(?=$|s$|ed$|ing$)", "our"),
    (r"(?<=\w\w[^aeiou])is(?=e|ation|ing)", "iz"),
    (r"(?<=\w\w\w)iz(?=e|ation|ing)", "is"),
)


def variants(word: str) -> dict[str, float]:
    """Return the stems of a word's variants, with their weights. The word's own stem is left out."""
    spellings = {stem(re.sub(written, other, word)) for written, other in _SPELLINGS}
    found = {other: _SYNONYM for spelling in sorted(spellings) for other in _groups().get(spelling, ())}
    found |= dict.fromkeys(sorted(spellings), 1.0)
    found.pop(stem(word), None)
    return found


@cache
def _groups() -> dict[str, list[str]]:
    lines = Path(__file__).with_name("synonyms.txt").read_text(encoding="utf-8").splitlines()
    groups = [list(map(stem, line.split())) for line in lines]
    return {member: group for group in groups for member in group}
