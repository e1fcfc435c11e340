"""Open the index, and run transactions on it. Readers see one state throughout, even while another process writes."""

from __future__ import annotations

import time
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from itertools import chain
from pathlib import Path
from typing import Any

import apsw

from kengraph.model.errors import StorageError
from kengraph.store import schema

_WAIT_SECONDS = 30 * 60  # for another process's update, which can be the first one of a huge project
_ROWS_PER_INSERT = 16
_READING_CACHE_KB, _WRITING_CACHE_KB = 2_000, 64_000  # fresh memory costs more than reading a page again


class DamagedIndexError(StorageError):
    pass


class Database:
    def __init__(self, path: Path | None) -> None:
        """With no path, the index lives in memory."""
        self._path = path
        self._connection: apsw.Connection | None = None

    def execute(self, sql: str, values: Any = None) -> Iterator[Any]:
        return self._connected().execute(sql, values)

    def execute_many(self, sql: str, rows: Any) -> None:
        self._connected().executemany(sql, rows)

    def insert_columns(self, into: str, *columns: Iterable[object]) -> None:
        """`into` is the statement up to VALUES. Many rows to a statement take half the time of one each."""
        values, width = list(chain.from_iterable(zip(*columns))), len(columns)  # noqa: B905 - some repeat for ever
        marks = f"({','.join('?' * width)})"
        for rows in (_ROWS_PER_INSERT, 1):
            size = rows * width
            if whole := len(values) // size * size:
                sql = f"{into} VALUES {','.join([marks] * rows)}"
                self.execute_many(sql, [values[start : start + size] for start in range(0, whole, size)])
                del values[:whole]

    def insert(self, sql: str, values: Any) -> int:
        """Returns the new row's key. RETURNING would open a savepoint, which costs more than the insert."""
        self.execute(sql, values)
        return self._connected().last_insert_rowid()

    def value(self, sql: str, values: Any = None) -> Any:
        """The first column of the first row, or None."""
        rows = list(self.execute(sql, values))
        return rows[0][0] if rows else None

    def meta(self, key: str) -> str | None:
        if self.value("PRAGMA user_version") != schema.VERSION:
            return None
        value: str | None = self.value("SELECT value FROM meta WHERE key = ?", (key,))
        return value

    def change_count(self) -> int:
        """Differs from the last time if another connection has committed since."""
        return int(self.value("PRAGMA data_version"))

    def version(self) -> object:
        """Differs from the last time if anybody has written since."""
        return self._connected(), self._connected().total_changes(), self.change_count()

    @contextmanager
    def transaction(self, write: bool = False) -> Iterator[None]:
        try:
            # A writer takes its lock up front. If it read first and another process committed meanwhile,
            # SQLite would refuse the write at once instead of waiting.
            self.execute(f"PRAGMA cache_size = -{_WRITING_CACHE_KB if write else _READING_CACHE_KB}")
            self.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            try:
                yield
                self.execute("COMMIT")
            finally:
                if self._connected().in_transaction:
                    self.execute("ROLLBACK")
        except (apsw.CorruptError, apsw.NotADBError) as error:
            raise DamagedIndexError(f"The index at {self._path} is damaged ({error}). Delete that file.") from None
        except (apsw.FullError, apsw.IOError, apsw.CantOpenError, apsw.ReadOnlyError, apsw.BusyError) as error:
            raise StorageError(
                f"Cannot use the index at {self._path}: {error}. "
                "Check its disk's space and permissions, or set KG_CACHE_DIR to another folder."
            ) from None

    def empty(self) -> None:
        """Inside a write transaction, so that readers keep the old index until the new one is whole."""
        # Virtual tables, which have no page, go first: they cannot be dropped without the tables that they keep.
        for (table,) in list(self.execute("SELECT name FROM sqlite_schema WHERE type = 'table' ORDER BY rootpage")):
            self.execute('DROP TABLE IF EXISTS "{}"'.format(table.replace('"', '""')))
        self.execute(f"{schema.TABLES} PRAGMA user_version = {schema.VERSION};")

    def copy_to(self, path: Path) -> None:
        """Into a new file. Inside a transaction, the copy is of the state that it sees."""
        with closing(apsw.Connection(str(path))) as copy:
            list(copy.execute("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF"))  # nobody reads it until whole
            with copy.backup("main", self._connected(), "main") as backup:
                backup.step()

    def discard(self) -> None:
        self.close()
        for suffix in ("", "-wal", "-shm") if self._path else ():
            Path(f"{self._path}{suffix}").unlink(missing_ok=True)

    def close(self) -> None:
        if self._connection is not None:
            self._connection.close(True)
            self._connection = None

    def _connected(self) -> apsw.Connection:
        if self._connection is None:
            connection = apsw.Connection(str(self._path or ":memory:"))
            connection.set_busy_handler(_wait_a_moment)
            _use_write_ahead_log(connection)
            connection.execute("PRAGMA synchronous = NORMAL; PRAGMA trusted_schema = OFF")
            list(connection.execute("PRAGMA threads = 2"))  # for sorting, when indexes are built
            self._connection = connection
        return self._connection


def _wait_a_moment(attempts: int) -> bool:
    """Sleeping in Python, not in SQLite, lets Ctrl-C through."""
    time.sleep(0.01)
    return attempts < _WAIT_SECONDS * 100


def _use_write_ahead_log(connection: apsw.Connection) -> None:
    """SQLite does not wait for the lock that this switch needs, so processes that start together must retry."""
    attempts = 0
    while True:
        try:
            list(connection.execute("PRAGMA journal_mode = WAL"))
            return
        except apsw.BusyError:
            attempts += 1
            if not _wait_a_moment(attempts):
                raise
