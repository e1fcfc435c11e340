"""Tell from a file's words alone that a pattern cannot match, so that it need be neither compiled nor tried."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from functools import cache
from typing import TypeAlias

Needles: TypeAlias = tuple[frozenset[bytes], ...]  # a file needs one word from each of these sets

_STRING = r'"(?:[^"\\]|\\.)*"'
_PREDICATE = re.compile(rf"{_STRING}|;[^\n]*|\(#(?:eq|any-of)\? @([\w-]+)((?:\s+{_STRING})+)\s*\)")
_SEPARATORS = bytes(byte if re.match(rb"\w", bytes([byte])) else ord(" ") for byte in range(256))


def needles_of(query: str, quantifiers: Mapping[str, str]) -> Needles:
    """Read them from the predicates. One on an optional capture says nothing, since it holds where that is absent."""
    found = []
    for capture, strings in _PREDICATE.findall(query):
        if capture and not quantifiers[capture] and "\\" not in strings:
            found.append(frozenset(_longest_word(string.encode()) for string in re.findall(_STRING, strings)))
    return tuple(words for words in found if b"" not in words)


class Haystack:
    """A text that is searched for hundreds of needles. Most are absent, which its distinct words show far sooner."""

    def __init__(self, text: bytes) -> None:
        self._text = text
        self._words = set(text.translate(_SEPARATORS).split())
        self._joined_words = b" ".join(self._words)

    def has(self, needles: Needles) -> bool:
        return not any(map(self._words.isdisjoint, needles))

    def contains_any(self, texts: Iterable[bytes]) -> bool:
        return any(_longest_word(text) in self._joined_words and text in self._text for text in texts)


@cache
def _longest_word(text: bytes) -> bytes:
    return max(text.translate(_SEPARATORS).split(), key=len, default=b"")
