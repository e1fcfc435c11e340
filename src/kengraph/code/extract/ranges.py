"""Find the innermost of a set of nested byte ranges. Asking tree-sitter for a node's parent is far slower."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable
from typing import Generic, Protocol, Self, TypeVar


class Range(Protocol):
    start: int
    end: int

    def enter(self, parent: Self) -> None: ...


R = TypeVar("R", bound=Range)


class Nesting(Generic[R]):
    """Links each range to its parent. Of two equal ranges, the one given first is the outer one."""

    def __init__(self, root: R, ranges: Iterable[R]) -> None:
        self._starts: list[int] = []  # where each stretch but the first starts
        self._owners = [root]  # the innermost range of each stretch
        self.in_order = sorted(ranges, key=lambda inner: (inner.start, -inner.end))
        open_ranges = [root]
        for inner in self.in_order:
            if open_ranges[-1].end <= inner.start:
                self._close(open_ranges, inner.start)
            inner.enter(open_ranges[-1])
            open_ranges.append(inner)
            self._starts.append(inner.start)
            self._owners.append(inner)
        self._close(open_ranges, root.end)

    def _close(self, open_ranges: list[R], position: int) -> None:
        while len(open_ranges) > 1 and open_ranges[-1].end <= position:
            self._starts.append(max(open_ranges.pop().end, self._starts[-1]))
            self._owners.append(open_ranges[-1])

    def at(self, position: int) -> R:
        return self._owners[bisect_right(self._starts, position)]
