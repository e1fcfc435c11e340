"""Compute views of the graph of notes, from a copy that is cached until it is invalidated."""

from __future__ import annotations

from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import replace
from functools import partial
from threading import Lock, Thread
from typing import Self, TypeAlias

from kengraph.api._base import Questions, session_of
from kengraph.model import events
from kengraph.model.arguments import checked, one_of
from kengraph.model.errors import UnknownNameError
from kengraph.model.events import EventBus
from kengraph.model.note_graph import GraphConfig, GraphData, GraphScope
from kengraph.query.note_graph import NoteGraph
from kengraph.session.session import Session
from kengraph.store.reader import GraphReader

Project: TypeAlias = Questions  # its base class, since `Project` itself has a GraphService and imports this module


@checked
class GraphService:
    """Computes views of a project's graph of notes. Safe to share between threads.

    The first query reads the files. Later ones check the files again only after `invalidate_cache` or a file event,
    though they do see any update that another query to the project has made. With no `config`, the settings apply.
    """

    def __init__(self, project: Project, event_bus: EventBus | None = None) -> None:
        self.event_bus = event_bus or EventBus()
        self._project = project
        self._lock = Lock()
        self._graphs: dict[bool, NoteGraph] = {}  # by whether they have mentions
        self._index_version: object = None
        self._needs_sync = True
        self._last_config: GraphConfig | None = None
        self._subscriptions = [
            self.event_bus.subscribe(event_type, lambda _: self.invalidate_cache())
            for event_type in (events.FileContentChangedEvent, events.FileOpenedEvent)
        ]

    def get_global_graph(self, config: GraphConfig | None = None) -> GraphData:
        return self._compute(GraphScope.GLOBAL, "", None, config, self.event_bus.publish)

    def get_local_graph(self, center_id: str, depth: int | None = None, config: GraphConfig | None = None) -> GraphData:
        """Return the graph within `depth` links of a node, in either direction.

        `center_id` may also be a name. The graph is empty if there is no such node.
        """
        return self._compute(GraphScope.LOCAL, center_id, depth, config, self.event_bus.publish)

    def get_notebook_graph(self, notebook_id: str, config: GraphConfig | None = None) -> GraphData:
        """Return the graph of the notes below a top-level folder. The empty string means the notes in the root."""
        return self._compute(GraphScope.NOTEBOOK, notebook_id, None, config, self.event_bus.publish)

    def compute_in_background(
        self,
        scope: GraphScope | str = GraphScope.GLOBAL,
        target_id: str = "",
        *,
        depth: int | None = None,
        config: GraphConfig | None = None,
    ) -> Future[GraphData]:
        """Compute a graph on another thread. Its `GraphDataComputedEvent` is queued before the future is done.

        `target_id` is the centre or the notebook.
        """
        scope = GraphScope(one_of(list(GraphScope), "scope", scope))
        future: Future[GraphData] = Future()
        future.set_running_or_notify_cancel()

        def run() -> None:
            try:
                future.set_result(self._compute(scope, target_id, depth, config, self.event_bus.queue))
            except Exception as error:
                self.event_bus.queue(events.GraphDataComputedEvent(scope, error=error))
                future.set_exception(error)

        Thread(target=run, name="kengraph notes graph").start()
        return future

    def invalidate_cache(self) -> None:
        """Make the next query check the files again, and read those that have changed."""
        self._needs_sync = True  # without the lock, so that no caller waits for a computation
        self.event_bus.publish(events.GraphCacheInvalidatedEvent())

    def recompute(self) -> None:
        """Check the files and rebuild the graph now."""
        with self._lock:
            self._needs_sync, self._index_version = True, None
        self._with_graph(False, lambda *_: GraphData())

    def default_config(self) -> GraphConfig:
        settings = self._session.settings()
        return GraphConfig(
            min_refs=settings.min_refs,
            show_daily_notes=settings.show_daily_notes,
            show_tag_nodes=settings.show_tag_nodes,
            show_orphan_nodes=settings.show_orphans,
            force_strength=settings.force_strength,
            link_distance=settings.link_distance,
            layout_algorithm=settings.layout_algorithm,
        )

    def close(self) -> None:
        """Stop listening to the bus."""
        for subscription in self._subscriptions:
            subscription.cancel()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    @property
    def _session(self) -> Session:
        return session_of(self._project)

    def _compute(
        self,
        scope: GraphScope,
        target_id: str,
        depth: int | None,
        config: GraphConfig | None,
        deliver: Callable[[object], None],
    ) -> GraphData:
        config = (
            replace(config) if config else self.default_config()
        )  # a copy: validated again, and safe from later changes
        if scope is GraphScope.LOCAL and depth is None:
            depth = self._session.settings().local_depth
        data = self._with_graph(config.show_mentions, partial(self._view, scope, target_id, depth or 0, config))
        with self._lock:
            last, self._last_config = self._last_config, config
        if last not in (None, config):
            deliver(events.GraphFilterChangedEvent(config))
        deliver(events.GraphDataComputedEvent(scope, data.node_count, data.link_count, data))
        return data

    def _with_graph(self, with_mentions: bool, view: Callable[[GraphReader, NoteGraph], GraphData]) -> GraphData:
        def answer(index: GraphReader) -> GraphData:
            if index.version() != self._index_version:
                self._graphs, self._index_version = {}, index.version()
            if with_mentions not in self._graphs:
                self._graphs[with_mentions] = NoteGraph(index, with_mentions)
            return view(index, self._graphs[with_mentions])

        with self._lock:
            # Cleared first: an event that arrives during the update may be about a file that it has already passed.
            sync, self._needs_sync = self._needs_sync, False
            try:
                return self._session.ask(answer, sync)
            except BaseException:
                self._needs_sync |= sync
                raise

    def _view(
        self, scope: GraphScope, target_id: str, depth: int, config: GraphConfig, index: GraphReader, graph: NoteGraph
    ) -> GraphData:
        if scope is GraphScope.GLOBAL:
            return graph.whole(config)
        if scope is GraphScope.NOTEBOOK:
            return graph.notebook(target_id.strip("/"), config)
        if target_id not in graph.nodes and target_id.strip():
            try:
                node = index.node(self._session.find(index, target_id, prefers_notes=True).key)
            except UnknownNameError:
                return GraphData()
            target_id = node.id if node.id in graph.nodes else node.path or ""
        return graph.around(target_id, depth, config)
