"""Places in a file: where its lines start, and many places packed into a few bytes."""

from __future__ import annotations

from array import array
from collections.abc import Iterable
from itertools import accumulate

_COLUMN_BITS = 10
_MAX_LINE, _MAX_COLUMN = 2 ** (32 - _COLUMN_BITS), 2**_COLUMN_BITS


def line_starts(text: str) -> list[int]:
    """Return the offset of each line."""
    return [0, *accumulate(len(line) + 1 for line in text.split("\n")[:-1])]


def pack_positions(positions: Iterable[tuple[int, int]]) -> bytes:
    """Pack lines and columns. A place too far out is dropped, so pack only places that it is safe to lose."""
    numbers = [line << _COLUMN_BITS | column for line, column in positions if column < _MAX_COLUMN and line < _MAX_LINE]
    return array("I", numbers).tobytes()


class PositionSet:
    def __init__(self, packed: bytes) -> None:
        self._numbers = set(array("I", packed))

    def has(self, line: int, column: int) -> bool:
        return column < _MAX_COLUMN and line << _COLUMN_BITS | column in self._numbers
