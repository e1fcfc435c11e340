"""`Project`'s questions for drawing the graph, here or in another tool."""

from __future__ import annotations

from typing import TYPE_CHECKING

from kengraph.api._session import Questions
from kengraph.model.arguments import checked, one_of

if TYPE_CHECKING:
    from kengraph.model.pictures import Neighbourhood
    from kengraph.query.folders import Folders
    from kengraph.store.reader import GraphReader


@checked
class PictureQuestions(Questions):
    _folders: tuple[object, Folders] | None = None  # with the version of the graph that they sum up

    def neighbourhood(self, name: str, *, depth: int = 1, mentions: bool = False, limit: int = 0) -> Neighbourhood:
        """The nodes within `depth` edges of one, either way. A `limit` cuts the furthest, and tests before source."""
        from kengraph.query.neighbourhood import neighbourhood

        find = self._session.find
        return self._session.ask(lambda graph: neighbourhood(graph, find(graph, name).key, depth, mentions, limit))

    def render(self, format: str, name: str | None = None, *, depth: int = 1, mentions: bool = False) -> str:
        """The whole graph, or the neighbourhood of a name, as `graphml`, `dot`, `mermaid` or `html`."""
        from kengraph.api._formats import dot, graphml, html, mermaid
        from kengraph.model.graph import Subgraph
        from kengraph.model.pictures import EXPORT_FORMATS
        from kengraph.query.neighbourhood import neighbourhood
        from kengraph.query.overview import everything

        def answer(graph: GraphReader) -> str:
            if name is None:
                chosen = everything(graph, mentions)
            else:
                around = neighbourhood(graph, session.find(graph, name).key, depth, mentions, 0)
                chosen = Subgraph(around.nodes, around.edges)
            if format != "html":
                return "".join({"graphml": graphml, "dot": dot, "mermaid": mermaid}[format].lines(chosen))
            folders = self._folders_of(graph) if name is None else None
            return html.page(html.Contents(session.root.name, session.settings(), chosen, folders, depth), graph)

        session = self._session
        one_of(EXPORT_FORMATS, "format", format)
        return session.ask(answer)

    def _folders_of(self, graph: GraphReader) -> Folders:
        from kengraph.query.folders import Folders

        if self._folders is None or self._folders[0] != graph.version():
            self._folders = graph.version(), Folders(graph)
        return self._folders[1]
