"""A project. Its questions are grouped by topic in its base classes."""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from kengraph.api import _places
from kengraph.api._change_questions import ChangeQuestions
from kengraph.api._code_questions import CodeQuestions
from kengraph.api._entity_questions import EntityQuestions
from kengraph.api._history_questions import HistoryQuestions
from kengraph.api._note_questions import NoteQuestions
from kengraph.api._picture_questions import PictureQuestions
from kengraph.api._search_questions import SearchQuestions
from kengraph.api._session import Session
from kengraph.api._setup_commands import SetupCommands
from kengraph.model.arguments import at_least, checked
from kengraph.model.settings import MEANINGS
from kengraph.store.local import mark_as_root
from kengraph.store.reader import GraphReader

if TYPE_CHECKING:
    from kengraph.model.graph import Subgraph
    from kengraph.model.index_report import IndexReport
    from kengraph.model.results import Configuration, Status


@checked
class Project(
    CodeQuestions,
    NoteQuestions,
    SearchQuestions,
    EntityQuestions,
    HistoryQuestions,
    ChangeQuestions,
    PictureQuestions,
    SetupCommands,
):
    """One folder's graph. Each question first brings the index up to date. Safe to share between threads.

    Get one from `Project.open` or `Project.create`. A `limit` of 0 means no limit.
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
        """The project around `path`: the nearest folder upwards that has `.kg/` or `.git`.

        With `sync=False`, questions are answered from the index as it stands. `progress` is called during an update
        with the name of the stage, the files done and their total. `warn` is called with each warning, which
        otherwise goes to the logger `kengraph`. With `hide_excluded`, what the setting `exclude` leaves out today is
        left out of the past too.
        """
        session = Session(_places.find_root(_places.existing_folder(path)), sync, progress, warn)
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
        root = _places.existing_folder(path)
        mark_as_root(root)
        return cls(Session(root, True, progress, warn))

    @property
    def root(self) -> Path:
        return self._own_session.root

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
                )

        return session.mending(run)

    @contextmanager
    def watch(self, on_change: Callable[[Sequence[str]], object] | None = None, *, wait: bool = True) -> Iterator[None]:
        """Inside the block, the index is updated as files are saved, and a question need not look at them all.

        After each update, on another thread, `notes.event_bus` gets an event for each file and `on_change` their
        paths. With `wait=False`, the block starts before the first update is over.
        """
        from kengraph.api._watching import Watching
        from kengraph.model.events import FileContentChangedEvent

        def announce(paths: Sequence[str]) -> None:
            for path in paths:
                event_bus.publish(FileContentChangedEvent(path))
            if on_change:
                on_change(paths)

        self._session.require_present()
        event_bus = self.notes.event_bus
        watching = Watching(self._session, announce)
        watching.start()
        if wait:
            watching.has_started.wait()
        try:
            yield
        finally:
            watching.stop()

    def status(self) -> Status:
        """What is indexed, what is not, and how many calls are resolved."""
        from kengraph.query import overview

        return self._session.ask(lambda graph: overview.status(graph, str(self.root)))

    def export(self, *, mentions: bool = False) -> Subgraph:
        """Every node and edge, sorted; on request, with notes' unlinked mentions."""
        from kengraph.query import overview

        return self._session.ask(lambda graph: overview.everything(graph, mentions))

    def config(self, key: str | None = None) -> Configuration:
        """The settings in force: all, or one."""
        from kengraph.api import _config

        return _config.configuration(self._session.settings(), key)

    def set_config(self, key: str, value: Any) -> Configuration:
        """Write a setting to `.kg/config.toml`. None restores its default.

        Setting `search.model` is also the user's choice of that model, without which the setting is not followed.
        """
        from kengraph.api import _config

        self._session.require_present()
        _config.change(self.root, key, value)
        if key == "search.model" and value is not None:
            self._consent.give(value)
        return self.config(key if key in MEANINGS else None)

    def close(self) -> None:
        """Any later question raises `UsageError`. Closing twice does no harm."""
        self._is_closed = True
        self._own_session.close()

    def __repr__(self) -> str:
        return f"<Project {self.root}: {self._own_session.description}>"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
