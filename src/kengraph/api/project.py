"""The `Project` class. Its methods are grouped by topic in its base classes."""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Self

from kengraph.api._questions.changes import ChangeQuestions
from kengraph.api._questions.code import CodeQuestions
from kengraph.api._questions.entities import EntityQuestions
from kengraph.api._questions.history import HistoryQuestions
from kengraph.api._questions.notes import NoteQuestions
from kengraph.api._questions.overview import OverviewQuestions
from kengraph.api._questions.pictures import PictureQuestions
from kengraph.api._questions.publishing import PublishingCommands
from kengraph.api._questions.search import SearchQuestions
from kengraph.api._questions.setup import SetupCommands
from kengraph.api._questions.sql import SqlQuestions
from kengraph.api._questions.unused import UnusedQuestions
from kengraph.model.arguments import at_least, checked
from kengraph.model.settings import MEANINGS
from kengraph.session import roots
from kengraph.session.session import Session
from kengraph.store.local import mark_as_root
from kengraph.store.reader import GraphReader

if TYPE_CHECKING:
    from kengraph.model.graph import Subgraph
    from kengraph.model.index_report import IndexReport
    from kengraph.model.results import Configuration, Status


@checked
class Project(
    CodeQuestions,
    UnusedQuestions,
    NoteQuestions,
    SearchQuestions,
    EntityQuestions,
    HistoryQuestions,
    ChangeQuestions,
    OverviewQuestions,
    PictureQuestions,
    PublishingCommands,
    SetupCommands,
    SqlQuestions,
):
    """One folder's graph. Each query first brings the index up to date. Safe to share between threads.

    Get one from `Project.open` or `Project.create`. A `limit` of 0 means no limit. With `shared`, the URL of a
    PostgreSQL database, a query also answers from the repositories that are published there.
    """

    @classmethod
    def open(
        cls,
        path: str | os.PathLike[str] = ".",
        *,
        sync: bool = True,
        progress: Callable[[str, int, int], None] | None = None,
        warn: Callable[[str], None] | None = None,
        hide_excluded: bool = False,
    ) -> Self:
        """Open the project that contains `path`: the nearest folder upwards that has `.kg/` or `.git`.

        With `sync=False`, queries use the index without updating it. `progress` is called during an update with the
        name of the stage, the files done and their total. `warn` is called with each warning, which otherwise goes to
        the logger `kengraph`. With `hide_excluded`, files that the setting `exclude` leaves out now are left out of
        past revisions too.
        """
        session = Session(roots.find_root(roots.existing_folder(path)), sync, progress, warn)
        session.hides_excluded = hide_excluded
        return cls(session)

    @classmethod
    def create(
        cls,
        path: str | os.PathLike[str],
        *,
        progress: Callable[[str, int, int], None] | None = None,
        warn: Callable[[str], None] | None = None,
    ) -> Self:
        """Make `path` the root of a project, if it is not one already, and open it."""
        root = roots.existing_folder(path)
        mark_as_root(root)
        return cls(Session(root, True, progress, warn))

    def index(self, *, rebuild: bool = False, jobs: int | None = None) -> IndexReport:
        """Bring the index up to date, with at most `jobs` worker processes."""
        from kengraph.model.index_report import IndexReport, SkippedFile

        if jobs is not None:
            at_least(1, jobs=jobs)
        session, started = self._session, time.perf_counter()

        def run() -> IndexReport:
            done = session.update(rebuild, jobs)
            with session.database.transaction():
                graph = GraphReader(session.database)
                nodes, edges = graph.summary.totals()
                return IndexReport(
                    files=len(graph.paths()),
                    extracted=done.extracted,
                    relinked=done.relinked,
                    removed=done.removed,
                    skipped=tuple(SkippedFile(*skipped) for skipped in graph.summary.skipped()),
                    warnings=tuple(graph.summary.warnings()),
                    nodes=nodes,
                    edges=edges,
                    seconds=round(time.perf_counter() - started, 3),
                    newly_skipped=tuple(SkippedFile(*skipped) for skipped in done.newly_skipped),
                )

        return session.retry_if_corrupt(run)

    @contextmanager
    def watch(self, on_change: Callable[[Sequence[str]], object] | None = None, *, wait: bool = True) -> Iterator[None]:
        """Inside the block, update the index as files are saved, so that a query need not check every file.

        After each update, on another thread, `notes.event_bus` gets an event for each changed file and `on_change` gets
        their paths. With `wait=False`, the block starts before the first update is over.
        """
        from kengraph.model.events import FileContentChangedEvent
        from kengraph.session.watching import WatchThread

        def announce(paths: Sequence[str]) -> None:
            for path in paths:
                event_bus.publish(FileContentChangedEvent(path))
            if on_change:
                on_change(paths)

        self._session.require_present()
        event_bus = self.notes.event_bus
        watching = WatchThread(self._session, announce)
        watching.start()
        if wait:
            watching.has_started.wait()
        try:
            yield
        finally:
            watching.stop()

    def status(self) -> Status:
        """Report what is indexed, what is not, and how many calls are resolved."""
        from kengraph.model.results import Repository
        from kengraph.query import whole_graph

        session = self._session
        status, files = session.ask(lambda graph: (whole_graph.status(graph, str(self.root)), graph.file_sums()))
        members = tuple(Repository(path, *head) for path, head in session.heads().items() if path)
        return replace(status, repositories=members, ignored_repositories=session.ignored_repositories(files))

    def export(self, *, mentions: bool = False) -> Subgraph:
        """Return every node and edge, sorted. With `mentions`, include the unlinked mentions of notes."""
        from kengraph.query import whole_graph

        return self._session.ask(lambda graph: whole_graph.everything(graph, mentions))

    def config(self, key: str | None = None) -> Configuration:
        """Return the current settings, or only the one named `key`."""
        from kengraph.session import config

        return config.configuration(self._session.settings(), key)

    def set_config(self, key: str, value: Any) -> Configuration:
        """Write a setting to `.kg/config.toml`. None restores its default.

        Setting `search.model` also records the user's consent to that model, without which the setting is ignored.
        """
        from kengraph.session import config

        self._session.require_present()
        config.change(self.root, key, value)
        if key == "search.model" and value is not None:
            self._session.model_consent.give(value)
        return self.config(key if key in MEANINGS else None)
