"""snapshots.db: a row for each snapshot, over compressed trees and contents of which each is stored once.

Invariant: unlike the index, this file cannot be made again. If it is damaged, newer or not ours, it is left as it is.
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
_LAST_TIME = 253_000_000_000  # the year 9987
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
        """Its tree becomes a part of a file's name, and its commit an argument to git."""
        return (
            all(isinstance(time, int) and 0 <= time < _LAST_TIME for time in (self.taken, self.expires or 0))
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
        """Newest first, the expired too."""
        if not os.path.lexists(self._path):
            return []
        with self.transaction():
            if not self._has_tables():
                return []
            rows = [Row(*row) for row in self._run(f"SELECT {', '.join(Row._fields)} FROM snapshots ORDER BY 1 DESC")]
        if not all(row.is_well_formed() for row in rows):
            raise self._damaged("a snapshot's record makes no sense")
        return rows

    def load(self, object_id: str) -> bytes:
        with self.transaction():
            found = self._has_tables() and self._run("SELECT content FROM objects WHERE id = unhex(?)", object_id)
        if not found:
            raise RevisionError(
                f"A part of the snapshot is not in {self._path}: it was deleted meanwhile, or that file is damaged. "
                "`kg snapshot list` shows those that are kept."
            )
        try:
            content = zlib.decompressobj().decompress(found[0][0], LARGEST_FILE)
        except (zlib.error, TypeError) as error:
            raise self._damaged(error) from None
        if object_id != blob_id(content) and object_id != trees.tree_id(content):
            raise self._damaged("a file's content does not match its id")
        return content

    def add(self, row: Row, load_tree: trees.Load, read: Callable[[str, str], bytes]) -> Row:
        """`read` is given the path and the id of each content that is new. The row comes back with its version."""

        def is_new(_: str, tree: str) -> bool:
            """A tree that is stored has all that is below it."""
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

    def take_in(self, other: Archive) -> None:
        """Add the snapshots that only the other has. A label that is taken gets its snapshot's id added."""
        with other.one_state(), self.transaction(write=True):
            ours = self.rows()
            ids, labels = {row.id for row in ours}, {row.label for row in ours} - {None}
            for row in reversed(other.rows()):
                if row.id not in ids:
                    label = f"{row.label}-{row.id}" if row.label in labels else row.label
                    self.add(row._replace(label=label), other.load, lambda _, content: other.load(content))

    def delete(self, rows: Iterable[Row]) -> None:
        """With all that no other snapshot holds. The file shrinks at once."""
        held: set[str] = set()

        def is_unseen(_: str, tree: str) -> bool:
            was_held = tree in held
            held.add(tree)
            return not was_held

        with self.transaction(write=True):
            for row in rows:
                self._run("DELETE FROM snapshots WHERE id = ?", row.id)
            for row in self.rows():
                held.update(value for _, _, value in trees.walk(row.tree, self.load, is_unseen))
            for key, object_id in self._run("SELECT rowid, id FROM objects"):
                if object_id.hex() not in held:
                    self._run("DELETE FROM objects WHERE rowid = ?", key)

    def one_state(self) -> AbstractContextManager[None]:
        """For several reads. Unlike a transaction, it does not create the file."""
        return self.transaction() if os.path.lexists(self._path) else nullcontext()

    @contextmanager
    def transaction(self, write: bool = False) -> Iterator[None]:
        """Inside another, it is a part of that one."""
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
            raise self._damaged(error) from None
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
        """Raises unless the file is empty, or of the format that we know."""
        # Tables and version are committed together, so in this order no other process can come between the looks.
        sql = "SELECT count(*) FROM sqlite_schema; PRAGMA application_id; PRAGMA user_version"
        [(tables,), (application,), (version,)] = self._run(sql)
        if application == _APPLICATION_ID and version > FORMAT_VERSION:
            raise StorageError(
                f"{self._path} has version {version}, and this kg reads version {FORMAT_VERSION}. Upgrade kengraph."
            )
        if tables and (application, version) != (_APPLICATION_ID, FORMAT_VERSION):
            raise self._damaged("it is some other database")
        return bool(tables)

    def _damaged(self, cause: object) -> StorageError:
        return StorageError(
            f"The snapshots at {self._path} are damaged ({cause}), and kg has left that file as it is. "
            "Restore it from a backup, or move it away to start anew."
        )

    def _run(self, sql: str, *values: Any) -> list[Any]:
        return list(self._connected().execute(sql, values))

    def _connected(self) -> apsw.Connection:
        if self._connection is None:
            make_private(self._path.parent)
            self._connection = connect(self._path)
            self._connection.set_busy_handler(partial(wait_for_lock, _WAIT_SECONDS))
            # Who deletes a snapshot may be after something that should never have been in it.
            self._run("PRAGMA secure_delete = ON")
        return self._connection
