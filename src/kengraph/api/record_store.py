"""The back end of `--store`: a folder's graph.json with no project or index, behind the same methods as `Project`."""

from __future__ import annotations

import os
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn

from kengraph.api._questions.entities import RecordCommands, check_query
from kengraph.model.arguments import checked, one_of
from kengraph.model.errors import UsageError
from kengraph.model.options import DEFAULT_LIMIT
from kengraph.model.record_results import NodeList, QueryResult
from kengraph.model.records import DEFAULT_DEPTH, DEFAULT_MAX_NODES, ENTITY_TYPES
from kengraph.model.results import Stats
from kengraph.records import views
from kengraph.records.collection import Records
from kengraph.records.file import FILE_NAME, RecordFile
from kengraph.records.finding import Finder
from kengraph.session.recorder import Recorder


@checked
class RecordStore(RecordCommands):
    """A store contains only records, so the `recorded` argument makes no difference."""

    def __init__(self, folder: Path, warn: Callable[[str], None]) -> None:
        self._file = RecordFile.in_folder(folder)
        self._warn = warn

    def list(
        self, type: str | None = None, *, project: str | None = None, recorded: bool = False, limit: int = DEFAULT_LIMIT
    ) -> NodeList:
        if type is not None:
            one_of(ENTITY_TYPES, "entity type", type)
        records = self._load()
        ids = Finder(records).listed(type, project)
        nodes = tuple(views.as_node(records, id_, FILE_NAME) for id_ in ids[: limit or None])
        return NodeList(nodes, len(ids), len(nodes) < len(ids))

    def query(
        self, text: str, *, depth: int = DEFAULT_DEPTH, max_nodes: int = DEFAULT_MAX_NODES, recorded: bool = False
    ) -> QueryResult:
        check_query(text)
        records = self._load()
        finder = Finder(records)
        matches = [text] if text in records.entities else finder.matching(text)
        ids, links, truncated = finder.related(matches, depth, max_nodes)
        nodes = tuple(views.as_node(records, id_, FILE_NAME) for id_ in ids)
        edges = tuple(views.as_edge(records, link, FILE_NAME) for link in links)
        return QueryResult(nodes, edges, min(len(matches), len(ids)), truncated)

    def stats(self, *, recorded: bool = False) -> Stats:
        return Finder(self._load()).stats()

    def confirm(self, name: str, *, no_relink: bool = False) -> NoReturn:
        raise UsageError("A store has no code to compare its records with. Run `kg confirm` in the project.")

    def relink(self, old: str, new: str, *, record: str | None = None) -> NoReturn:
        raise UsageError("A store has no code to link its records to. Run `kg relink` in the project.")

    def _load(self) -> Records:
        if not os.path.lexists(self._file.path.parent):
            self._warn(f"{self._file.path.parent} does not exist, so it holds no records.")
        return self._file.load()

    def _recorder(self) -> Recorder:
        return Recorder(self._file, FILE_NAME, None, self._warn)
