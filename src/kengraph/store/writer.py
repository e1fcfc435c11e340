"""Replace a file's nodes and edges, inside one update's transaction."""

from __future__ import annotations

import marshal
import zlib
from collections.abc import Sequence
from typing import Any

from kengraph.model.rows import Address, EdgeRow, Linked, LinkedNote, NodeRow, Words, attachment_row, fileless_row
from kengraph.store import schema
from kengraph.store.database import Database
from kengraph.store.full_text import FullText
from kengraph.store.outlines import Outlines

_UPSERT_NODE = """
    INSERT OR REPLACE INTO nodes
        (key, file, local_id, kind, name, qualified_name, first_line, line, col, end_line, attrs, fingerprint)
    VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"""


class GraphWriter:
    def __init__(self, database: Database, is_first_build: bool) -> None:
        self._db = database
        self._is_first_build = is_first_build
        self._keys: dict[str | None, dict[str, int]] = {}  # by path, then by local id
        self._last_key: int = database.value("SELECT max(key) FROM nodes") or 0
        self._perhaps_unused: set[int] = set()
        has_notes = not is_first_build and database.value("SELECT 1 FROM files WHERE vault NOT NULL LIMIT 1")
        self._outlines = Outlines(database) if has_notes else None  # only notes refer to code by name
        self.reshaped: set[str] = set()  # files that gained or lost their own node
        self.full_text = FullText(database)

    def changed_names(self) -> set[str]:
        """Those that may now lead to other nodes than before."""
        return self._outlines.changed_names() if self._outlines else set()

    def put_nodes(self, file: int, path: str, nodes: Sequence[NodeRow], words: Words | None = None) -> None:
        """A node that keeps its id keeps its key, so the edges that other files have to it stay right."""
        old = {} if self._is_first_build else self._keys_in(path)
        if self._outlines:
            self._outlines.remember(file)
        if not self._is_first_build and bool(nodes) != ("" in old and not self._is_attachment(old[""])):
            self.reshaped.add(path)
        elif not nodes:
            return  # an attachment stays for as long as notes link to it
        keys = self._keys[path] = {node[0]: old.get(node[0]) or self._new_key() for node in nodes}
        self._db.execute_many(
            "DELETE FROM nodes WHERE key = ?", [(key,) for id_, key in old.items() if id_ not in keys]
        )
        self._db.execute_many(_UPSERT_NODE, [(keys[node[0]], file, *node) for node in nodes])
        self.full_text.put(file, words, keys)

    def clear_edges(self, file: int) -> None:
        if not self._is_first_build:
            for ends in self._db.execute("DELETE FROM edges WHERE file = ? RETURNING source, target", (file,)):
                self._perhaps_unused.update(ends)
            for table in ("unresolved", "link_problems"):
                self._db.execute(f"DELETE FROM {table} WHERE file = ?", (file,))

    def put_edges(self, file: int, path: str, linked: Linked) -> Linked:
        """Returns what was stored: an edge to a node that does not exist is a fault of ours, and is left out."""
        try:
            self._put_edges(file, path, linked)
        except KeyError as error:
            edges = [edge for edge in linked.edges if all(map(self._exists, (edge[0], edge[1], edge[-1])))]
            unresolved = [call for call in linked.unresolved if self._exists((path, call[0]))]
            linked = linked._replace(edges=edges, unresolved=unresolved, fault=f"there is no node {error}")
            self._put_edges(file, path, linked)
        return linked

    def _exists(self, address: Address | None) -> bool:
        return address is None or address[0] is None or address[1] in self._keys_in(address[0])

    def put_stated(self, file: int, edges: Sequence[EdgeRow]) -> None:
        """Replace a file's edges with some whose ends all exist, or have no file."""
        if self._outlines:
            self._outlines.remember(file)
        self.clear_edges(file)
        key, codes = self._key, schema.EDGE_CODES
        self._db.execute_many(
            "INSERT OR IGNORE INTO edges VALUES (?, ?, ?, ?, ?, ?, ?, ?, NULL)",
            [
                (file, line, column, codes[kind], key(source), key(target), inferred, receiver and key(receiver))
                for source, target, kind, line, column, inferred, receiver in edges
            ],
        )

    def _put_edges(self, file: int, path: str, linked: Linked) -> None:
        self.put_stated(file, linked.edges)
        own = self._keys_in(path)
        self._db.execute_many(
            "INSERT OR IGNORE INTO unresolved VALUES (?, ?, ?, ?, ?)",
            [(file, line, column, name, own[source]) for source, name, line, column in linked.unresolved],
        )
        self._put_sum(file, linked.edges)
        self._db.execute("UPDATE nodes SET name = ? WHERE key = ?", (linked.module_name.rpartition(".")[2], own[""]))

    def put_links(self, file: int, path: str, linked: LinkedNote) -> None:
        self.clear_edges(file)
        key, codes, own = self._key, schema.EDGE_CODES, self._keys_in(path)
        self._db.execute_many(
            "INSERT OR IGNORE INTO edges VALUES (?, ?, ?, ?, ?, ?, ?, NULL, ?)",
            [
                (file, line, column, codes[kind], own[source], key(target), inferred, label)
                for source, target, kind, line, column, inferred, label in linked.links
            ],
        )
        self._put_sum(file, linked.links)
        if linked.problems:
            sql = "INSERT OR IGNORE INTO link_problems VALUES (?, ?, ?, ?, ?, ?)"
            self._db.execute_many(sql, [(file, *problem) for problem in linked.problems])

    def _put_sum(self, file: int, rows: list[Any]) -> None:
        """By their ends' addresses, since keys differ between indexes. Version 2 writes equal values alike."""
        self._db.execute("UPDATE files SET edge_sum = ? WHERE key = ?", (zlib.crc32(marshal.dumps(rows, 2)), file))

    def build_indexes(self) -> None:
        """A first build goes without them until something needs to read the graph."""
        self._db.execute(schema.GRAPH_INDEXES)

    def finish(self) -> None:
        self.build_indexes()
        self._db.execute_many(
            f"""DELETE FROM nodes WHERE key = ?1 AND (file = {schema.NO_FILE} OR kind = 'attachment')
                AND NOT EXISTS (SELECT 1 FROM edges WHERE target = ?1)
                AND NOT EXISTS (SELECT 1 FROM edges WHERE source = ?1)""",
            [(key,) for key in self._perhaps_unused],
        )
        self.full_text.finish()

    def _key(self, address: Address) -> int:
        path, local_id = address
        keys = self._keys.get(path) or self._keys_in(path)
        if local_id not in keys and (path is None or not local_id):
            row = fileless_row(local_id) if path is None else attachment_row(path)
            keys[local_id] = self._new_key()
            self._db.execute(_UPSERT_NODE, (keys[local_id], self._file_key(path), *row))
        return keys[local_id]

    def _is_attachment(self, key: int) -> bool:
        return bool(self._db.value("SELECT kind = 'attachment' FROM nodes WHERE key = ?", (key,)))

    def _file_key(self, path: str | None) -> int:
        return schema.NO_FILE if path is None else int(self._db.value("SELECT key FROM files WHERE path = ?", (path,)))

    def _keys_in(self, path: str | None) -> dict[str, int]:
        if path not in self._keys:
            sql = "SELECT local_id, key FROM nodes WHERE file = ?"
            self._keys[path] = dict(self._db.execute(sql, (self._file_key(path),)))
        return self._keys[path]

    def _new_key(self) -> int:
        self._last_key += 1
        return self._last_key
