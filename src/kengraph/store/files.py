"""Read and write what the index keeps about each file: its state, its facts and what its linking depended on."""

from __future__ import annotations

import zlib
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from kengraph.model.rows import Linked
from kengraph.store import schema
from kengraph.store.database import Database


class FileState(NamedTuple):
    key: int
    stamp: str | None
    blob_id: str | None


class Files:
    def __init__(self, database: Database) -> None:
        self._db = database

    def states(self) -> dict[str, FileState]:
        return {row[0]: FileState(*row[1:]) for row in self._db.execute("SELECT path, key, stamp, blob_id FROM files")}

    def stamps(self) -> dict[str, str | None]:
        return dict(self._db.execute("SELECT path, stamp FROM files"))

    def set_meta(self, key: str, value: str) -> None:
        self._db.execute("INSERT OR REPLACE INTO meta VALUES (?, ?)", (key, value))

    def set_stamp(self, file: int, stamp: str | None) -> None:
        self._db.execute("UPDATE files SET stamp = ? WHERE key = ?", (stamp, file))

    def put(self, path: str, stamp: str | None, blob_id: str | None, language: str | None, skipped: str | None) -> int:
        """Record a file's new state and forget its old content. Returns its key, which it keeps for life."""
        key: int = self._db.value(
            """INSERT INTO files (path, stamp, blob_id, language, skipped) VALUES (?1, ?2, ?3, ?4, ?5)
               ON CONFLICT (path) DO UPDATE SET stamp = ?2, blob_id = ?3, language = ?4, skipped = ?5,
                   has_syntax_errors = 0, resolved_calls = 0, fault = NULL
               RETURNING key""",
            (path, stamp, blob_id, language, skipped),
        )
        self._forget_content(key)
        return key

    def remove(self, file: int) -> None:
        self._forget_content(file)
        self._db.execute("DELETE FROM files WHERE key = ?", (file,))

    def _forget_content(self, file: int) -> None:
        for table in ("texts", "facts", "dependencies", "published"):
            self._db.execute(f"DELETE FROM {table} WHERE file = ?", (file,))

    def put_text(self, file: int, compressed: bytes) -> None:
        self._db.execute("INSERT INTO texts VALUES (?, ?)", (file, compressed))

    def put_facts(self, file: int, interface: bytes, references: bytes, published: Iterable[str], errors: bool) -> None:
        self._db.execute("INSERT INTO facts VALUES (?, ?, ?)", (file, interface, references))
        self._db.execute_many("INSERT INTO published VALUES (?, ?)", [(file, name) for name in published])
        if errors:
            self._db.execute("UPDATE files SET has_syntax_errors = 1 WHERE key = ?", (file,))

    def put_link(self, file: int, linked: Linked) -> None:
        self._db.execute(
            "UPDATE files SET module_name = ?, resolved_calls = ?, fault = ? WHERE key = ?",
            (linked.module_name, linked.resolved_calls, linked.fault, file),
        )
        self._db.execute("INSERT OR REPLACE INTO dependencies VALUES (?, ?)", (file, linked.dependencies))

    def put_prelude(self, path: str, interface: bytes) -> None:
        self._db.execute("INSERT INTO preludes VALUES (?, ?)", (path, interface))

    def index_published(self) -> None:
        self._db.execute(schema.PUBLISHED_INDEX)

    def preludes(self) -> set[str]:
        return {path for (path,) in self._db.execute("SELECT path FROM preludes")}

    def parsed(self) -> dict[str, int]:
        return dict(self._db.execute("SELECT path, key FROM files JOIN facts ON file = key"))

    def dependencies(self) -> Iterator[tuple[str, bytes]]:
        return self._db.execute("SELECT path, hashes FROM dependencies JOIN files ON key = file")

    def interface(self, path: str) -> bytes | None:
        in_file = "SELECT interface FROM files JOIN facts ON file = key WHERE path = ?"
        found: bytes | None = self._db.value(
            "SELECT interface FROM preludes WHERE path = ?" if path.startswith("/") else in_file, (path,)
        )
        return found

    def references(self, file: int) -> bytes:
        found: bytes = self._db.value("SELECT refs FROM facts WHERE file = ?", (file,))
        return found

    def text(self, path: str) -> str | None:
        found = self._db.value("SELECT text FROM files JOIN texts ON file = key WHERE path = ?", (path,))
        return None if found is None else zlib.decompress(found).decode()

    def publishers(self, name: str) -> list[str]:
        sql = "SELECT path FROM published JOIN files ON key = file WHERE name = ? ORDER BY path"
        return [path for (path,) in self._db.execute(sql, (name,))]

    def all_interfaces(self) -> dict[str, bytes]:
        in_files = "SELECT path, interface FROM files JOIN facts ON file = key"
        return dict(self._db.execute(f"{in_files} UNION ALL SELECT path, interface FROM preludes"))

    def all_publishers(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for name, path in self._db.execute("SELECT name, path FROM published JOIN files ON key = file ORDER BY path"):
            found.setdefault(name, []).append(path)
        return found

    def is_published(self, name: str) -> bool:
        return bool(self._db.value("SELECT 1 FROM published WHERE name = ? LIMIT 1", (name,)))
