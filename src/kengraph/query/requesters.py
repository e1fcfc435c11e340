"""Find the code whose requests run an endpoint's handler. A link to the endpoint runs nothing."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache

from kengraph.model.endpoints import Made, Manner
from kengraph.model.text_files import is_template
from kengraph.model.walking import reachable
from kengraph.query.unknown_urls import UnknownUrls
from kengraph.store.reader import GraphReader, StoredEdge

RUNNING = (Manner.TEST, Manner.NETWORK, Manner.PAGE)


def runs_the_handler(graph: GraphReader, edge: StoredEdge) -> bool:
    """Whether an edge is a request, and not a link or a redirect."""
    return edge.kind == "consumes" and not graph.traffic.manners_at(edge.path, edge.line, edge.column).isdisjoint(
        RUNNING
    )


def _may_redirect(made: Made) -> bool:
    """A URL that code makes often goes to a framework that redirects to it, as a view's `success_url` does."""
    return made.request.manner is Manner.REDIRECT or (made.request.manner is Manner.LINK and not is_template(made.file))


class Requesters:
    def __init__(self, graph: GraphReader, callers: Callable[[int], set[int]]) -> None:
        """`callers` leads from a definition towards the endpoints that run it, and no further."""
        self._graph = graph
        self._callers = callers
        self._requests = cache(graph.traffic.requests_to)
        self._unknown_urls = UnknownUrls(graph)

    def running(self, endpoint: int) -> set[int]:
        return {made.source for made in self._requests(endpoint) if made.request.manner in RUNNING}

    def naming(self, key: int) -> set[int]:
        """Whatever has the endpoint's URL or name, and so is affected if the endpoint itself changes."""
        is_endpoint = self._graph.node(key).kind == "api_endpoint"
        return {made.source for made in self._requests(key)} if is_endpoint else set()

    def perhaps_running(self, endpoint: int) -> set[int]:
        """Tests' requests by an unknown client or to an unknown URL, and those that follow a redirect to it."""
        found = {made.source for made in self._requests(endpoint) if made.request.manner is Manner.GUESS}
        for earlier in reachable(endpoint, self._redirecting_to)[1:]:
            found.update(made.source for made in self._requests(earlier) if made.request.follows_redirects)
        return found | self._unknown_urls.perhaps_requesting(endpoint)

    def _redirecting_to(self, endpoint: int) -> list[int]:
        redirects = {made.source for made in self._requests(endpoint) if _may_redirect(made)}
        callers = (key for source in redirects for key in reachable(source, self._callers))
        return [key for key in callers if self._graph.node(key).kind == "api_endpoint"]
