"""An open project's state: where its files come from, its index, and the lock that lets threads share them."""

from __future__ import annotations

import os
from collections.abc import Callable, Collection, Mapping
from contextlib import closing, suppress
from functools import cached_property, partial
from pathlib import Path
from threading import RLock
from typing import TYPE_CHECKING, TypeVar

from kengraph.history import identity, position
from kengraph.indexing import pipeline
from kengraph.indexing.progress import Done, Progress
from kengraph.model import paths
from kengraph.model.errors import (
    CorruptIndexError,
    RevisionError,
    RuleError,
    SettingsError,
    StorageError,
    UsageError,
    Warn,
)
from kengraph.model.settings import Settings
from kengraph.sources.head import Heads, read_head, read_heads
from kengraph.sources.source import Source, settings_in
from kengraph.sources.worktree import WorkTree
from kengraph.store.database import Database
from kengraph.store.files import Files
from kengraph.store.local import INDEX_FILE, has_custom_cache, local_folder, seal_of, user_folder
from kengraph.store.reader import GraphReader

if TYPE_CHECKING:
    from kengraph.history.past import Past
    from kengraph.history.revisions import Revisions
    from kengraph.indexing.live import LiveIndex
    from kengraph.query.folders import Folders
    from kengraph.query.lookup import Found
    from kengraph.search.engine import Engine
    from kengraph.search.models.consent import Consent
    from kengraph.sources.past import Skipped

T = TypeVar("T")


class Session:
    revision: str | None = None  # for a past session: a name that always resolves to its state
    past_heads: Heads | None = None  # for a past session: its commits, or those that the snapshot was taken on
    description = "the work tree"
    live: LiveIndex | None = None  # while the files are watched
    hides_excluded = False  # whether past revisions also leave out what the current settings exclude

    def __init__(self, root: Path, sync: bool, progress: Progress | None, warn: Warn | None) -> None:
        self.root = root
        self.sync = sync
        self.progress = progress
        self.warn = warn or _log
        self._lock = RLock()
        self._opened: Database | None = None
        self._folders: tuple[object, Folders] | None = None  # with the version of the graph that they sum up

    def source(self) -> Source:
        return WorkTree(self.root)

    def settings(self) -> Settings:
        return settings_in(self.source().own_files())

    @property
    def present(self) -> Session:
        return self

    @property
    def local(self) -> Path:
        return local_folder(self.root)

    @property
    def database(self) -> Database:
        if self._opened is None:
            self._opened = Database((local := self.local) / INDEX_FILE, partial(seal_of, local))
        return self._opened

    @property
    def model_consent(self) -> Consent:
        from kengraph.search.models.consent import Consent

        return Consent(user_folder(), self.root)

    @cached_property
    def search_engine(self) -> Engine:
        from kengraph.search.engine import Engine

        return Engine(self.model_consent, self.warn, self.progress)

    def folders(self, graph: GraphReader) -> Folders:
        from kengraph.query.folders import Folders

        if self._folders is None or self._folders[0] != graph.version():
            self._folders = graph.version(), Folders(graph)
        return self._folders[1]

    def heads(self) -> Heads:
        """Return the branch and commit of each repository. Call it once the index is up to date."""
        if self.past_heads is not None:
            return self.past_heads
        with self._lock, self.database.transaction():
            return read_heads(self.root, GraphReader(self.database).summary.repositories())

    def ignored_repositories(self, files: Collection[str]) -> tuple[str, ...]:
        """Find the repositories in the project that git ignores. A past revision knows of none."""
        return () if self.revision else tuple(WorkTree(self.root).ignored_repositories(self.settings(), files))

    def ask(self, question: Callable[[GraphReader], T], sync: bool = True) -> T:
        """Bring the index up to date, unless told otherwise here or at opening, and answer from one state of it."""

        def run() -> T:
            if (sync and self.sync) or not pipeline.is_built(self.database):
                for warning in self._refresh().warnings:
                    self.warn(warning)
            with self.database.transaction():
                graph = GraphReader(self.database)
                if problem := graph.records.problem():
                    self.warn(f"{problem} Until then, answers leave out the records.")
                return question(graph)

        return self.retry_if_corrupt(run)

    def update(self, rebuild: bool = False, jobs: int | None = None) -> Done:
        """Bring the index up to date, and take a snapshot if HEAD or the branch has changed.

        Call it in `retry_if_corrupt`.
        """
        self.require_present()
        local = self.local  # first, or a project that has moved would look empty
        if not has_custom_cache() and identity.needs_migration(self.root):
            self._update_snapshot_location()
        if (live := self.live) and not rebuild and jobs is None:
            done = live.update(self.database, self.progress, self._siblings)
        else:
            done = pipeline.update(self.source(), self.database, rebuild, jobs, self.progress, siblings=self._siblings)
        heads = self.heads()
        if position.has_moved(local, heads):
            from kengraph.history.snapshots import take_automatic

            take_automatic(self.root, local, self.database, heads, self.warn)
        return done

    def at(self, revision: str) -> Session:
        """The project as of a snapshot or a git revision. Call it outside `ask`, and close the result."""
        return self._open(self._revisions().resolve(revision), {})

    def base(self, revision: str | None) -> Session:
        """A state to compare this one with. By default the merge base with the default branch, or the last snapshot."""
        from kengraph.sources.past import Skipped

        revisions = self._revisions()
        past = revisions.default_base(self.past_heads) if revision is None else revisions.resolve(revision)
        skipped = self.ask(lambda _: Files(self.database).skipped())
        return self._open(past, {path: Skipped(reason, blob) for path, reason, blob in skipped})

    def commit(self) -> str:
        """Return the id of HEAD or, for a past session, of its commit."""
        head = read_head(self.root) if self.past_heads is None else self.past_heads.get("")
        if head is None or head.commit is None or self.revision not in (None, head.commit):
            raise RevisionError(
                f"This needs a commit of one git repository, and {self.description} of {self.root} is none. "
                "Commit the files first. In a folder of repositories, run it in each of them."
            )
        return head.commit

    def committed(self, commit: str) -> Session:
        """Like `at`, without the files that git stores through a filter: the commit may hold them only encrypted."""
        from kengraph.sources.commit import GitSource
        from kengraph.sources.filters import FILTERED
        from kengraph.sources.past import Skipped

        past = self._revisions().resolve(commit)
        if not isinstance(past.source, GitSource) or past.source.is_empty():
            past.source.close()
            raise RevisionError(f"Commit {commit[:8]} has no file below {self.root}. Commit the files first.")
        return self._open(past, dict.fromkeys(past.source.checked_out(), Skipped(FILTERED)))

    def require_present(self) -> None:
        """Raise UsageError if this is a past revision. Everything that writes calls this first."""

    def past_cache_size(self) -> int | str:
        return self._settings_or_defaults().past_cache_size

    def retry_if_corrupt(self, run: Callable[[], T]) -> T:
        """Run something that uses the database. If the database turns out to be corrupt, retry once on a new one."""
        with self._lock:
            try:
                return run()
            except CorruptIndexError:
                try:
                    self.database.discard_corrupt()
                except OSError as error:
                    raise StorageError(f"Cannot replace the corrupt index: {error}. Delete that file.") from None
                return run()

    def find(self, graph: GraphReader, name: str, prefers_notes: bool = False) -> Found:
        from kengraph.query.lookup import lookup

        return lookup(graph, self.without_root(name), prefers_notes)

    def without_root(self, name: str) -> str:
        """Remove the project's root, which the command line puts before a path."""
        return name.removeprefix(os.path.join(self.root, ""))

    def relative_path(self, path: str) -> str:
        """Spell a user's path, which is absolute or from the root, as the index does. It may lie outside the root."""
        with suppress(ValueError):  # it is on another drive
            path = os.path.relpath(path, self.root) if os.path.isabs(path) else path
        return paths.within("", path.replace(os.sep, "/"))

    def close(self) -> None:
        with self._lock:
            if self._opened is not None:
                self._opened.close()

    def _refresh(self) -> Done:
        return self.update()

    def _siblings(self) -> list[Database]:
        from kengraph.store.siblings import sibling_indexes

        return sibling_indexes(self.root, self.local)

    def _update_snapshot_location(self) -> None:
        from kengraph.history.location import snapshot_folder

        try:
            snapshot_folder(self.root)
        except StorageError as error:  # the question was not about snapshots, so it still gets its answer
            self.warn(str(error))

    def _revisions(self) -> Revisions:
        from kengraph.history.revisions import Revisions

        return Revisions(self.root, self.warn)

    def _settings_or_defaults(self) -> Settings:
        """A mistake in the current settings must not block access to past revisions."""
        try:
            return self.settings()
        except SettingsError:
            return Settings()

    def _open(self, past: Past, skipped: Mapping[str, Skipped]) -> Session:
        from kengraph.history import cache
        from kengraph.history.hiding import as_seen_today

        with closing(past.source), self._lock:  # threads that want the same past wait for one copy of it
            today = self.settings() if self.hides_excluded else Settings(include=self._settings_or_defaults().include)
            try:
                past = past._replace(source=as_seen_today(self.root, past.source, today, skipped))
                path = cache.find(self.local, past.source)
                if path is None:
                    path = cache.build(self.root, self.local, past.source, self._copy_index, self.progress)
                    cache.trim(self.local, self.past_cache_size(), in_use=path)
            except (SettingsError, RuleError) as error:
                raise RevisionError(
                    f"The settings or rules of {past.description} cannot be used, so name a revision "
                    f"in which they are valid. {error}"
                ) from None
            return _PastSession(self, past, path)

    def _copy_index(self, target: Path) -> None:
        # A past graph can be built from nothing, only more slowly.
        with suppress(SettingsError, RuleError):
            self.ask(lambda _: self.database.copy_to(target))


class _PastSession(Session):
    """A session on a past revision. It is never updated, only rebuilt if its cached graph is corrupt or lost."""

    def __init__(self, present: Session, past: Past, path: Path) -> None:
        super().__init__(present.root, False, present.progress, present.warn)
        self.revision, self.past_heads, self.description = past.revision, past.heads, past.description
        self._present, self._past = present, past
        self._opened = Database(path, partial(seal_of, present.local))
        # Open the database now: once open, it stays usable even if it is removed from the cache.
        self.retry_if_corrupt(lambda: pipeline.is_built(self.database))

    @property
    def present(self) -> Session:
        return self._present

    def source(self) -> Source:
        return self._past.source

    def require_present(self) -> None:
        raise UsageError(f"The past cannot be changed, and this is {self.description}. Use the current project.")

    def close(self) -> None:
        with self._lock:
            super().close()
            self._past.source.close()

    def _refresh(self) -> Done:
        with closing(self._past.source):
            pipeline.update(self.source(), self.database, progress=self.progress)
        return Done()  # nobody can act on a warning about the past

    def _open(self, past: Past, skipped: Mapping[str, Skipped]) -> Session:
        return self._present._open(past, skipped)


def _log(warning: str) -> None:
    import logging

    logging.getLogger("kengraph").warning("%s", warning)
