"""`Project`'s commands about entities: recording them, and asking about them."""

from __future__ import annotations

import os
from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from kengraph.api._base import Questions
from kengraph.model.arguments import checked
from kengraph.model.errors import UsageError
from kengraph.model.graph import RECORDS_PATH
from kengraph.model.options import DEFAULT_LIMIT
from kengraph.model.records import DEFAULT_DEPTH, DEFAULT_MAX_NODES

if TYPE_CHECKING:
    from kengraph.model.record_results import Added, NodeList, QueryResult, RecordChanges
    from kengraph.model.results import Stats
    from kengraph.session.recorder import Recorder
    from kengraph.store.reader import GraphReader


@checked
class RecordCommands:
    """The commands that write records, shared by `Project` and `RecordStore`."""

    def _recorder(self) -> Recorder:
        raise NotImplementedError

    def add(
        self, type: str, name: str, *, project: str = "", namespace: str = "", text: str = "", about: Iterable[str] = ()
    ) -> Added:
        """Record an entity that `relates_to` each name in `about`. Adding one again returns the first."""
        return self._recorder().add(type, name, project, namespace, text, about)

    def edit(self, name: str, *, text: str) -> RecordChanges:
        """Replace a record's text. Its id and its relationships stay, and a stale record stays stale."""
        return self._recorder().edit(name, text)

    def link(self, source: str, kind: str, target: str, *, evidence: str = "") -> RecordChanges:
        """Record a relationship. Either end is a record or an extracted node."""
        return self._recorder().link(source, kind, target, evidence)

    def unlink(self, source: str, kind: str, target: str) -> RecordChanges:
        """Remove a recorded relationship, even one whose end is gone."""
        return self._recorder().unlink(source, kind, target)

    def remove(self, name: str) -> RecordChanges:
        """Remove a record with its relationships, or one relationship by its id."""
        return self._recorder().remove(name)

    def confirm(self, name: str, *, no_relink: bool = False) -> RecordChanges:
        """Accept the current state of what a record is about. Given a node, do so for all records about it.

        This fails if a target may have become another node, unless `no_relink` says that it has not.
        """
        return self._recorder().confirm(name, no_relink)

    def relink(self, old: str, new: str, *, record: str | None = None) -> RecordChanges:
        """Move anchors from `old`, which may be gone, to the node `new`. This affects all records, or only `record`."""
        return self._recorder().relink(old, new, record)

    def import_(self, file: str | os.PathLike[str]) -> RecordChanges:
        """Import another graph.json, or the JSON Lines of the MCP reference memory server."""
        return self._recorder().import_(Path(file))

    def merge(self) -> RecordChanges:
        """Resolve a merge conflict in graph.json. The result lists the changes relative to our side of the merge."""
        return self._recorder().merge()


@checked
class EntityQuestions(RecordCommands, Questions):
    def list(
        self,
        type: str | None = None,
        *,
        project: str | None = None,
        recorded: bool = False,
        limit: int = DEFAULT_LIMIT,
        shared: str | None = None,
    ) -> NodeList:
        """List the nodes of one type or of all types, records first."""
        from kengraph.query import entities

        def answer(graph: GraphReader) -> NodeList:
            own = entities.listed(graph, type, project, recorded, limit)
            if shared is None:
                return own
            from kengraph.publish.nodes import with_listed
            from kengraph.session.shared import viewpoint

            with viewpoint(self._session, graph, shared) as view:
                return with_listed(view, own, type, project, recorded, limit)

        return self._session.ask(answer)

    def query(
        self, text: str, *, depth: int = DEFAULT_DEPTH, max_nodes: int = DEFAULT_MAX_NODES, recorded: bool = False
    ) -> QueryResult:
        """Return nodes whose names contain `text`, ignoring case, those within `depth` edges, and all their edges."""
        from kengraph.query import entities

        check_query(text)
        text = self._session.without_root(text)
        return self._session.ask(lambda graph: entities.query(graph, text, depth, max_nodes, recorded))

    def stats(self, *, recorded: bool = False) -> Stats:
        """Count the nodes and edges by kind."""
        from kengraph.query import entities, whole_graph

        return self._session.ask(entities.recorded_stats if recorded else whole_graph.stats)

    def add(
        self, type: str, name: str, *, project: str = "", namespace: str = "", text: str = "", about: Iterable[str] = ()
    ) -> Added:
        """Record an entity that `relates_to` each name in `about`. Adding one again returns the first."""
        added = super().add(type, name, project=project, namespace=namespace, text=text, about=about)
        if added.created:
            return added

        def as_indexed(graph: GraphReader) -> Added:
            """Only the index knows whether an older record is stale."""
            key = graph.find(added.node.path, added.node.id)
            return replace(added, node=graph.node(key)) if key else added

        return self._session.ask(as_indexed) if self._session.sync else added

    def _recorder(self) -> Recorder:
        from kengraph.records.file import RecordFile
        from kengraph.records.folder import FolderFiles
        from kengraph.session.recorder import Recorder
        from kengraph.session.targets import Targets
        from kengraph.sources.worktree import folder_listing

        session = self._session
        session.require_present()
        root, folder = session.root, folder_listing(session.root)
        file = FolderFiles(root, folder.repositories, cache(session.warn)) if folder else RecordFile.of_project(root)
        return Recorder(file, RECORDS_PATH, Targets(session), session.warn)


def check_query(text: str) -> None:
    if not text.strip():
        raise UsageError("The text is empty. Give a part of a name, or use `kg list` to see everything.")
