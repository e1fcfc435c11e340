"""Candidates for shell completion.

Tab must be quick and change nothing, so the index is never built or updated here.
"""

from __future__ import annotations

import time
from collections.abc import Callable, Iterable
from contextlib import closing

from kengraph.history.archive import Archive
from kengraph.indexing.pipeline import is_built
from kengraph.model.errors import NoProjectError
from kengraph.model.graph import ENTITY_KINDS
from kengraph.model.options import SEARCH_KINDS
from kengraph.model.paths import top_folder
from kengraph.model.settings import MEANINGS
from kengraph.session import roots
from kengraph.session.session import Session
from kengraph.sources import git
from kengraph.sources.disk import for_system
from kengraph.store.local import has_index
from kengraph.store.prefixes import Prefixes
from kengraph.store.reader import GraphReader


class Completions:
    """Each method returns at least the words that begin with `start`. A `folder` of None means there is no project."""

    def __init__(self, folder: str | None, start: str) -> None:
        self._start = start
        try:
            self._root = None if folder is None else roots.find_root(roots.existing_folder(folder))
        except NoProjectError:
            self._root = None

    def names(self) -> list[str]:
        return self._from_index(self._names)

    def notes(self) -> list[str]:
        start = self._start
        return self._from_index(
            lambda index: index.notes(start) + index.tags(start) + index.paths(start, only_notes=True)
        )

    def notebooks(self) -> list[str]:
        paths = self._from_index(lambda index: index.paths(self._start, only_notes=True))
        return list(filter(None, map(top_folder, paths)))

    def paths(self) -> list[str]:
        return self._from_index(lambda index: index.paths(self._start))

    def records(self) -> list[str]:
        return self._from_index(lambda index: index.records(self._start))

    def node_types(self) -> list[str]:
        return [*ENTITY_KINDS, *self._from_session(lambda session: GraphReader(session.database).summary.node_counts())]

    def search_kinds(self) -> Iterable[str]:
        return SEARCH_KINDS

    def runners(self) -> Iterable[str]:
        from kengraph.runners import RUNNERS

        return RUNNERS

    def settings(self) -> Iterable[str]:
        return MEANINGS

    def snapshots(self) -> list[str]:
        """Return labels, plus ids once the user has typed something: ids are many and not meaningful."""

        def listed(session: Session) -> list[str]:
            from kengraph.history.location import snapshot_folder

            with closing(Archive(snapshot_folder(session.root))) as archive:
                rows = [row for row in archive.rows() if not row.has_expired(time.time())]
            return [row.label for row in rows if row.label] + [row.id for row in rows if self._start]

        return self._from_session(listed)

    def revisions(self) -> list[str]:
        """In a folder of repositories: the references that all have, and one repository's after its `PATH=`."""
        members = self._from_session(lambda session: GraphReader(session.database).summary.repositories())
        member, sign, _ = self._start.partition("=")
        if sign and member in members:
            return [f"{member}={reference}" for reference in self._references(member)]
        first, *others = map(self._references, members or [""])
        shared = [reference for reference in first if all(reference in other for other in others if other)]
        return [*self.snapshots(), *shared, *(f"{member}=" for member in members)]

    def _references(self, folder: str) -> list[str]:
        listed = self._root and git.run(self._root / for_system(folder), "for-each-ref", "--format=%(refname:short)")
        return ["HEAD", *listed.decode(errors="replace").split()] if listed else []

    def _names(self, index: Prefixes) -> list[str]:
        path, separator, local_id = self._start.partition("::")
        if separator:
            return [f"{path}::{found}" for found in index.ids_in(path, local_id)]
        owner, dot, member = self._start.rpartition(".")
        members = [f"{owner}.{name}" for name in index.members(owner, member)] if dot else []
        return index.paths(self._start) + members + (index.names(self._start) if self._start else [])

    def _from_index(self, question: Callable[[Prefixes], Iterable[str]]) -> list[str]:
        return self._from_session(lambda session: question(Prefixes(session.database)))

    def _from_session(self, question: Callable[[Session], Iterable[str]]) -> list[str]:
        if self._root is None or not has_index(self._root):
            return []
        with closing(Session(self._root, False, None, None)) as session:
            if not is_built(session.database):
                return []
            with session.database.transaction():
                return list(question(session))
