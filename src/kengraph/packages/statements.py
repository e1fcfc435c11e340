"""What the readers of manifests have in common."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from kengraph.model.graph import fileless_id

THE_FILE = ""  # as a statement's source or target, the manifest itself
MAX_NAME = 300
MAX_DEPTH = 60
TOO_DEEP = f"it is nested over {MAX_DEPTH} deep"


class Place(NamedTuple):
    line: int
    column: int


class Named(NamedTuple):
    name: str
    place: Place


class Statement(NamedTuple):
    source: str
    kind: str
    target: str
    place: Place


class InvalidManifestError(Exception):
    def __init__(self, reason: str, line: int) -> None:
        super().__init__(reason)
        self.line = line


def about_packages(own: Named | None, needed: Iterable[Named]) -> Iterator[Statement]:
    """Yield a package and its dependencies. If the manifest names no package, the file itself has the dependencies."""
    source = fileless_id("package", own.name) if own and is_name(own.name) else THE_FILE
    if own and source:
        yield Statement(THE_FILE, "contains", source, own.place)
    for name, place in needed:
        if is_name(name) and (target := fileless_id("package", name)) != source:
            yield Statement(source, "depends_on", target, place)


def is_name(text: str) -> bool:
    return text.isprintable() and 0 < len(text.strip()) == len(text) < MAX_NAME
