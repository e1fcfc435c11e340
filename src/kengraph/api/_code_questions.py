"""`Project`'s questions about definitions and calls."""

from __future__ import annotations

from typing import TYPE_CHECKING

from kengraph.api._session import DEFAULT_LIMIT, Questions
from kengraph.model.arguments import at_least, checked

if TYPE_CHECKING:
    from kengraph.model.calls import Calls
    from kengraph.model.graph import Subgraph
    from kengraph.model.results import Details


@checked
class CodeQuestions(Questions):
    def show(self, name: str, *, limit: int = DEFAULT_LIMIT) -> Details:
        """A node with its source and its neighbours."""
        from kengraph.query import details

        return self._session.ask(lambda graph: details.details(graph, self._session.find(graph, name), limit))

    def callers(self, name: str, *, depth: int = 1, limit: int = DEFAULT_LIMIT) -> Calls:
        """The calls that reach a definition, directly or through a base, and its other uses."""
        from kengraph.query import calls

        at_least(1, depth=depth)
        return self._session.ask(lambda graph: calls.callers(graph, self._session.find(graph, name), depth, limit))

    def callees(self, name: str, *, depth: int = 1, limit: int = DEFAULT_LIMIT) -> Calls:
        """The calls that a definition makes."""
        from kengraph.query import calls

        at_least(1, depth=depth)
        return self._session.ask(lambda graph: calls.callees(graph, self._session.find(graph, name), depth, limit))

    def path(self, start: str, goal: str) -> Subgraph:
        """The shortest chain of calls from one node to another; failing that, of any edges. Empty if there is none."""
        from kengraph.query import routes

        find = self._session.find
        return self._session.ask(lambda graph: routes.route(graph, find(graph, start).key, find(graph, goal).key))
