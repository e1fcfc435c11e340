"""Follow links such as bases, includes or references between projects, however they circle."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from typing import TypeVar

T = TypeVar("T", bound=Hashable)


def reachable(start: T, next_to: Callable[[T], Iterable[T]]) -> list[T]:
    """The start, then breadth first all that it leads to, each once."""
    found, seen = [start], {start}
    for current in found:
        for other in next_to(current):
            if other not in seen:
                seen.add(other)
                found.append(other)
    return found
