"""snapshots.db: a row for each snapshot, and the compressed trees and file contents, each stored once.

Invariant: unlike the index, this file cannot be rebuilt. If it is corrupt, newer or not ours, it is never changed.
"""

from __future__ import annotations

import os
import re
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import apsw

from kengraph.model.errors import RevisionError, StorageError
from kengraph.sources import trees
from kengraph.sources.source import LARGEST_FILE, blob_id
from kengraph.store.connecting import ENVIRONMENT_ERRORS, connect, wait_for_lock
from kengraph.store.local import SNAPSHOTS_FILE, make_private

FORMAT_VERSION = 1
_APPLICATION_ID = int.from_bytes(b"kgSN")
_WAIT_SECONDS = 120  # for another process's snapshot, which can be the first one of a huge project
_ID = re.compile(r"[0-9a-f]{40,64}")
_MAX_TIME = 253_000_000_000  # the year 9987
_TABLES = f"""
CREATE TABLE snapshots (
    version INTEGER PRIMARY KEY AUTOINCREMENT,
    id TEXT NOT NULL UNIQUE,
    label TEXT UNIQUE,
    taken INTEGER NOT NULL,  -- seconds since 1970
    expires INTEGER,
    branch TEXT,
    git_commit TEXT,
    dirty INTEGER NOT NULL,
    tree TEXT NOT NULL
);
CREATE TABLE objects (id BLOB NOT NULL UNIQUE, content BLOB NOT NULL);  -- zlib
PRAGMA application_id = {_APPLICATION_ID};
PRAGMA user_version = {FORMAT_VERSION};
"""


class Row(NamedTuple):
    version: int
    id: str
    label: str | None
    taken: int
    expires: int | None
    branch: str | None
    git_commit: str | None
    dirty: bool
    tree: str

    def has_expired(self, now: float) -> bool:
        return self.expires is not None and self.expires <= now

    def is_well_formed(self) -> bool:
        """Whether the fields are safe to use: the tree goes into a file name, and the commit into a git command."""
        return (
            all(isinstance(time, int) and 0 <= time < _MAX_TIME for time in (self.taken, self.expires or 0))
            and all(isinstance(text, str) for text in (self.id, self.label or "", self.branch or ""))
            and all(isinstance(id_, str) and _ID.fullmatch(id_) for id_ in (self.tree, self.git_commit or self.tree))
        )


class Archive:
    def __init__(self, folder: Path) -> None:
        self._path = folder / SNAPSHOTS_FILE
        self._connection: apsw.Connection | None = None

    def size(self) -> int:
        return self._path.stat().st_size if self._path.exists() else 0

    def rows(self) -> list[Row]:
        """List the snapshots, newest first, including those that have expired."""
        if not os.path.lexists(self._path):
            return []
        with self.transaction():
            if not self._has_tables():
                return []
            rows = [Row(*row) for row in self._run(f"SELECT {', '.join(Row._fields)} FROM snapshots ORDER BY 1 DESC")]
        if not all(row.is_well_formed() for row in rows):
            raise self._corruption_error("a snapshot's row is invalid")
        return rows

    def load(self, object_id: str) -> bytes:
        with self.transaction():
            found = self._has_tables() and self._run("SELECT content FROM objects WHERE id = unhex(?)", object_id)
        if not found:
            raise RevisionError(
                f"Part of the snapshot is missing from {self._path}: it was just deleted, or that file is corrupt. "
                "`kg snapshot list` shows the snapshots that exist."
            )
        try:
            content = zlib.decompressobj().decompress(found[0][0], LARGEST_FILE)
        except (zlib.error, TypeError) as error:
            raise self._corruption_error(error) from None
        if object_id != blob_id(content) and object_id != trees.tree_id(content):
            raise self._corruption_error("a file's content does not match its id")
        return content

    def add(self, row: Row, load_tree: trees.Load, read: Callable[[str, str], bytes]) -> Row:
        """Store a snapshot and return its row with the version set. `read(path, id)` gives each new file's content."""

        def is_new(_: str, tree: str) -> bool:
            """Store a tree if it is new. If it is already stored, so is everything below it."""
            if self._has(tree):
                return False
            self._put(tree, load_tree(tree))
            return True

        with self.transaction(write=True):
            for path, kind, value in trees.walk(row.tree, load_tree, is_new):
                if kind in (trees.FILE, trees.OWN_FILE) and not self._has(value):
                    self._put(value, read(path, value))
            sql = "INSERT INTO snapshots VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING version"
            return row._replace(version=self._run(sql, *row[1:])[0][0])

    def merge_from(self, other: Archive) -> None:
        """Add the snapshots that only `other` has. If a label is already in use, the snapshot's id is appended."""
        with other.consistent_reads(), self.transaction(write=True):
            ours = self.rows()
            ids, labels = {row.id for row in ours}, {row.label for row in ours} - {None}
            for row in reversed(other.rows()):
                if row.id not in ids:
                    label = f"{row.label}-{row.id}" if row.label in labels else row.label
                    self.add(row._replace(label=label), other.load, lambda _, content: other.load(content))

    def delete(self, rows: Iterable[Row]) -> None:
        """Delete snapshots, and every object that no other snapshot uses. The file shrinks at once."""
        in_use: set[str] = set()

        def is_unseen(_: str, tree: str) -> bool:
            was_seen = tree in in_use
            in_use.add(tree)
            return not was_seen

        with self.transaction(write=True):
            for row in rows:
                self._run("DELETE FROM snapshots WHERE id = ?", row.id)
            for row in self.rows():
                in_use.update(value for _, _, value in trees.walk(row.tree, self.load, is_unseen))
            for key, object_id in self._run("SELECT rowid, id FROM objects"):
                if object_id.hex() not in in_use:
                    self._run("DELETE FROM objects WHERE rowid = ?", key)

    def consistent_reads(self) -> AbstractContextManager[None]:
        """Give several reads one consistent view. Unlike `transaction`, this does not create the file."""
        return self.transaction() if os.path.lexists(self._path) else nullcontext()

    @contextmanager
    def transaction(self, write: bool = False) -> Iterator[None]:
        """Run a transaction, or join the one that is already open."""
        try:
            if self._connected().in_transaction:
                yield
                return
            if write and not self._has_tables():
                self._run("PRAGMA auto_vacuum = FULL")  # only possible outside a transaction, before the first table
            try:
                self._run("BEGIN IMMEDIATE" if write else "BEGIN")
                if write and not self._has_tables():
                    self._run(_TABLES)
                yield
                self._run("COMMIT")
            finally:
                if self._connected().in_transaction:
                    self._run("ROLLBACK")
        except (apsw.CorruptError, apsw.NotADBError, apsw.SQLError, UnicodeDecodeError) as error:
            raise self._corruption_error(error) from None
        except ENVIRONMENT_ERRORS as error:
            raise StorageError(
                f"Cannot use the snapshots at {self._path}: {error}. Check its disk's space and permissions."
            ) from None

    def close(self) -> None:
        if self._connection is not None:
            self._connection.close(True)
            self._connection = None

    def _has(self, object_id: str) -> bool:
        return bool(self._run("SELECT 1 FROM objects WHERE id = unhex(?)", object_id))

    def _put(self, object_id: str, content: bytes) -> None:
        self._run("INSERT INTO objects VALUES (unhex(?), ?)", object_id, zlib.compress(content))

    def _has_tables(self) -> bool:
        """Whether the tables exist. Raises if the file is neither empty nor in a format that we know."""
        # The tables and the version are committed together, so reading them in this order is safe from races.
        sql = "SELECT count(*) FROM sqlite_schema; PRAGMA application_id; PRAGMA user_version"
        [(tables,), (application,), (version,)] = self._run(sql)
        if application == _APPLICATION_ID and version > FORMAT_VERSION:
            raise StorageError(
                f"{self._path} has version {version}, and this kg reads version {FORMAT_VERSION}. Upgrade kengraph."
            )
        if tables and (application, version) != (_APPLICATION_ID, FORMAT_VERSION):
            raise self._corruption_error("it is not a snapshot database")
        return bool(tables)

    def _corruption_error(self, cause: object) -> StorageError:
        return StorageError(
            f"The snapshots at {self._path} are corrupt ({cause}), and kg has not changed that file. "
            "Restore it from a backup, or move it away to start again."
        )

    def _run(self, sql: str, *values: Any) -> list[Any]:
        return list(self._connected().execute(sql, values))

    def _connected(self) -> apsw.Connection:
        if self._connection is None:
            make_private(self._path.parent)
            self._connection = connect(self._path)
            self._connection.set_busy_handler(partial(wait_for_lock, _WAIT_SECONDS))
            # The user may be deleting a snapshot to get rid of a secret in it.
            self._run("PRAGMA secure_delete = ON")
        return self._connection
