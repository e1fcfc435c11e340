"""Keep the full-text index in sync with the nodes, inside one update's transaction."""

from __future__ import annotations

import zlib
from array import array
from collections.abc import Mapping, Sequence

from kengraph.model.graph import ENTITY_KINDS
from kengraph.model.rows import NodeRow, Words
from kengraph.store.database import Database
from kengraph.store.schema import NO_FILE
from kengraph.text.passages import words_of

# FTS5 starts a new segment whenever another statement has run, and merging thousands of small ones is slow.
_ROWS_PER_WRITE = 8_000
_NODE_COLUMNS = "local_id, kind, name, qualified_name, first_line, line, col, end_line, attrs"


class FullText:
    def __init__(self, database: Database) -> None:
        self._db = database
        self._waiting: dict[int, list[tuple[int | bytes, ...]]] = {}  # by file
        self._waiting_rows = 0

    def put(self, file: int, words: Words | None = None, keys: Mapping[str, int] | None = None) -> None:
        """Index a file's words after any change to its nodes. Without `words`, they come from the stored file."""
        if words is None:
            words = words_of(*stored_file(self._db, file))
        self._waiting.pop(file, None)
        if old := self._db.value("SELECT nodes FROM passages WHERE file = ?", (file,)):
            self._db.execute_many("DELETE FROM words WHERE rowid = ?", [(key,) for key in array("I", old)])
            self._db.execute("DELETE FROM passages WHERE file = ?", (file,))
        if not words.rows:
            self._db.execute("DELETE FROM vectors WHERE file = ?", (file,))
            return
        keys = keys or dict(self._db.execute("SELECT local_id, key FROM nodes WHERE file = ?", (file,)))
        nodes = array("I", [keys[local_id] for local_id in words.local_ids])
        self._db.execute("INSERT INTO passages VALUES (?, 0, ?, ?)", (file, nodes.tobytes(), words.lengths))
        self._waiting[file] = [(key, *row) for key, row in zip(nodes, words.rows, strict=True)]
        self._waiting_rows += len(nodes)
        if self._waiting_rows >= _ROWS_PER_WRITE:
            self._write()

    def finish(self) -> None:
        """Write the remaining rows. Call it last, since the catalog that it clears depends on the edges too."""
        self._write()
        self._db.execute("DELETE FROM catalog")

    def _write(self) -> None:
        rows = sorted(row for rows in self._waiting.values() for row in rows)  # a smaller rowid starts a segment too
        self._db.execute_many("INSERT INTO words (rowid, name, context, doc, body) VALUES (?, ?, ?, ?, ?)", rows)
        self._waiting, self._waiting_rows = {}, 0


def stored_file(database: Database, file: int) -> tuple[str | None, str, Sequence[NodeRow]]:
    """Return a file's path, text and nodes. For NO_FILE, only the entities are returned."""
    path = database.value("SELECT path FROM files WHERE key = ?", (file,))
    text = database.value("SELECT text FROM texts WHERE file = ?", (file,))
    wanted = f"kind IN {ENTITY_KINDS}" if file == NO_FILE else "kind != 'import'"
    rows = database.execute(f"SELECT {_NODE_COLUMNS} FROM nodes WHERE file = ? AND {wanted}", (file,))
    return path, zlib.decompress(text).decode() if text else "", [NodeRow(*row) for row in rows]
