"""The walk that most questions share."""

from __future__ import annotations

from collections.abc import Callable, Iterable


def reachable(start: int, next_to: Callable[[int], Iterable[int]]) -> list[int]:
    """The start, then breadth first all that it leads to, each once whatever the cycles."""
    found, seen = [start], {start}
    for key in found:
        for other in next_to(key):
            if other not in seen:
                seen.add(other)
                found.append(other)
    return found
