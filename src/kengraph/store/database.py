"""Open the index, and run transactions on it. Readers see one state throughout, even while another process writes."""

from __future__ import annotations

import json
import os
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

import apsw

from kengraph.model.errors import CorruptIndexError, KenGraphError, StorageError
from kengraph.store import connecting, schema
from kengraph.store.connecting import ENVIRONMENT_ERRORS, connect, wait_for_lock

_WAIT_SECONDS = 30 * 60  # for another process's update, which can be the first one of a huge project
_ROWS_PER_INSERT = 16
_READING_CACHE_KB, _WRITING_CACHE_KB = 2_000, 64_000  # allocating memory costs more than rereading a page
_CORRUPTION_ERRORS = (apsw.CorruptError, apsw.NotADBError, zlib.error, json.JSONDecodeError)


# Passes many keys as one argument, since SQLite limits their number. The first argument must be `listed(keys)`.
LISTED = "(SELECT value FROM json_each(?1))"


def listed(keys: Iterable[int | str]) -> str:
    return json.dumps(list(keys))


class Database:
    def __init__(self, path: Path | None, seal: Callable[[], int] = lambda: 0) -> None:
        """With no path, the index lives in memory. An index whose seal differs from `seal()` counts as corrupt."""
        self._path = path
        self._seal = seal
        self._file: tuple[int, int] | None = None  # the device and inode of the open file
        self._connection: apsw.Connection | None = None
        self._is_checked = False
        self._synchronous = "NORMAL"

    @property
    def path(self) -> Path | None:
        return self._path

    def execute(self, sql: str, values: Any = None) -> Iterator[Any]:
        return self._connected().execute(sql, values)

    def execute_many(self, sql: str, rows: Any) -> None:
        self._connected().executemany(sql, rows)

    def insert_columns(self, into: str, *columns: Iterable[object]) -> None:
        """Insert rows given by column. `into` is the statement up to VALUES. Batching the rows halves the time."""
        values, width = list(chain.from_iterable(zip(*columns))), len(columns)  # noqa: B905 - some repeat for ever
        placeholders = f"({','.join('?' * width)})"
        for rows in (_ROWS_PER_INSERT, 1):
            size = rows * width
            if whole := len(values) // size * size:
                sql = f"{into} VALUES {','.join([placeholders] * rows)}"
                self.execute_many(sql, [values[start : start + size] for start in range(0, whole, size)])
                del values[:whole]

    def insert(self, sql: str, values: Any) -> int:
        """Returns the new row's key. RETURNING would open a savepoint, which costs more than the insert."""
        self.execute(sql, values)
        return self._connected().last_insert_rowid()

    def value(self, sql: str, values: Any = None) -> Any:
        """Return a query's first column of the first row, or None."""
        rows = list(self.execute(sql, values))
        return rows[0][0] if rows else None

    def meta(self, key: str) -> str | None:
        if self.value("PRAGMA user_version") != schema.VERSION:
            return None
        value: str | None = self.value("SELECT value FROM meta WHERE key = ?", (key,))
        return value

    def all_meta(self) -> dict[str, str]:
        return dict(self.execute("SELECT key, value FROM meta"))

    def set_meta(self, key: str, value: str) -> None:
        self.execute("INSERT OR REPLACE INTO meta VALUES (?, ?)", (key, value))

    def change_count(self) -> int:
        """Return a number that changes whenever another connection commits."""
        return int(self.value("PRAGMA data_version"))

    def version(self) -> object:
        """Return a value that changes whenever any connection writes, this one included."""
        return self._connected(), self._connected().total_changes(), self.change_count()

    @contextmanager
    def transaction(self, write: bool = False) -> Iterator[None]:
        with self._explaining_errors():
            try:
                self._begin(write)
                yield
                self.execute("COMMIT")
            finally:
                if self._connection and self._connection.in_transaction:
                    self.execute("ROLLBACK")

    @contextmanager
    def _explaining_errors(self) -> Iterator[None]:
        try:
            yield
        except ENVIRONMENT_ERRORS as error:
            raise StorageError(
                f"Cannot use the index at {self._path}: {error}. "
                "Check its disk's space and permissions, or set KG_CACHE_DIR to another folder."
            ) from None
        except (KenGraphError, OSError):
            raise
        except Exception as error:
            if isinstance(error, _CORRUPTION_ERRORS) or not self._is_intact():
                raise self._corruption_error(error) from error
            raise

    def empty(self) -> None:
        """Recreate all tables. Call it in a write transaction, so that readers keep the old index meanwhile."""
        # Virtual tables (root page 0) go first: they cannot be dropped once their shadow tables are gone.
        for (table,) in list(self.execute("SELECT name FROM sqlite_schema WHERE type = 'table' ORDER BY rootpage")):
            self.execute('DROP TABLE IF EXISTS "{}"'.format(table.replace('"', '""')))
        self.execute(f"{schema.TABLES} PRAGMA user_version = {schema.VERSION}; PRAGMA application_id = {self._seal()}")

    def copy_to(self, path: Path) -> None:
        """Copy the index to a new file. Inside a transaction, this copies the state that the transaction sees."""
        with closing(connect(path)) as copy:
            list(copy.execute("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF"))  # nobody reads it until done
            with copy.backup("main", self._connected(), "main") as backup:
                backup.step()

    def can_write(self, within_seconds: float) -> bool:
        """Whether the index is writable, and free of other writers in time. Call it outside a transaction."""
        connection = self._connected()
        connection.set_busy_handler(partial(wait_for_lock, within_seconds))
        try:
            with self._explaining_errors(), suppress(apsw.BusyError, apsw.ReadOnlyError):
                self.execute("BEGIN IMMEDIATE; ROLLBACK")
                return not connection.readonly("main")
            return False
        finally:
            connection.set_busy_handler(partial(wait_for_lock, _WAIT_SECONDS))

    def in_memory(self) -> Database:
        """Return a private copy of the last committed state. Call it outside a transaction."""
        copy = Database(None, self._seal)
        with self.transaction():
            copy.replace_with(self)
        return copy

    def scratch(self, path: Path) -> Database:
        """Return a temporary index with this one's seal. It need not survive a power cut, and so is written faster."""
        scratch = Database(path, self._seal)
        scratch._synchronous = "OFF"
        return scratch

    def replace_with(self, other: Database) -> None:
        """Take over another index's content in one step, under this one's seal. Call it outside a transaction."""
        with self._explaining_errors():
            self.execute(f"PRAGMA synchronous = {self._synchronous}")
            with self._connected().backup("main", other._connected(), "main") as backup:
                backup.step()
            if self.value("PRAGMA application_id") != self._seal():
                self.execute(f"PRAGMA application_id = {self._seal()}")

    def compact_to(self, empty: Database) -> None:
        """Copy the rows alone, without the free space in which deleted rows can still be read, under its own seal."""
        with self._explaining_errors():
            empty._connected()  # creates the file with our permissions
            self.execute(f"PRAGMA synchronous = {empty._synchronous}")  # it holds for the new file too
            try:
                self.execute("VACUUM INTO ?", (connecting.name_of(empty._path),))
            finally:
                self.execute(f"PRAGMA synchronous = {self._synchronous}")
            empty.execute(f"PRAGMA synchronous = {empty._synchronous}; PRAGMA application_id = {empty._seal()}")

    def discard(self) -> None:
        self.close()
        for suffix in ("-journal", "-wal", "-shm", "") if self._path else ():  # a new file must not get the old log
            Path(f"{self._path}{suffix}").unlink(missing_ok=True)

    def discard_corrupt(self) -> None:
        """Delete the corrupt file, unless another process has found the corruption too and already replaced it."""
        from filelock import FileLock

        assert self._path
        with FileLock(self._path.with_name("mending.lock")):
            if _identity(self._path) == self._file:
                self.discard()
        self.close()

    def close(self) -> None:
        if self._connection is not None:
            self._connection.close(True)
            self._connection = None

    def _connected(self) -> apsw.Connection:
        if self._connection is None:
            self._connection = connect(self._path)
            self._connection.set_busy_handler(partial(wait_for_lock, _WAIT_SECONDS))
            self._file = _identity(self._path) if self._path else None
            self._is_checked = False
        return self._connection

    def _begin(self, write: bool) -> None:
        if self._connected() and not self._is_checked:
            self._check()
        self.execute(f"PRAGMA cache_size = -{_WRITING_CACHE_KB if write else _READING_CACHE_KB}")
        # A writer takes its lock up front. If it read first and another process committed meanwhile,
        # SQLite would refuse the write at once instead of waiting.
        self.execute("BEGIN IMMEDIATE" if write else "BEGIN")

    def _check(self) -> None:
        _use_write_ahead_log(self._connected())
        list(self.execute(f"PRAGMA synchronous = {self._synchronous}; PRAGMA threads = 2"))  # they sort new indexes
        # The tables and the seal are committed together, so reading them in this order is safe from races.
        if self.value("SELECT count(*) FROM sqlite_schema") and self.value("PRAGMA application_id") != self._seal():
            raise self._corruption_error("it was not created in this folder")
        self._is_checked = True

    def _is_intact(self) -> bool:
        """Check the whole file. After an unexpected error, this tells corruption from a bug in kg."""
        with suppress(apsw.Error, UnicodeDecodeError), closing(connect(None)) as reference:
            list(reference.execute(schema.TABLES))
            tables = "SELECT sql FROM sqlite_schema WHERE type = 'table' ORDER BY name"
            has_our_tables = list(self.execute(tables)) in ([], list(reference.execute(tables)))
            return has_our_tables and self.value("PRAGMA integrity_check(1)") == "ok"
        return False

    def _corruption_error(self, cause: object) -> CorruptIndexError:
        return CorruptIndexError(f"The index at {self._path} is corrupt ({cause}). Delete that file.")


def _identity(path: Path) -> tuple[int, int] | None:
    with suppress(OSError):
        return (status := os.stat(path)).st_dev, status.st_ino
    return None


def _use_write_ahead_log(connection: apsw.Connection) -> None:
    """SQLite does not wait for the lock that this switch needs, so processes that start together must retry."""
    attempts = 0
    while True:
        try:
            list(connection.execute("PRAGMA journal_mode = WAL"))
            return
        except apsw.BusyError:
            attempts += 1
            if not wait_for_lock(_WAIT_SECONDS, attempts):
                raise
