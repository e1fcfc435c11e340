"""Tell whether a path fits a route's shape. No regular expression of the project is run, so none can hang kg."""

from __future__ import annotations

import re
from enum import IntEnum

from kengraph.model.endpoints import FOR_TESTS_IN, IGNORES_CASE, UNKNOWN_TEXT, Slot

HOLE = "\0"  # in a requested path: unknown text. It can fill a parameter, and never spells a literal.
_RUNS = {
    Slot.SEGMENT: re.compile(r"[^/]*"),
    Slot.INTEGER: re.compile(r"[-0-9\0]*"),
    Slot.UUID: re.compile(r"[-0-9a-fA-F\0]*"),
    Slot.SLUG: re.compile(r"[-\w\0]*"),
    Slot.REST: re.compile(r".*"),
    UNKNOWN_TEXT: re.compile(r".*"),
}
_SLOT = re.compile(f"({'|'.join(map(re.escape, _RUNS))})")


class _Looseness(IntEnum):
    """Of one segment of a shape."""

    LITERAL = 0
    PARTLY_LITERAL = 1
    CONSTRAINED = 2
    ANY_SEGMENT = 3
    ANY_PATH = 4


class Shape:
    def __init__(self, text: str) -> None:
        self._ignores_case = text.endswith(IGNORES_CASE)
        self.text = text = text.removesuffix(IGNORES_CASE) or "/"
        self._tokens = [token for token in _SLOT.split(text) if token]
        self._literals = [token for token in self._tokens if token not in _RUNS]
        self.has_words = any(literal.strip("/") for literal in self._literals)
        self.is_open_ended = Slot.REST in text or UNKNOWN_TEXT in text
        self.looseness = tuple(map(_looseness, text.split("/")))  # the least is the most specific

    @property
    def first_segment(self) -> str | None:
        """None unless it is literal."""
        segment = first_segment(self.text)
        return None if _SLOT.search(segment) or not self.text.startswith("/") else segment

    def fits(self, path: str) -> bool:
        path = path.lower() if self._ignores_case else path
        if not all(literal in path for literal in self._literals):
            return False
        ends = {0}
        for token in self._tokens:
            if run := _RUNS.get(token):
                least = 0 if token == UNKNOWN_TEXT else 1
                ends = {end for start in ends for end in range(start + least, _end_of(run, path, start) + 1)}
            else:
                ends = {start + len(token) for start in ends if path.startswith(token, start)}
        return len(path) in ends


def is_catch_all(shapes: str) -> bool:
    """Whether a route is only a wildcard at the root. If that is optional, the root is one of its shapes."""
    texts = {line.removesuffix(IGNORES_CASE) for line in shapes.split("\n") if FOR_TESTS_IN not in line}
    return {text.strip("/") for text in texts} - {""} == {Slot.REST}


def filled(shape: str) -> str:
    """A path of that shape, with unknown text for its parameters."""
    return _SLOT.sub(HOLE, shape)


def first_segment(path: str) -> str:
    return path[1:].partition("/")[0]


def _end_of(run: re.Pattern[str], path: str, start: int) -> int:
    found = run.match(path, start)
    return found.end() if found else start


def _looseness(segment: str) -> _Looseness:
    if Slot.REST in segment or UNKNOWN_TEXT in segment:
        return _Looseness.ANY_PATH
    if segment in _RUNS:
        return _Looseness.ANY_SEGMENT if segment == Slot.SEGMENT else _Looseness.CONSTRAINED
    return _Looseness.PARTLY_LITERAL if _SLOT.search(segment) else _Looseness.LITERAL
