"""Link notes: to one another through their facts, and to code through its finished graph."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterator
from typing import Any, TypeVar, cast

from kengraph.model.dependencies import on_node_name, on_text
from kengraph.model.graph import INHERITANCE, STAR_IMPORT
from kengraph.model.rows import Address, LinkedNote
from kengraph.notes.facts import decode_references
from kengraph.notes.library import Library
from kengraph.notes.linker import link_note
from kengraph.notes.vaults import Vaults
from kengraph.query import citations, names
from kengraph.store.database import Database
from kengraph.store.files import Files
from kengraph.store.reader import GraphReader, StoredEdge

T = TypeVar("T")
_LOOKUPS_BEFORE_LOADING_NAMES = 2_000


def link(
    pending: dict[str, int], database: Database, paths: Collection[str], vaults: Vaults
) -> Iterator[tuple[str, LinkedNote]]:
    """Link the notes in `pending`, which maps their paths to their keys."""
    files = Files(database)
    library = Library(files, paths, vaults)
    code = _IndexedCode(database, library) if files.has_code() else None
    for path, file in pending.items():
        yield path, link_note(path, decode_references(files.references(file)), library, code)


class _TrackingReader(GraphReader):
    """Records the names that each answer depends on. `store.outlines` finds those whose meaning has changed."""

    def __init__(self, database: Database) -> None:
        super().__init__(database)
        self.names_used: set[str] = set()
        self._all_names: set[str] | None = None
        self._answers: dict[tuple[object, ...], Any] = {}

    def has_name(self, name: str) -> bool:
        return self._may_exist(name, name) and self._cached(GraphReader.has_name, name)

    def definitions_named(self, name: str) -> list[int]:
        return self._cached(GraphReader.definitions_named, name) if self._may_exist(name, name) else []

    def definitions_called(self, full_name: str) -> list[int]:
        may_exist = self._may_exist(full_name.rpartition(".")[2], full_name)
        return self._cached(GraphReader.definitions_called, full_name) if may_exist else []

    def members_named(self, owner: int, name: str) -> list[int]:
        may_exist = self._may_exist(name, name) or name == STAR_IMPORT
        return self._cached(GraphReader.members_named, owner, name) if may_exist else []

    def outgoing(self, source: int, *kinds: str) -> list[StoredEdge]:
        assert kinds == INHERITANCE, "the outlines cover no other edges"
        self.names_used.add(self.node(source).name)
        return self._cached(GraphReader.outgoing, source, *kinds)

    def at(self, path: str, line: int, column: int) -> list[StoredEdge]:
        return self._cached(GraphReader.at, path, line, column)

    def _may_exist(self, name: str, as_asked: str) -> bool:
        """Record a look-up, and return False if it must fail. Most do, so after many it pays to load all names."""
        self.names_used.add(name)
        if self._all_names is None and len(self._answers) > _LOOKUPS_BEFORE_LOADING_NAMES:
            self._all_names = self.all_names()
        return self._all_names is None or as_asked in self._all_names

    def _cached(self, read: Callable[..., T], *arguments: object) -> T:
        lookup = read, *arguments
        if lookup not in self._answers:
            self._answers[lookup] = read(self, *arguments)
        return cast("T", self._answers[lookup])


class _IndexedCode:
    def __init__(self, database: Database, library: Library) -> None:
        self._graph = _TrackingReader(database)
        self._library = library
        self._answers: dict[tuple[object, str], tuple[list[Address], list[int]]] = {}

    def has_module(self, path: str) -> bool:
        key = self._graph.find(path, "")
        return key is not None and self._graph.node(key).kind == "module"

    def inside(self, path: str, anchor: str) -> str | None:
        self._library.looked_at.add(on_text(path))
        if line := re.match(r"L(\d{1,9})", anchor):
            key = names.innermost(self._graph, path, int(line[1]))
        else:
            key = self._graph.find(path, anchor.removeprefix("::").replace("::", "."))
        return None if key is None else self._graph.address(key)[1]

    def cited(self, name: str, scopes: tuple[str, ...]) -> tuple[list[Address], bool]:
        for full_name in (*(f"{scope}.{name}" for scope in scopes), name):
            if keys := self._find_cached(citations.by_full_name, full_name):
                return keys, False
        for suffix in (*(f"{scope}.{name}" for scope in scopes), name):
            if keys := self._find_cached(citations.by_ending, suffix):
                return keys, True
        return [], True

    def mentioned(self, text: str) -> list[Address]:
        return self._find_cached(citations.in_backticks, text)

    def _find_cached(self, find: Callable[[GraphReader, str], list[int]], name: str) -> list[Address]:
        if (find, name) not in self._answers:
            self._graph.names_used.clear()
            addresses = [self._graph.address(key) for key in find(self._graph, name)]
            self._answers[find, name] = addresses, list(map(on_node_name, self._graph.names_used))
        addresses, dependencies = self._answers[find, name]
        self._library.looked_at.update(dependencies)
        return addresses
