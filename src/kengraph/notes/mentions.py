"""Find where notes' titles and aliases stand in prose, in one pass however many there are."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Iterator

from kengraph.model.text import UNSPACED
from kengraph.notes.parsed import HIDDEN

_UNSPACED = re.compile(f"[{UNSPACED}]")
_NO_WORDS = re.compile(r"://\S+|(?<=\]:) *\S+")  # a bare URL, and the address in a link's definition
_NAMES_NOTHING = frozenset({"index", "_index", "readme", "untitled"})


def comparable(text: str) -> str:
    """In lower case and on one line. Every character keeps its place."""
    return text.replace("\u0130", "i").lower().replace("\n", " ")


def spellings(name: str) -> set[str]:
    """None for a name that would be found everywhere."""
    name = comparable(" ".join(name.split()))
    is_telling = len(name) >= (2 if _UNSPACED.search(name) else 3) and any(map(str.isalpha, name))
    if not is_telling or name in _NAMES_NOTHING:
        return set()
    return {unicodedata.normalize("NFC", name), unicodedata.normalize("NFD", name)}


class MentionFinder:
    def __init__(self, names: Iterable[str]) -> None:
        """Each is one of `spellings`."""
        from ahocorasick_rs import AhoCorasick

        self._names = list(names)
        self._automaton = AhoCorasick(self._names, store_patterns=False)

    def find(self, prose: str) -> Iterator[tuple[int, str]]:
        """Each offset with its name. Of names that overlap, the first and longest counts."""
        text = _NO_WORDS.sub(lambda found: HIDDEN * len(found[0]), comparable(prose))
        matches = self._automaton.find_matches_as_indexes(text, overlapping=True)
        position = 0
        for index, start, end in sorted(matches, key=lambda match: (match[1], -match[2])):
            if start >= position and _is_boundary(text, start) and _is_boundary(text, end):
                position = end
                yield start, self._names[index]


def _is_boundary(text: str, at: int) -> bool:
    return at in (0, len(text)) or not (_is_in_word(text[at - 1]) and _is_in_word(text[at]))


def _is_in_word(character: str) -> bool:
    is_letter = character.isalnum() or character == "_" or unicodedata.category(character)[0] == "M"
    return is_letter and not _UNSPACED.match(character)
