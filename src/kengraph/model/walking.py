"""Follow links such as bases, includes or references between projects, safely even if they form cycles."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from typing import TypeVar

T = TypeVar("T", bound=Hashable)


def reachable(start: T, next_to: Callable[[T], Iterable[T]]) -> list[T]:
    """Return the start and everything reachable from it, breadth first, each once."""
    found, seen = [start], {start}
    for current in found:
        for other in next_to(current):
            if other not in seen:
                seen.add(other)
                found.append(other)
    return found
