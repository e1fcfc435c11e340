"""Find a name in text, as `grep -w` would, and tell quickly which texts cannot contain it.

A double underscore separates names too, because ORMs join them with one, as in `owner__name`.
"""

from __future__ import annotations

import re
import zlib
from array import array
from collections.abc import Iterator
from typing import NamedTuple

# Bytes outside ASCII count as separators, since a quotation mark cannot be told from a letter by its bytes.
_SEPARATORS = bytes(byte if byte < 128 and (chr(byte).isalnum() or chr(byte) == "_") else 32 for byte in range(256))
HASH_SIZE = array("I").itemsize


class Occurrence(NamedTuple):
    offset: int
    line: int
    column: int


def word_hashes(text: str) -> bytes:
    """Hash each distinct word. A text can contain a name only if it has all the hashes of that name."""
    words = text.encode(errors="replace").translate(_SEPARATORS).replace(b"__", b"  ").split()
    return array("I", {zlib.crc32(word.strip(b"_")): None for word in dict.fromkeys(words)}).tobytes()


def occurrences(text: str, word: str, in_lookups: bool = False) -> Iterator[Occurrence]:
    """With `in_lookups`, the word may also be joined to others by double underscores."""
    escaped = re.escape(word)
    before, after = rf"(?<!\w{escaped})", r"(?!\w)"
    if in_lookups:
        before, after = rf"(?:{before}|(?<=[^\W_]__{escaped}))", rf"(?:{after}|(?=__[^\W_]))"
    line, line_start, counted_to = 1, 0, 0
    # A pattern that starts with the word is searched for much faster than one that starts with a boundary.
    for found in re.finditer(escaped + before + after, text):
        offset = found.start()
        if breaks := text.count("\n", counted_to, offset):
            line, line_start = line + breaks, text.rfind("\n", counted_to, offset) + 1
        counted_to = offset
        yield Occurrence(offset, line, offset - line_start + 1)
