"""Find notes' titles and aliases in prose, in one pass however many there are."""

from __future__ import annotations

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import compress, count

from kengraph.model.text import UNSPACED
from kengraph.notes.parsed import HIDDEN

_UNSPACED = re.compile(f"[{UNSPACED}]")
# A run of letters, or one other character. It never spans a place at which a name may start or end. ASCII is tried
# first only because that is quicker.
_TOKEN = re.compile(rf"([^\s{HIDDEN}](?:(?<=[0-9a-z])[0-9a-z]*+|(?<=[^\W{UNSPACED}])[^\W{UNSPACED}]*+)?+)")
_KEY_TOKENS = 3  # each costs a pass over the text; with fewer, common words would give many false starts
_URLS = re.compile(r"://\S+|(?<=\]:) *\S+")  # a bare URL, and the address in a link's definition
_GENERIC_NAMES = frozenset({"index", "_index", "readme", "untitled"})


def comparable(text: str) -> str:
    """Put a text in lower case and on one line. Every character keeps its offset."""
    return text.replace("\u0130", "i").lower().replace("\n", " ")


def spellings(name: str) -> set[str]:
    """Return the forms to search for, or none for a name so common that it would be found everywhere."""
    name = comparable(" ".join(name.split()))
    is_significant = len(name) >= (2 if _UNSPACED.search(name) else 3) and any(map(str.isalpha, name))
    if not is_significant or name in _GENERIC_NAMES:
        return set()
    return {unicodedata.normalize("NFC", name), unicodedata.normalize("NFD", name)}


class MentionFinder:
    """Names are looked up by their first tokens, so the time depends on the text and hardly on the names."""

    def __init__(self, names: Iterable[str]) -> None:
        """Each name must come from `spellings`."""
        self._names = set(names)
        self._lengths: dict[tuple[str, ...], set[int]] = {}  # of the names that start with these tokens
        for name in self._names:
            self._lengths.setdefault(tuple(_TOKEN.findall(name)[:_KEY_TOKENS]), set()).add(len(name))
        self._key_sizes = set(map(len, self._lengths))

    def find(self, prose: str) -> Iterator[tuple[int, str]]:
        """Yield the offset and name of each mention. If names overlap, the first and longest wins."""
        text = comparable(prose)
        if "://" in text or "]:" in text:  # far quicker than the expression
            text = _URLS.sub(lambda found: HIDDEN * len(found[0]), text)
        position = 0
        for start, length in self._candidates(text):
            name = text[start : start + length] if start >= position else ""
            if name in self._names and _is_boundary(text, start) and _is_boundary(text, start + len(name)):
                position = start + len(name)
                yield start, name

    def _candidates(self, text: str) -> Iterator[tuple[int, int]]:
        """Yield the offsets and lengths at which a name may occur, by offset and then longest first."""
        parts = _TOKEN.split(text)  # gaps and tokens alternate
        tokens = parts[1::2]
        lengths_at: dict[int, set[int]] = defaultdict(set)
        for size in self._key_sizes:
            # A vault has millions of tokens, so no Python code runs for one that starts no name.
            keys = zip(*(tokens[skipped:] for skipped in range(size)), strict=False)
            for number in compress(count(), map(self._lengths.__contains__, keys)):
                lengths_at[number] |= self._lengths[tuple(tokens[number : number + size])]
        offset = counted = 0  # the length of the first `counted` parts
        for number in sorted(lengths_at):
            offset += len("".join(parts[counted : 2 * number + 1]))
            counted = 2 * number + 1
            for length in sorted(lengths_at[number], reverse=True):
                yield offset, length


def _is_boundary(text: str, at: int) -> bool:
    return at in (0, len(text)) or not (_is_in_word(text[at - 1]) and _is_in_word(text[at]))


def _is_in_word(character: str) -> bool:
    is_letter = character.isalnum() or character == "_" or unicodedata.category(character)[0] == "M"
    return is_letter and not _UNSPACED.match(character)
