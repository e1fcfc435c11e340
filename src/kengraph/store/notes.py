"""Read the notes and their links in bulk."""

from __future__ import annotations

import json
from collections.abc import Iterator
from typing import NamedTuple

from kengraph.model.graph import BLOCK_KINDS, LINK_KINDS
from kengraph.store.database import LISTED, Database, listed
from kengraph.store.files import Files
from kengraph.store.schema import EDGE_CODES, NO_FILE

_IS_LINK = f"e.kind IN {tuple(EDGE_CODES[kind] for kind in LINK_KINDS)}"
_DOCUMENTS = "FROM files f JOIN nodes n ON n.file = f.key AND local_id = '' WHERE vault NOT NULL AND kind = 'document'"


class Document(NamedTuple):
    key: int
    path: str
    name: str
    title: str
    aliases: list[str]
    form: str
    dialect: str


class LinkColumns(NamedTuple):
    files: list[int]
    sources: list[int]
    targets: list[int]
    kinds: list[int]
    labels: list[str]


class StoredProblem(NamedTuple):
    path: str
    line: int
    column: int
    problem: str
    written: str
    detail: str


class NoteReader:
    def __init__(self, database: Database) -> None:
        self._db = database

    def documents(self) -> list[Document]:
        """List the notes, sorted by path."""
        columns = "n.key, path, name, attrs ->> 'title', attrs ->> 'aliases', language, attrs ->> 'dialect'"
        return [
            Document(key, path, name, title or name, json.loads(aliases) if aliases else [], form, dialect)
            for key, path, name, title, aliases, form, dialect in self._db.execute(
                f"SELECT {columns} {_DOCUMENTS} ORDER BY path"
            )
        ]

    def text(self, path: str) -> str:
        return Files(self._db).text(path) or ""

    def document_labels(self) -> Iterator[tuple[int, int, str, str, int, str]]:
        """Yield each note's file key, node key, path and title, whether it is a daily note, and its icon."""
        columns = (
            "coalesce(attrs ->> 'title', name), coalesce(attrs ->> 'is_daily_note', 0), coalesce(attrs ->> 'icon', '')"
        )
        return self._db.execute(f"SELECT f.key, n.key, path, {columns} {_DOCUMENTS} ORDER BY path")

    def parts(self, keys: list[int]) -> Iterator[tuple[int, int, str, str, str]]:
        """Yield the file, key, local id, kind and label of each heading, block or tag among the nodes."""
        kinds = ("heading", "tag", *sorted(BLOCK_KINDS))
        return self._db.execute(
            f"""SELECT nullif(file, {NO_FILE}), key, local_id, kind, coalesce(attrs ->> 'text', name) FROM nodes
                WHERE key IN {LISTED} AND kind IN {kinds}""",
            (listed(keys),),
        )

    def links(self) -> LinkColumns:
        """Return all links in source order. Reading each column as one JSON array is much faster than reading rows."""
        columns = ", ".join(
            f"json_group_array({c})" for c in ("file", "source", "target", "kind", "coalesce(label, '')")
        )
        notes = "files f INDEXED BY sqlite_autoindex_files_1 CROSS JOIN edges e ON e.file = f.key"  # by path
        (row,) = self._db.execute(f"SELECT {columns} FROM {notes} WHERE vault NOT NULL AND {_IS_LINK}")
        return LinkColumns(*map(json.loads, row))

    def parts_of(self, path: str) -> list[int]:
        sql = "SELECT n.key FROM files f JOIN nodes n ON n.file = f.key WHERE path = ?"
        return [key for (key,) in self._db.execute(sql, (path,))]

    def problems(self, path: str | None = None) -> list[StoredProblem]:
        """List the link problems of one note, or of all notes."""
        sql = f"""SELECT path, line, col, problem, written, detail FROM link_problems JOIN files ON key = file
                  {"WHERE path = ?1" if path else ""} ORDER BY path, line, col"""
        return [StoredProblem(*row) for row in self._db.execute(sql, (path,) if path else ())]

    def is_superseded(self, decision: int) -> bool:
        """Whether another decision says that it supersedes this one, whatever this one's own status is."""
        is_superseding = f"kind = {EDGE_CODES['relates_to']} AND label = 'supersedes'"
        return bool(self._db.value(f"SELECT 1 FROM edges WHERE target = ? AND {is_superseding} LIMIT 1", (decision,)))

    def link_count(self) -> int:
        """Count the links in notes, except tags."""
        is_in_note = "file IN (SELECT key FROM files WHERE vault NOT NULL)"
        sql = f"SELECT count(*) FROM edges e WHERE {is_in_note} AND {_IS_LINK} AND kind != {EDGE_CODES['tag']}"
        return int(self._db.value(sql))
