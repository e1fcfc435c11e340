"""Tell which endpoints a test's request may run, if its URL has no word to place it by."""

from __future__ import annotations

from collections import defaultdict
from functools import cached_property

from kengraph.model import paths
from kengraph.model.endpoints import ANY_METHOD, UNKNOWN_TEXT, Made, Manner, RequestRow, RouteRow, Served
from kengraph.store.reader import GraphReader

_ALSO_SERVED_BY = {"HEAD": ("GET",), "GET": ("WEBSOCKET",)}
# The method is unknown, or the framework answers it with the settings of the other methods' handlers.
_SERVED_BY_ALL = ("", "OPTIONS")


class UnknownUrls:
    def __init__(self, graph: GraphReader) -> None:
        self._graph = graph

    def perhaps_requesting(self, endpoint: int) -> set[int]:
        """Nothing is ruled out for an endpoint that has no route, as one from a user's rule."""
        if not self._requests:
            return set()
        routes = [served.route for served in self._routes.get(endpoint, ())]
        return {
            made.source
            for made, home in self._requests
            if not routes or any(_may_reach(home, route.service) and _may_fit(made.request, route) for route in routes)
        }

    @cached_property
    def _requests(self) -> list[tuple[Made, str]]:
        """Each with the folder of the application that its test is in."""
        unplaced = self._graph.traffic.unplaced(Manner.TEST)
        return [(made, self._home_of(made.file)) for made in unplaced if _has_no_words(made.request.url)]

    def _home_of(self, file: str) -> str:
        return next((folder for folder in paths.ancestors(file) if folder in self._applications), "")

    @cached_property
    def _applications(self) -> set[str]:
        routes = (served for routes in self._routes.values() for served in routes)
        return {served.route.service for served in routes if not paths.is_test(served.file)}

    @cached_property
    def _routes(self) -> dict[int, list[Served]]:
        by_endpoint = defaultdict(list)
        for served in self._graph.traffic.routes():
            by_endpoint[served.endpoint].append(served)
        return by_endpoint


def _has_no_words(path: str) -> bool:
    return not path.replace(UNKNOWN_TEXT, "").strip("/")


def _may_reach(home: str, service: str) -> bool:
    """A test client runs its own application, which may include a service inside it or around it."""
    return home in paths.ancestors(f"{service}/") or service in paths.ancestors(f"{home}/")


def _may_fit(request: RequestRow, route: RouteRow) -> bool:
    if request.follows_redirects and route.method in ("GET", ANY_METHOD):
        return True
    if request.url == "/" and not _has_no_words(route.path):
        return False
    methods = (request.method, ANY_METHOD, *_ALSO_SERVED_BY.get(request.method, ()))
    return request.method in _SERVED_BY_ALL or route.method in methods
