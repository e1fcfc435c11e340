"""`Project`'s questions about notes."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

from kengraph.api._base import Questions
from kengraph.model.arguments import checked
from kengraph.model.errors import UnknownNameError, UsageError
from kengraph.model.graph import NOTE_KINDS
from kengraph.model.options import DEFAULT_LIMIT
from kengraph.model.paths import top_folder

if TYPE_CHECKING:
    from kengraph.api._services.graph_service import GraphService
    from kengraph.model.note_graph import GraphConfig, GraphData
    from kengraph.model.results import Backlinks
    from kengraph.store.reader import GraphReader


@checked
class NoteQuestions(Questions):
    @cached_property
    def notes(self) -> GraphService:
        """The project's `GraphService`, which computes the graph of its notes."""
        from kengraph.api._services.graph_service import GraphService

        return GraphService(self)

    def note_graph(
        self,
        center: str | None = None,
        *,
        depth: int | None = None,
        notebook: str | None = None,
        config: GraphConfig | None = None,
        limit: int = 0,
    ) -> GraphData:
        """Return the current graph of notes: all of it, the part around `center`, or one notebook.

        An unknown centre or notebook is an error here. `limit` keeps the nodes with the most links.
        """
        from kengraph.query.note_graph import narrowed

        notebook = notebook and notebook.strip("/")
        center_id = self._session.ask(lambda graph: self._center_of(graph, center, notebook))
        if center_id:
            return narrowed(self.notes.get_local_graph(center_id, depth, config), notebook, limit)
        whole = (
            self.notes.get_global_graph(config) if notebook is None else self.notes.get_notebook_graph(notebook, config)
        )
        return narrowed(whole, None, limit) if limit else whole

    def backlinks(self, name: str, *, limit: int = DEFAULT_LIMIT) -> Backlinks:
        """Return the links to a note, heading, block, tag or definition, and a note's unlinked mentions."""
        from kengraph.query import links

        find = self._session.find
        return self._session.ask(lambda graph: links.backlinks(graph, find(graph, name, prefers_notes=True).key, limit))

    def _center_of(self, graph: GraphReader, center: str | None, notebook: str | None) -> str | None:
        if notebook:
            notebooks = sorted({top_folder(document.path) for document in graph.notes.documents()} - {""})
            if notebook not in notebooks:
                known = f"There are: {', '.join(notebooks[:30])}." if notebooks else "There are none."
                raise UnknownNameError(f"`{notebook}` is not a notebook (a top-level folder with notes). {known}")
        if center is None:
            return None
        node = graph.node(self._session.find(graph, center, prefers_notes=True).key)
        if node.kind not in NOTE_KINDS and node.kind != "tag":
            raise UsageError(f"`{node.id}` is not a note or tag. `kg backlinks` lists the notes that refer to it.")
        return node.id
