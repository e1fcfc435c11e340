"""Keep an index current in a process that stays: look only at the files that a watcher names, with a worker kept warm.

The watcher is never trusted alone. Whenever it may have missed something, and now and then anyway, all is looked at.
"""

from __future__ import annotations

import os
import time
from collections.abc import Callable
from pathlib import Path

from kengraph.indexing import pipeline
from kengraph.indexing.progress import Done, Progress
from kengraph.model import paths
from kengraph.model.settings import SETTINGS_PATH, Settings
from kengraph.sources.exclusion import NEVER_READ
from kengraph.sources.source import RULES_FOLDER, Listing
from kengraph.sources.watcher import Watcher
from kengraph.sources.worktree import WorkTree
from kengraph.store.database import Database
from kengraph.workers.pool import IdleWorkers

FULL_LOOK_SECONDS = 30.0
_MAX_STRANGERS = 1_000
_SHAPE_THE_LISTING = (".git/index", ".git/info/exclude", ".gitignore")


class LiveIndex:
    def __init__(self, root: Path, watcher: Watcher | None) -> None:
        self._tree = _RememberedTree(root)
        self._watcher = watcher
        self._workers = IdleWorkers(keeps_one=True)
        self._index_version: object = None  # as our last update left it
        self._looked_at = 0.0
        self._unreported: set[str] = set()

    def is_due(self) -> bool:
        """Whether to update without being asked."""
        return (self._watcher is not None and self._watcher.has_news()) or self._is_time_to_look()

    def update(self, database: Database, progress: Progress | None) -> Done:
        touched = self._watcher.catch_up() if self._watcher else None
        if touched is None or self._is_time_to_look():
            self._looked_at = time.monotonic()
            self._tree.forget()
        elif not self._tree.note(touched) and database.version() == self._index_version:
            return Done()
        self._index_version = None
        done = pipeline.update(self._tree, database, progress=progress, workers=self._workers)
        self._index_version = database.version()
        self._unreported |= self._tree.take_changes()
        if self._watcher:
            self._watcher.cover(self._tree.folders)
        return done

    def take_changes(self) -> list[str]:
        """The files that have come, gone or been written since the last call."""
        changed, self._unreported = self._unreported, set()
        return sorted(changed)

    def close(self) -> None:
        self._workers.close()
        if self._watcher:
            self._watcher.close()

    def _is_time_to_look(self) -> bool:
        return time.monotonic() - self._looked_at > (FULL_LOOK_SECONDS if self._watcher else FULL_LOOK_SECONDS / 10)


class _RememberedTree(WorkTree):
    """Its listing is the last one, with new stamps for the files that were touched."""

    def __init__(self, root: Path) -> None:
        super().__init__(root)
        self._last: Listing | None = None
        self.folders: set[str] = set()
        self._holds = False
        self._touched: set[str] = set()
        self._changes: set[str] = set()
        self._recent: dict[str, int | None] = {}  # when each file that is too new for a stamp was written
        self._strangers: set[str] = set()  # files that a full look has passed over, such as a log that git ignores

    def forget(self) -> None:
        self._holds = False

    def note(self, touched: set[str]) -> bool:
        """Returns whether any of them can matter."""
        for path in touched:
            exists = os.path.lexists(self.place(path))
            if (
                self._last is None
                or path.endswith(_SHAPE_THE_LISTING)
                or path.startswith((SETTINGS_PATH, RULES_FOLDER))
            ):
                self._strangers.clear()
                self.forget()
            elif path in self._last.stamps:
                self._touched.add(path)
                self._holds &= os.path.isfile(self.place(path))
            elif (exists or path in self.folders) and not self._is_never_listed(path):
                is_file = os.path.isfile(self.place(path))
                self._holds &= is_file and path in self._strangers
                self._strangers.update([path] * (is_file and len(self._strangers) < _MAX_STRANGERS))
        return bool(self._touched) or not self._holds

    def take_changes(self) -> set[str]:
        changes, self._changes = self._changes, set()
        return changes

    def listing(self, settings: Settings, wanted: Callable[[str], object]) -> Listing:
        last, touched, self._touched = self._last, self._touched, set()
        # An update asks again only after waiting for another process, and by then anything may have changed.
        holds, self._holds = self._holds and bool(touched), True
        if last is not None and holds:
            doubtful = touched.union(path for path, stamp in last.stamps.items() if stamp is None)
            self._last = last._replace(stamps=last.stamps | self.stamps(doubtful, wanted))
        else:
            self._last = super().listing(settings, wanted)
            self.folders = paths.folders_of(self._last.stamps)
            self._strangers = {
                p for p in self._strangers if p not in self._last.stamps and os.path.lexists(self.place(p))
            }
        if last is not None:
            old, new = last.stamps, self._last.stamps
            self._changes |= touched | (old.keys() ^ new.keys())
            self._changes.update(() if holds else (p for p, stamp in old.items() if stamp and new.get(p) != stamp))
            self._changes.update(path for path, time in self._recent.items() if self._written_at(path) != time)
        self._recent = {path: self._written_at(path) for path, stamp in self._last.stamps.items() if stamp is None}
        return self._last

    def _written_at(self, path: str) -> int | None:
        try:
            return os.lstat(self.place(path)).st_mtime_ns
        except OSError:
            return None

    def _is_never_listed(self, path: str) -> bool:
        in_unread_folder = not path.startswith(".kg/") and not NEVER_READ.isdisjoint(path.split("/"))
        left_out = self._last.left_out if self._last else ()
        is_left_out = any(path.startswith(folder + "/") for folder in left_out)
        return (in_unread_folder and path != ".kg") or (is_left_out and paths.parent(path) not in self.folders)
