"""The narrow interface through which every query reads the graph. Node keys mean nothing outside it."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from kengraph.model.graph import CODE_KINDS, RECORDS_PATH, STAR_IMPORT, Node, node_id
from kengraph.model.rows import Address
from kengraph.store.database import LISTED, Database, listed
from kengraph.store.entities import EntityReader
from kengraph.store.files import Files
from kengraph.store.levels import LevelReader
from kengraph.store.notes import NoteReader
from kengraph.store.records import RecordReader
from kengraph.store.schema import EDGE_CODES, EDGE_KINDS, NO_FILE, RECORDS_FILE
from kengraph.store.summary import SummaryReader

_NODES = """
    SELECT n.key, path, local_id, kind, name, module_name, qualified_name, line, col, end_line, attrs
    FROM nodes n LEFT JOIN files f ON f.key = n.file"""
_EDGES = "SELECT source, target, kind, path, line, col, inferred, receiver FROM edges JOIN files ON key = file"
_DEFINITION_KINDS = tuple(sorted(CODE_KINDS - {"import"}))
_IS_DEFINITION = f"kind IN {_DEFINITION_KINDS} AND n.file != {NO_FILE} AND n.file IS NOT {RECORDS_FILE}"
_FULL_NAME = "iif(qualified_name = '', module_name, module_name || '.' || qualified_name)"
_UNRESOLVED = "SELECT source, name, path, line, col FROM unresolved JOIN files ON key = file"


class StoredEdge(NamedTuple):
    source: int
    target: int
    kind: str
    path: str
    line: int
    column: int
    inferred: bool
    receiver: int | None


class StoredCall(NamedTuple):
    """One that could not be resolved."""

    source: int
    name: str
    path: str
    line: int
    column: int


class FileSums(NamedTuple):
    blob_id: str  # empty if it was not read
    edge_sum: int | None


class GraphReader:
    """Good for one transaction: it caches what it reads."""

    def __init__(self, database: Database) -> None:
        self._db = database
        self._nodes: dict[int, Node] = {}
        self._lines: dict[str, list[str]] = {}
        self.notes = NoteReader(database)
        self.records = RecordReader(database)
        self.entities = EntityReader(database)
        self.levels = LevelReader(database)
        self.summary = SummaryReader(database)

    def version(self) -> object:
        """Equal for two readers of one database only if they see the same graph."""
        return self._db.version()

    def node(self, key: int) -> Node:
        if key not in self._nodes:
            self._load("WHERE n.key = ?", key)
        return self._nodes[key]

    def with_keys(self, keys: Iterable[int]) -> list[int]:
        """Reads many nodes at once."""
        return self._load(f"WHERE n.key IN {LISTED}", listed(keys))

    def find(self, path: str | None, local_id: str) -> int | None:
        file = NO_FILE if path is None else self._db.value("SELECT key FROM files WHERE path = ?", (path,))
        return next(iter(self._load("WHERE n.file = ? AND local_id = ?", file, local_id)), None)

    def named(self, name: str) -> list[int]:
        return self._load("WHERE name = ? AND kind != 'import'", name)

    def definitions_named(self, name: str) -> list[int]:
        """Of code, in the project."""
        return self._load(f"WHERE name = ? AND {_IS_DEFINITION}", name)

    def definitions_called(self, full_name: str) -> list[int]:
        name = full_name.rpartition(".")[2]
        return self._load(f"WHERE name = ? AND {_IS_DEFINITION} AND {_FULL_NAME} = ?", name, full_name)

    def all_names(self) -> set[str]:
        """Of every node, and for each definition its full name too."""
        full_names = f"SELECT {_FULL_NAME} FROM nodes n JOIN files f ON f.key = file WHERE {_IS_DEFINITION}"
        sql = f"SELECT json_group_array(name) FROM (SELECT DISTINCT name FROM nodes UNION ALL {full_names})"
        return set(json.loads(self._db.value(sql)))

    def has_name(self, name: str) -> bool:
        """Whether any definition or import has."""
        sql = f"SELECT 1 FROM nodes n WHERE name = ? AND (kind = 'import' OR {_IS_DEFINITION}) LIMIT 1"
        return bool(self._db.value(sql, (name,)))

    def members_named(self, owner: int, name: str) -> list[int]:
        """STAR_IMPORT finds every import of that kind."""
        members = f"SELECT target FROM edges WHERE source = ?1 AND kind = {EDGE_CODES['contains']}"
        members += f" AND file IS NOT {RECORDS_FILE}"
        is_named = "substr(name, -1) = ?2" if name == STAR_IMPORT else "+name = ?2"
        return self._load(f"WHERE n.key IN ({members}) AND {is_named}", owner, name)

    def containers(self, key: int) -> list[int]:
        """In the source. That somebody recorded `contains` changes no name's meaning."""
        return [edge.source for edge in self.incoming(key, "contains") if edge.path != RECORDS_PATH]

    def address(self, key: int) -> Address:
        return self.node(key).path, self._db.value("SELECT local_id FROM nodes WHERE key = ?", (key,))

    def around(self, path: str, line: int) -> list[int]:
        """The nodes whose text, decorators included, takes in a line."""
        return self._load("WHERE path = ? AND ?2 BETWEEN first_line AND end_line AND kind != 'import'", path, line)

    def all_nodes(self) -> list[int]:
        return self._load("")

    def nodes_in(self, path: str) -> list[int]:
        return self._load("WHERE path = ?", path)

    def fileless(self, kinds: Iterable[str]) -> list[int]:
        prefixed = f"WHERE n.file = {NO_FILE} AND local_id > ?1 || ':' AND local_id < ?1 || ';'"
        return [key for kind in kinds for key in self._load(prefixed, kind)]

    def fingerprint(self, key: int) -> int | None:
        found: int | None = self._db.value("SELECT fingerprint FROM nodes WHERE key = ?", (key,))
        return found

    def file_sums(self) -> dict[str, FileSums]:
        """Where both are equal in two graphs, so are the file's nodes and edges."""
        sql = "SELECT path, coalesce(blob_id, ''), iif(blob_id IS NULL, 0, edge_sum) FROM files"
        return {path: FileSums(blob_id, edge_sum) for path, blob_id, edge_sum in self._db.execute(sql)}

    def is_parsed(self, path: str) -> bool:
        return bool(self._db.value("SELECT is_parsed FROM files WHERE path = ?", (path,)))

    def names(self) -> list[str]:
        return [name for (name,) in self._db.execute("SELECT DISTINCT name FROM nodes WHERE kind != 'import'")]

    def paths(self) -> list[str]:
        return [
            path for (path,) in self._db.execute("SELECT path FROM files WHERE language NOT NULL AND skipped IS NULL")
        ]

    def paths_ending(self, end: str) -> list[str]:
        """`end` has three characters or more."""
        fits = "substr(path, -3) = substr(?1, -3) AND substr(path, -length(?1)) = ?1"
        sql = f"SELECT path FROM files WHERE {fits} AND language NOT NULL AND skipped IS NULL ORDER BY path"
        return [path for (path,) in self._db.execute(sql, (end,))]

    def outgoing(self, source: int, *kinds: str) -> list[StoredEdge]:
        """In the order that they are written. With no kinds, all."""
        return sorted(self._edges(f"WHERE source = ? {_among(kinds)}", source), key=self._place)

    def incoming(self, target: int, *kinds: str) -> list[StoredEdge]:
        return sorted(self._edges(f"WHERE target = ? {_among(kinds)}", target), key=self._place)

    def at(self, path: str, line: int, column: int) -> list[StoredEdge]:
        return sorted(self._edges("WHERE path = ? AND line = ? AND col = ?", path, line, column), key=self._place)

    def edges_in(self, path: str) -> list[StoredEdge]:
        return self.in_order(self._edges("WHERE path = ?", path))

    def in_order(self, edges: Iterable[StoredEdge]) -> list[StoredEdge]:
        """As they are written."""
        return sorted(edges, key=self._place)

    def among(self, keys: Iterable[int]) -> list[StoredEdge]:
        return list(self._edges(f"WHERE source IN {LISTED} AND +target IN {LISTED}", listed(keys)))

    def all_edges(self) -> Iterator[StoredEdge]:
        return self._edges("")

    def unresolved_named(self, name: str) -> list[StoredCall]:
        return [StoredCall(*row) for row in self._db.execute(f"{_UNRESOLVED} WHERE name = ?", (name,))]

    def unresolved_in(self, source: int) -> list[StoredCall]:
        sql = f"{_UNRESOLVED} WHERE file = (SELECT file FROM nodes WHERE key = ?1) AND source = ?1"
        return [StoredCall(*row) for row in self._db.execute(sql, (source,))]

    def lines(self, path: str) -> list[str]:
        """Of the file as it was indexed."""
        if path not in self._lines:
            self._lines[path] = (Files(self._db).text(path) or "").split("\n")
        return self._lines[path]

    def first_line(self, key: int) -> int:
        """0 for a node with no text."""
        return int(self._db.value("SELECT coalesce(first_line, 0) FROM nodes WHERE key = ?", (key,)))

    def _load(self, where: str, *values: Any) -> list[int]:
        """Keys differ between an update and a rebuild, so they come back in the order of their ids."""
        keys = []
        for key, path, local_id, kind, name, module, qualified, *place, attrs in self._db.execute(
            f"{_NODES} {where}", values
        ):
            keys.append(key)
            if key in self._nodes:
                continue
            fqn = f"{module}.{qualified}" if module and qualified else module or qualified
            self._nodes[key] = Node(node_id(path, local_id), kind, name, fqn, path, *place, json.loads(attrs))  # type: ignore[call-arg]
        return sorted(keys, key=lambda key: self._nodes[key].id)

    def _edges(self, where: str, *values: Any) -> Iterator[StoredEdge]:
        for source, target, kind, path, line, column, inferred, receiver in self._db.execute(
            f"{_EDGES} {where}", values
        ):
            yield StoredEdge(source, target, EDGE_KINDS[kind], path, line, column, bool(inferred), receiver)

    def _place(self, edge: StoredEdge) -> tuple[Any, ...]:
        return edge.path, edge.line, edge.column, edge.kind, _ById(self, edge)


class _ById:
    """Breaks a tie between edges of one site. The nodes are read only if there is one."""

    def __init__(self, reader: GraphReader, edge: StoredEdge) -> None:
        self._reader = reader
        self._edge = edge

    def ids(self) -> tuple[str, str]:
        return self._reader.node(self._edge.source).id, self._reader.node(self._edge.target).id

    def __lt__(self, other: _ById) -> bool:
        return self.ids() < other.ids()


def _among(kinds: Iterable[str]) -> str:
    codes = ", ".join(str(EDGE_CODES[kind]) for kind in kinds)
    return f"AND kind IN ({codes})" if codes else ""
