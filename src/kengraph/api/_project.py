"""A project, and every question that can be asked of it."""

from __future__ import annotations

import os
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from threading import RLock
from typing import Any, Self, TypeVar

from kengraph.api import _config, _places
from kengraph.indexing import pipeline
from kengraph.model.errors import StorageError, UsageError
from kengraph.model.results import Calls, Configuration, Details, IndexReport, Stats, Status, Subgraph
from kengraph.model.settings import MEANINGS
from kengraph.query import calls, details, overview, routes
from kengraph.query.lookup import Found, lookup
from kengraph.sources.worktree import WorkTree
from kengraph.store.database import DamagedIndexError, Database
from kengraph.store.reader import GraphReader

T = TypeVar("T")
DEFAULT_LIMIT = 40  # lines, which come to about 2,000 tokens


class Project:
    """One folder's graph. Each question first brings the index up to date. Safe to share between threads.

    Get one from `Project.open` or `Project.create`. A `limit` of 0 means no limit.
    """

    def __init__(self, root: Path, sync: bool, progress: Callable[[str, int, int], None] | None) -> None:
        self._root = root
        self._sync = sync
        self._progress = progress
        self._lock = RLock()
        self._opened: Database | None = None

    @classmethod
    def open(
        cls,
        path: str | os.PathLike[str] = ".",
        *,
        sync: bool = True,
        progress: Callable[[str, int, int], None] | None = None,
    ) -> Self:
        """The project around `path`: the nearest folder upwards that has `.kg/` or `.git`.

        With `sync=False`, questions are answered from the index as it stands. `progress` is called during an update
        with the name of the stage, the files done and their total.
        """
        return cls(_places.find_root(_places.existing_folder(path)), sync, progress)

    @classmethod
    def create(cls, path: str | os.PathLike[str], *, progress: Callable[[str, int, int], None] | None = None) -> Self:
        """Make `path` the root of a project, if it is not one already, and open it."""
        root = _places.existing_folder(path)
        with suppress(OSError):  # a read-only folder can still be indexed, into the user's cache
            (root / ".kg").mkdir(exist_ok=True)
        return cls(root, True, progress)

    @property
    def root(self) -> Path:
        return self._root

    def index(self, *, rebuild: bool = False, jobs: int | None = None) -> IndexReport:
        """Bring the index up to date, with at most `jobs` worker processes."""
        _require(jobs is None or jobs > 0, "jobs", jobs, "1 or more")
        started = time.perf_counter()

        def run() -> IndexReport:
            counts = pipeline.update(WorkTree(self._root), self._database, rebuild, jobs, self._progress)
            with self._database.transaction():
                graph = GraphReader(self._database)
                files, skipped, totals = len(graph.paths()), overview.skipped_files(graph), graph.totals()
            return IndexReport(files, *counts, skipped, *totals, round(time.perf_counter() - started, 3))

        return self._mending(run)

    def status(self) -> Status:
        """What is indexed, what is not, and how many calls are resolved."""
        return self._ask(lambda graph: overview.status(graph, str(self._root)))

    def stats(self) -> Stats:
        """Counts of nodes and edges by kind."""
        return self._ask(overview.stats)

    def show(self, name: str, *, limit: int = DEFAULT_LIMIT) -> Details:
        """A node with its source and its neighbours."""
        _require(limit >= 0, "limit", limit, "0 or more")
        return self._ask(lambda graph: details.details(graph, self._find(graph, name), limit))

    def callers(self, name: str, *, depth: int = 1, limit: int = DEFAULT_LIMIT) -> Calls:
        """The calls that reach a definition, directly or through a base, and its other uses."""
        _require_walk(depth, limit)
        return self._ask(lambda graph: calls.callers(graph, self._find(graph, name), depth, limit))

    def callees(self, name: str, *, depth: int = 1, limit: int = DEFAULT_LIMIT) -> Calls:
        """The calls that a definition makes."""
        _require_walk(depth, limit)
        return self._ask(lambda graph: calls.callees(graph, self._find(graph, name), depth, limit))

    def path(self, start: str, goal: str) -> Subgraph:
        """The shortest chain of calls from one node to another; failing that, of any edges. Empty if there is none."""
        return self._ask(lambda graph: routes.route(graph, self._find(graph, start).key, self._find(graph, goal).key))

    def export(self) -> Subgraph:
        """Every node and edge, sorted."""
        return self._ask(overview.everything)

    def config(self, key: str | None = None) -> Configuration:
        """The settings in force: all, or one."""
        return _config.configuration(self._root, key)

    def set_config(self, key: str, value: Any) -> Configuration:
        """Write a setting to `.kg/config.toml`. None restores its default."""
        _config.change(self._root, key, value)
        return self.config(key if key in MEANINGS else None)

    def close(self) -> None:
        with self._lock:
            if self._opened is not None:
                self._opened.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    @property
    def _database(self) -> Database:
        if self._opened is None:
            self._opened = Database(_places.local_folder(self._root) / "index.db")
        return self._opened

    def _ask(self, question: Callable[[GraphReader], T]) -> T:
        def run() -> T:
            if self._sync or not pipeline.is_built(self._database):
                pipeline.update(WorkTree(self._root), self._database, progress=self._progress)
            with self._database.transaction():
                return question(GraphReader(self._database))

        return self._mending(run)

    def _mending(self, run: Callable[[], T]) -> T:
        with self._lock:
            try:
                return run()
            except DamagedIndexError:
                try:
                    self._database.discard()
                except OSError as error:
                    raise StorageError(f"Cannot replace the damaged index: {error}. Delete that file.") from None
                return run()

    def _find(self, graph: GraphReader, name: str) -> Found:
        return lookup(graph, name.removeprefix(os.path.join(self._root, "")))


def _require_walk(depth: int, limit: int) -> None:
    _require(depth > 0, "depth", depth, "1 or more")
    _require(limit >= 0, "limit", limit, "0 or more")


def _require(holds: bool, name: str, value: object, wanted: str) -> None:
    if not holds:
        raise UsageError(f"`{name}` cannot be {value}. Make it {wanted}.")
