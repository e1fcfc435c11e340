"""An open project's state: where its files come from, its index, and the lock that lets threads share them."""

from __future__ import annotations

import os
from collections.abc import Callable
from pathlib import Path
from threading import RLock
from typing import TypeAlias, TypeVar

from kengraph.api import _places
from kengraph.indexing import pipeline
from kengraph.indexing.pipeline import Progress
from kengraph.model.errors import StorageError, UsageError
from kengraph.model.settings import Settings
from kengraph.query.lookup import Found, lookup
from kengraph.sources.source import Source, settings_in
from kengraph.sources.worktree import WorkTree
from kengraph.store.database import DamagedIndexError, Database
from kengraph.store.reader import GraphReader

T = TypeVar("T")
Warn: TypeAlias = Callable[[str], None]
DEFAULT_LIMIT = 40  # lines, which come to about 2,000 tokens


class Session:
    def __init__(self, root: Path, sync: bool, progress: Progress | None, warn: Warn | None) -> None:
        self.root = root
        self.sync = sync
        self.progress = progress
        self.warn = warn or _log
        self._lock = RLock()
        self._opened: Database | None = None

    def source(self) -> Source:
        return WorkTree(self.root)

    def settings(self) -> Settings:
        return settings_in(self.source().own_files())

    @property
    def database(self) -> Database:
        if self._opened is None:
            self._opened = Database(_places.local_folder(self.root) / "index.db")
        return self._opened

    def ask(self, question: Callable[[GraphReader], T], sync: bool = True) -> T:
        """Bring the index up to date, unless told otherwise here or at opening, and answer from one state of it."""

        def run() -> T:
            if (sync and self.sync) or not pipeline.is_built(self.database):
                for warning in pipeline.update(self.source(), self.database, progress=self.progress).warnings:
                    self.warn(warning)
            with self.database.transaction():
                return question(GraphReader(self.database))

        return self.mending(run)

    def mending(self, run: Callable[[], T]) -> T:
        """Run something that uses the database, and once more on a new one if that turns out to be damaged."""
        with self._lock:
            try:
                return run()
            except DamagedIndexError:
                try:
                    self.database.discard()
                except OSError as error:
                    raise StorageError(f"Cannot replace the damaged index: {error}. Delete that file.") from None
                return run()

    def find(self, graph: GraphReader, name: str, prefers_notes: bool = False) -> Found:
        return lookup(graph, name.removeprefix(os.path.join(self.root, "")), prefers_notes)

    def close(self) -> None:
        with self._lock:
            if self._opened is not None:
                self._opened.close()


class Questions:
    """The base of each group of `Project`'s methods."""

    _session: Session


def at_least(lowest: int, **arguments: int) -> None:
    for name, value in arguments.items():
        if value < lowest:
            raise UsageError(f"`{name}` cannot be {value}. Make it {lowest} or more.")


def _log(warning: str) -> None:
    import logging

    logging.getLogger("kengraph").warning("%s", warning)
