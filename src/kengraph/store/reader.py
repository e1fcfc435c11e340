"""The narrow interface through which every query reads the graph. Node keys mean nothing outside it."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any, NamedTuple

from kengraph.model.graph import CODE_KINDS, INHERITANCE, STAR_IMPORT, TYPE_KINDS, Node, is_records, node_id
from kengraph.model.rows import Address
from kengraph.store import scoped_ids
from kengraph.store.bulk import BulkReader
from kengraph.store.database import LISTED, Database, listed
from kengraph.store.entities import EntityReader
from kengraph.store.files import Files
from kengraph.store.generated import GeneratedFiles
from kengraph.store.levels import LevelReader
from kengraph.store.notes import NoteReader
from kengraph.store.overview import OverviewReader
from kengraph.store.records import RecordReader
from kengraph.store.schema import EDGE_CODES, EDGE_KINDS, NO_FILE, RECORDS_FILES
from kengraph.store.spellings import SpellingReader
from kengraph.store.summary import SummaryReader
from kengraph.store.traffic import TrafficReader
from kengraph.store.usage import UsageReader

_NODES = """
    SELECT n.key, path, local_id, kind, name, module_name, qualified_name, line, col, end_line, attrs
    FROM nodes n LEFT JOIN files f ON f.key = n.file"""
_EDGES = "SELECT source, target, kind, path, line, col, inferred, receiver FROM edges JOIN files ON key = file"
_DEFINITION_KINDS = tuple(sorted(CODE_KINDS - {"import"}))
_FUNCTION_AND_TYPE_KINDS = ("function", *sorted(TYPE_KINDS))
_IS_DEFINITION = f"kind IN {_DEFINITION_KINDS} AND n.file != {NO_FILE} AND n.file NOT IN {RECORDS_FILES}"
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

    @property
    def site(self) -> tuple[str, int, int]:
        return self.path, self.line, self.column


class StoredCall(NamedTuple):
    """A call that could not be resolved."""

    source: int
    name: str
    path: str
    line: int
    column: int

    @property
    def site(self) -> tuple[str, int, int]:
        return self.path, self.line, self.column


class FileSums(NamedTuple):
    blob_id: str  # empty if it was not read
    edge_sum: int | None


class GraphReader:
    """Reads the graph. It caches what it reads, so it is valid for one transaction only."""

    def __init__(self, database: Database) -> None:
        self._db = database
        self._nodes: dict[int, Node] = {}
        self._lines: dict[str, list[str]] = {}
        self._bases: dict[int, list[int]] = {}
        self._incoming: dict[int, list[StoredEdge]] = {}  # only of the nodes that were prefetched
        self.bulk = BulkReader(database)
        self.notes = NoteReader(database)
        self.records = RecordReader(database)
        self.entities = EntityReader(database)
        self.generated = GeneratedFiles(database)
        self.levels = LevelReader(database)
        self.overview = OverviewReader(database)
        self.spellings = SpellingReader(database)
        self.summary = SummaryReader(database)
        self.traffic = TrafficReader(database)
        self.usage = UsageReader(database)

    def version(self) -> object:
        """Return a value that is equal for two readers of one database only if they see the same graph."""
        return self._db.version()

    def node(self, key: int) -> Node:
        if key not in self._nodes:
            self._load("WHERE n.key = ?", key)
        return self._nodes[key]

    def with_keys(self, keys: Iterable[int]) -> list[int]:
        """Load many nodes with one query, and return their keys."""
        return self._load(f"WHERE n.key IN {LISTED}", listed(keys))

    def prefetch(self, keys: Iterable[int]) -> None:
        """Load some nodes, their incoming edges and those edges' sources. A query for each would be most of a walk."""
        incoming: dict[int, list[StoredEdge]] = {key: [] for key in keys if key not in self._incoming}
        needed = set(incoming)
        for edge in self._edges(f"WHERE target IN {LISTED}", listed(incoming)):
            incoming[edge.target].append(edge)
            needed.add(edge.source)
        self._incoming |= incoming
        self.with_keys(needed.difference(self._nodes))

    def find(self, path: str | None, local_id: str) -> int | None:
        file = NO_FILE if path is None else self._db.value("SELECT key FROM files WHERE path = ?", (path,))
        return next(iter(self._load("WHERE n.file = ? AND local_id = ?", file, local_id)), None)

    def in_any_scope(self, id_: str) -> list[int]:
        """Find the endpoints or external names that an id means, with or without its `@SCOPE`."""
        return self.with_keys(scoped_ids.keys_named(self._db, id_))

    def named(self, name: str) -> list[int]:
        return self._load("WHERE name = ? AND kind != 'import'", name)

    def definitions_named(self, name: str) -> list[int]:
        """Find the project's code definitions that have this name."""
        return self._load(f"WHERE name = ? AND {_IS_DEFINITION}", name)

    def definitions_called(self, full_name: str) -> list[int]:
        name = full_name.rpartition(".")[2]
        return self._load(f"WHERE name = ? AND {_IS_DEFINITION} AND {_FULL_NAME} = ?", name, full_name)

    def all_names(self) -> set[str]:
        """Return the name of every node, and the full name of every definition."""
        full_names = f"SELECT {_FULL_NAME} FROM nodes n JOIN files f ON f.key = file WHERE {_IS_DEFINITION}"
        sql = f"SELECT json_group_array(name) FROM (SELECT DISTINCT name FROM nodes UNION ALL {full_names})"
        return set(json.loads(self._db.value(sql)))

    def has_name(self, name: str) -> bool:
        """Whether any definition or import has this name."""
        sql = f"SELECT 1 FROM nodes n WHERE name = ? AND (kind = 'import' OR {_IS_DEFINITION}) LIMIT 1"
        return bool(self._db.value(sql, (name,)))

    def members_named(self, owner: int, name: str) -> list[int]:
        """Find a node's members by name. The name STAR_IMPORT finds all its star imports."""
        members = f"SELECT target FROM edges WHERE source = ?1 AND kind = {EDGE_CODES['contains']}"
        members += f" AND file NOT IN {RECORDS_FILES}"
        is_named = "substr(name, -1) = ?2" if name == STAR_IMPORT else "+name = ?2"
        return self._load(f"WHERE n.key IN ({members}) AND {is_named}", owner, name)

    def functions_and_types_in(self, owner: int) -> list[int]:
        members = f"SELECT target FROM edges WHERE source = ? AND kind = {EDGE_CODES['contains']}"
        return self._load(f"WHERE n.key IN ({members}) AND kind IN {_FUNCTION_AND_TYPE_KINDS}", owner)

    def containers(self, key: int) -> list[int]:
        """Find the nodes that contain this one in the source. A recorded `contains` must not affect name look-ups."""
        return [edge.source for edge in self.incoming(key, "contains") if not is_records(edge.path)]

    def bases(self, type_: int) -> list[int]:
        """List a type's direct bases in source order. They are kept, since thousands of types can share ancestors."""
        if type_ not in self._bases:
            self._bases[type_] = [edge.target for edge in self.outgoing(type_, *INHERITANCE)]
        return self._bases[type_]

    def address(self, key: int) -> Address:
        return self.node(key).path, self._db.value("SELECT local_id FROM nodes WHERE key = ?", (key,))

    def around(self, path: str, line: int) -> list[int]:
        """Find the nodes whose text, decorators included, covers a line."""
        return self._load("WHERE path = ? AND ?2 BETWEEN first_line AND end_line AND kind != 'import'", path, line)

    def all_nodes(self) -> list[int]:
        return self._load("")

    def nodes_in(self, path: str) -> list[int]:
        """Find the nodes that were extracted from a file. A text file has none: its node only makes it searchable."""
        return self._load("WHERE path = ? AND kind != 'text'", path)

    def fileless(self, kinds: Iterable[str]) -> list[int]:
        prefixed = f"WHERE n.file = {NO_FILE} AND local_id > ?1 || ':' AND local_id < ?1 || ';'"
        return [key for kind in kinds for key in self._load(prefixed, kind)]

    def fingerprint(self, key: int) -> int | None:
        found: int | None = self._db.value("SELECT fingerprint FROM nodes WHERE key = ?", (key,))
        return found

    def file_sums(self) -> dict[str, FileSums]:
        """Return each file's checksums. If both are equal in two graphs, so are the file's nodes and edges."""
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
        """List the paths that end in `end`, which must have three characters or more."""
        matches = "substr(path, -3) = substr(?1, -3) AND substr(path, -length(?1)) = ?1"
        sql = f"SELECT path FROM files WHERE {matches} AND language NOT NULL AND skipped IS NULL ORDER BY path"
        return [path for (path,) in self._db.execute(sql, (end,))]

    def text_paths_ending(self, end: str) -> list[str]:
        """Like `paths_ending`, for the files that are neither code, notes nor manifests."""
        sql = """SELECT path FROM files f CROSS JOIN nodes ON file = f.key AND local_id = '' AND kind = 'text'
                 WHERE substr(path, -3) = substr(?1, -3) AND substr(path, -length(?1)) = ?1 ORDER BY path"""
        return [path for (path,) in self._db.execute(sql, (end,))]

    def outgoing(self, source: int, *kinds: str) -> list[StoredEdge]:
        """List a node's outgoing edges in source order. With no `kinds`, every kind is listed."""
        return self.in_order(self._edges(f"WHERE source = ? {_kind_filter(kinds)}", source))

    def incoming(self, target: int, *kinds: str) -> list[StoredEdge]:
        if target in self._incoming:
            return self.in_order([edge for edge in self._incoming[target] if not kinds or edge.kind in kinds])
        return self.in_order(self._edges(f"WHERE target = ? {_kind_filter(kinds)}", target))

    def at(self, path: str, line: int, column: int) -> list[StoredEdge]:
        return self.in_order(self._edges("WHERE path = ? AND line = ? AND col = ?", path, line, column))

    def edges_in(self, path: str) -> list[StoredEdge]:
        return self.in_order(self._edges("WHERE path = ?", path))

    def in_order(self, edges: Iterable[StoredEdge]) -> list[StoredEdge]:
        """Sort edges in source order."""
        ordered = list(edges)
        if len(ordered) > 1:  # most lists have one edge or none, and a sort key is dear
            ordered.sort(key=self._source_order)
        return ordered

    def among(self, keys: Iterable[int]) -> list[StoredEdge]:
        return list(self._edges(f"WHERE source IN {LISTED} AND +target IN {LISTED}", listed(keys)))

    def all_edges(self) -> Iterator[StoredEdge]:
        return self._edges("")

    def unresolved_named(self, name: str) -> list[StoredCall]:
        return [StoredCall(*row) for row in self._db.execute(f"{_UNRESOLVED} WHERE name = ?", (name,))]

    def unresolved_at(self, path: str, line: int, column: int) -> StoredCall | None:
        rows = self._db.execute(f"{_UNRESOLVED} WHERE path = ? AND line = ? AND col = ?", (path, line, column))
        return next((StoredCall(*row) for row in list(rows)), None)

    def unresolved_in(self, source: int) -> list[StoredCall]:
        sql = f"{_UNRESOLVED} WHERE file = (SELECT file FROM nodes WHERE key = ?1) AND source = ?1"
        return [StoredCall(*row) for row in self._db.execute(sql, (source,))]

    def lines(self, path: str) -> list[str]:
        """Return a file's lines as they were when it was indexed."""
        if path not in self._lines:
            self._lines[path] = (Files(self._db).text(path) or "").split("\n")
        return self._lines[path]

    def first_line(self, key: int) -> int:
        """Return the line on which a node's text starts, or 0 if it has no text."""
        return int(self._db.value("SELECT coalesce(first_line, 0) FROM nodes WHERE key = ?", (key,)))

    def _load(self, where: str, *values: Any) -> list[int]:
        """Cache the matching nodes. Keys differ between an update and a rebuild, so they are returned sorted by id."""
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

    def _source_order(self, edge: StoredEdge) -> tuple[Any, ...]:
        return edge.path, edge.line, edge.column, edge.kind, _ById(self, edge)


class _ById:
    """A sort key for edges at the same position. It loads their nodes only if there is such a tie."""

    def __init__(self, reader: GraphReader, edge: StoredEdge) -> None:
        self._reader = reader
        self._edge = edge

    def ids(self) -> tuple[str, str]:
        return self._reader.node(self._edge.source).id, self._reader.node(self._edge.target).id

    def __lt__(self, other: _ById) -> bool:
        return self.ids() < other.ids()


@cache
def _kind_filter(kinds: tuple[str, ...]) -> str:
    codes = ", ".join(str(EDGE_CODES[kind]) for kind in kinds)
    return f"AND kind IN ({codes})" if codes else ""
