"""The result and the limits of `sql`. docs/sql.md describes its views."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import isfinite
from typing import Any

from kengraph.model.errors import UsageError
from kengraph.model.hints import argument

VIEWS_VERSION = 1  # increase it only if a view or a column is removed, or changes its meaning
VIEWS = ("nodes", "edges", "calls", "unresolved")
MAX_STATEMENT = 100_000  # characters
MAX_RESULT = 100_000_000  # characters
WHAT_IS_ALLOWED = f"Give one SELECT over the views {', '.join(VIEWS)}."


@dataclass(frozen=True)
class Table:
    columns: tuple[str, ...]
    rows: tuple[tuple[Any, ...], ...]  # each value is text, a number or None
    version: int = VIEWS_VERSION


def check_statement(statement: str) -> None:
    if not statement.strip(" \t\r\n;") or len(statement) > MAX_STATEMENT or "\0" in statement:
        raise UsageError(
            f"The statement is empty, has a NUL or has over {MAX_STATEMENT:,} characters. {WHAT_IS_ALLOWED}"
        )


def too_slow(seconds: int) -> UsageError:
    return UsageError(f"The query took over {seconds} s. Narrow it, or raise {argument('timeout')}.")


def table_of(columns: Iterable[str], rows: Iterable[Sequence[Any]], limit: int) -> Table:
    """A result is whole or refused, since a check in CI must not pass on a part of one."""
    kept, size = list[tuple[Any, ...]](), 0
    for row in rows:
        kept.append(tuple(map(_plain, row)))
        size += sum(len(value) if isinstance(value, str) else 8 for value in kept[-1])
        if 0 < limit < len(kept):
            raise UsageError(f"The query gives over {limit:,} rows. Add a LIMIT to it, or raise {argument('limit')}.")
        if size > MAX_RESULT:
            raise UsageError(f"The result has over {MAX_RESULT:,} characters. Select less, or use `kg export`.")
    return Table(tuple(columns), tuple(kept))


def _plain(value: Any) -> Any:
    """What JSON can hold."""
    if isinstance(value, float):
        return value if isfinite(value) else None
    if isinstance(value, bytes):
        return value.hex()
    if isinstance(value, int):
        return int(value)  # a truth value is a number, as in SQLite
    return None if value is None else str(value)
