"""Format counts, and lists that say how much was cut from them."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import TypeVar

from kengraph.model.hints import shows_all

T = TypeVar("T")


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def out_of(shown: int, total: int) -> str:
    if shown == total:
        return f"{total:,}"
    return f"{shown:,} of {total:,}; {shows_all()}" if shown else f"{total:,}, not listed; {shows_all()}"


def share(limit: int, lists: int) -> int | None:
    """Return the limit for one of several lists that share `limit`."""
    return limit // lists + 1 if limit else None


def cut(lines: list[str], limit: int | None, advice: str = "") -> list[str]:
    if not limit or len(lines) <= limit:
        return lines
    return [*lines[:limit], f"  and {len(lines) - limit:,} more ({advice or shows_all()})"]


def section(title: str, total: int, items: Sequence[T], line: Callable[[T], str | tuple[str, ...]]) -> Iterator[str]:
    """Yield a titled list. `line` formats an item as one line or as several."""
    if total:
        yield ""
        yield f"{title} ({out_of(len(items), total)}){':' if items else ''}"
    depth = 1
    for level, group in groupby(items, lambda item: getattr(item, "depth", 1)):
        if level != depth:
            yield f"At depth {level}:"
        depth = level
        for lines in dict.fromkeys(map(line, group)):  # two calls on one line would read the same
            yield from (lines,) if isinstance(lines, str) else lines
