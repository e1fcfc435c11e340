"""Follow links such as includes or references between projects, however they circle."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from typing import TypeVar

T = TypeVar("T", bound=Hashable)


def reachable(start: T, links_of: Callable[[T], Iterable[T]]) -> dict[T, None]:
    """`start` and all that it leads to, nearest first."""
    found, pending = {start: None}, [start]
    for current in pending:
        for linked in links_of(current):
            if linked not in found:
                found[linked] = None
                pending.append(linked)
    return found
