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
_MANY_QUESTIONS = 2_000


def link(
    pending: dict[str, int], database: Database, paths: Collection[str], vaults: Vaults
) -> Iterator[tuple[str, LinkedNote]]:
    """`pending` has the key of each note to link."""
    files = Files(database)
    library = Library(files, paths, vaults)
    code = _IndexedCode(database, library) if files.has_code() else None
    for path, file in pending.items():
        yield path, link_note(path, decode_references(files.references(file)), library, code)


class _NotingReader(GraphReader):
    """Notes the names that each answer rests on. `store.outlines` tells when one of them changes its meaning."""

    def __init__(self, database: Database) -> None:
        super().__init__(database)
        self.noted: set[str] = set()
        self._all_names: set[str] | None = None
        self._answers: dict[tuple[object, ...], Any] = {}

    def has_name(self, name: str) -> bool:
        return self._may_exist(name, name) and self._kept(GraphReader.has_name, name)

    def definitions_named(self, name: str) -> list[int]:
        return self._kept(GraphReader.definitions_named, name) if self._may_exist(name, name) else []

    def definitions_called(self, full_name: str) -> list[int]:
        may_exist = self._may_exist(full_name.rpartition(".")[2], full_name)
        return self._kept(GraphReader.definitions_called, full_name) if may_exist else []

    def members_named(self, owner: int, name: str) -> list[int]:
        may_exist = self._may_exist(name, name) or name == STAR_IMPORT
        return self._kept(GraphReader.members_named, owner, name) if may_exist else []

    def outgoing(self, source: int, *kinds: str) -> list[StoredEdge]:
        assert kinds == INHERITANCE, "the outlines cover no other edges"
        self.noted.add(self.node(source).name)
        return self._kept(GraphReader.outgoing, source, *kinds)

    def at(self, path: str, line: int, column: int) -> list[StoredEdge]:
        return self._kept(GraphReader.at, path, line, column)

    def _may_exist(self, name: str, as_asked: str) -> bool:
        """Most look-ups fail, so once there have been many, it pays to read all names."""
        self.noted.add(name)
        if self._all_names is None and len(self._answers) > _MANY_QUESTIONS:
            self._all_names = self.all_names()
        return self._all_names is None or as_asked in self._all_names

    def _kept(self, read: Callable[..., T], *arguments: object) -> T:
        question = read, *arguments
        if question not in self._answers:
            self._answers[question] = read(self, *arguments)
        return cast("T", self._answers[question])


class _IndexedCode:
    def __init__(self, database: Database, library: Library) -> None:
        self._graph = _NotingReader(database)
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
            if keys := self._remembered(citations.by_full_name, full_name):
                return keys, False
        for suffix in (*(f"{scope}.{name}" for scope in scopes), name):
            if keys := self._remembered(citations.by_ending, suffix):
                return keys, True
        return [], True

    def mentioned(self, text: str) -> list[Address]:
        return self._remembered(citations.in_backticks, text)

    def _remembered(self, find: Callable[[GraphReader, str], list[int]], name: str) -> list[Address]:
        if (find, name) not in self._answers:
            self._graph.noted.clear()
            addresses = [self._graph.address(key) for key in find(self._graph, name)]
            self._answers[find, name] = addresses, list(map(on_node_name, self._graph.noted))
        addresses, dependencies = self._answers[find, name]
        self._library.looked_at.update(dependencies)
        return addresses
