"""`Project`'s questions for drawing the graph, here or in another tool."""

from __future__ import annotations

from datetime import UTC, datetime
from typing import TYPE_CHECKING

from kengraph.api._session import DEFAULT_LIMIT, Questions, at_least
from kengraph.model.errors import UnknownNameError, UsageError
from kengraph.sources import git

if TYPE_CHECKING:
    from kengraph.model.pictures import Commit, Neighbourhood, Overview
    from kengraph.query.folders import Folders
    from kengraph.store.reader import GraphReader


class PictureQuestions(Questions):
    _folders: tuple[object, Folders] | None = None  # with the version of the graph that they sum up

    def overview(self, place: str = "", *, limit: int = 0) -> Overview:
        """What lies directly in a folder, a file or a definition, with the edges between those parts summed."""
        from kengraph.query import members

        def answer(graph: GraphReader) -> Overview:
            folders, folder = self._folders_of(graph), place and f"{place.rstrip('/')}/"
            if folder in folders:
                return folders.level(folder, limit)
            if folder == place:
                raise UnknownNameError(f"`{place}` is no folder with code or notes. Give its path from the root.")
            return members.level(graph, self._session.find(graph, place).key, limit)

        at_least(0, limit=limit)
        return self._session.ask(answer)

    def neighbourhood(self, name: str, *, depth: int = 1, mentions: bool = False, limit: int = 0) -> Neighbourhood:
        """The nodes within `depth` edges of one, either way. A `limit` cuts the furthest, and tests before source."""
        from kengraph.query.neighbourhood import neighbourhood

        at_least(0, depth=depth, limit=limit)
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
        at_least(0, depth=depth)
        if format not in EXPORT_FORMATS:
            raise UsageError(f"`{format}` is no format. Use one of: {', '.join(EXPORT_FORMATS)}.")
        return session.ask(answer)

    def commits(self, *, limit: int = DEFAULT_LIMIT) -> tuple[Commit, ...]:
        """Those that lead to HEAD and touch the project, newest first. There are none without git."""
        from kengraph.model.pictures import Commit

        at_least(0, limit=limit)
        found = git.recent_commits(self._session.root, limit)
        return tuple(Commit(id_, datetime.fromtimestamp(time, UTC), subject) for id_, time, subject in found)

    def _folders_of(self, graph: GraphReader) -> Folders:
        from kengraph.query.folders import Folders

        if self._folders is None or self._folders[0] != graph.version():
            self._folders = graph.version(), Folders(graph)
        return self._folders[1]
