"""Replace a file's nodes and edges, inside one update's transaction."""

from __future__ import annotations

from collections.abc import Sequence

from kengraph.model.rows import Address, Linked, NodeRow
from kengraph.store import schema
from kengraph.store.database import Database

_UPSERT_NODE = """
    INSERT OR REPLACE INTO nodes
        (key, file, local_id, kind, name, qualified_name, first_line, line, col, end_line, attrs)
    VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"""
_EXTERNAL_KINDS = ("module", "class", "function")


class GraphWriter:
    def __init__(self, database: Database, is_first_build: bool) -> None:
        self._db = database
        self._is_first_build = is_first_build
        self._keys: dict[str | None, dict[str, int]] = {}  # by path, then by local id
        self._last_key: int = database.value("SELECT max(key) FROM nodes") or 0
        self._perhaps_unused: set[int] = set()

    def put_nodes(self, file: int, path: str, nodes: Sequence[NodeRow]) -> None:
        """A node that keeps its id keeps its key, so the edges that other files have to it stay right."""
        old = {} if self._is_first_build else self._keys_in(path)
        keys = self._keys[path] = {node[0]: old.get(node[0]) or self._new_key() for node in nodes}
        self._db.execute_many(
            "DELETE FROM nodes WHERE key = ?", [(key,) for id_, key in old.items() if id_ not in keys]
        )
        self._db.execute_many(_UPSERT_NODE, [(keys[node[0]], file, *node) for node in nodes])

    def clear_edges(self, file: int) -> None:
        if not self._is_first_build:
            for ends in self._db.execute("DELETE FROM edges WHERE file = ? RETURNING source, target", (file,)):
                self._perhaps_unused.update(ends)
            self._db.execute("DELETE FROM unresolved WHERE file = ?", (file,))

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

    def _put_edges(self, file: int, path: str, linked: Linked) -> None:
        self.clear_edges(file)
        key, codes, own = self._key, schema.EDGE_CODES, self._keys_in(path)
        self._db.execute_many(
            "INSERT OR IGNORE INTO edges VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            [
                (file, line, column, codes[kind], key(source), key(target), inferred, receiver and key(receiver))
                for source, target, kind, line, column, inferred, receiver in linked.edges
            ],
        )
        self._db.execute_many(
            "INSERT OR IGNORE INTO unresolved VALUES (?, ?, ?, ?, ?)",
            [(file, line, column, name, own[source]) for source, name, line, column in linked.unresolved],
        )
        self._db.execute("UPDATE nodes SET name = ? WHERE key = ?", (linked.module_name.rpartition(".")[2], own[""]))

    def finish(self) -> None:
        self._db.execute(schema.GRAPH_INDEXES)
        self._db.execute_many(
            f"""DELETE FROM nodes WHERE key = ?1 AND file = {schema.NO_FILE}
                AND NOT EXISTS (SELECT 1 FROM edges WHERE target = ?1)
                AND NOT EXISTS (SELECT 1 FROM edges WHERE source = ?1)""",
            [(key,) for key in self._perhaps_unused],
        )

    def _key(self, address: Address) -> int:
        path, local_id = address
        keys = self._keys.get(path) or self._keys_in(path)
        if path is None and local_id not in keys:
            kind, _, name = local_id.partition(":")
            is_external = kind in _EXTERNAL_KINDS
            attrs = (
                ('{"path":null,"is_external":true}' if kind == "module" else '{"is_external":true}')
                if is_external
                else "{}"
            )
            keys[local_id] = self._new_key()
            short = name.rpartition(".")[2] if is_external else name
            self._db.execute(
                _UPSERT_NODE, (keys[local_id], schema.NO_FILE, local_id, kind, short, name, *[None] * 4, attrs)
            )
        return keys[local_id]

    def _keys_in(self, path: str | None) -> dict[str, int]:
        if path not in self._keys:
            file = schema.NO_FILE if path is None else self._db.value("SELECT key FROM files WHERE path = ?", (path,))
            self._keys[path] = dict(self._db.execute("SELECT local_id, key FROM nodes WHERE file = ?", (file,)))
        return self._keys[path]

    def _new_key(self) -> int:
        self._last_key += 1
        return self._last_key
