"""Turn a `route` fact into endpoints: one for each method, and for each place where its router is mounted."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import reduce
from itertools import islice, product
from typing import NamedTuple

from kengraph.code.facts import ROUTED, Op
from kengraph.code.resolve.entities.handlers import Handlers
from kengraph.code.resolve.entities.mounts import Mounts, Placement
from kengraph.code.resolve.entities.routers import Router, Routers
from kengraph.code.resolve.entities.routing import Handler, Route, Routing, StatedRoute
from kengraph.code.resolve.entities.spots import Spot
from kengraph.code.resolve.entities.tracer import Tracer, listed_for
from kengraph.code.resolve.values import MAX_ALTERNATIVES
from kengraph.model.endpoints import ANY_METHOD, FOR_TESTS_IN, UNKNOWN_TEXT
from kengraph.model.paths import is_test, parent
from kengraph.model.urls import is_unknown_path

_METHOD = re.compile(r"[A-Z-]+")


class Endpoint(NamedTuple):
    route: Route  # with its full path and names, and all its middleware
    routing: Routing
    home: str  # the file that makes its outermost router


class Endpoints:
    def __init__(self, tracer: Tracer) -> None:
        self._tracer = tracer
        self._routings = tracer.resolver.routings
        self._routers = Routers(tracer.resolver, tracer)
        self._mounts = Mounts(tracer, self._routers)
        self._handlers = Handlers(tracer.resolver, tracer)

    def stated_by(self, stated: Spot) -> Iterator[Endpoint]:
        """By a fact, or by a call of the project's own function that adds a route at the path that it is given."""
        if stated.op == Op.TUPLE:
            yield from _as_in_application(list(self.of(stated)))
        for frame in self._tracer.frames(stated) if stated.op == Op.CALL else ():
            for fact in listed_for(frame.function, ROUTED):
                if fact.op == Op.TUPLE and self._tracer.texts(fact.operands[0]) == (UNKNOWN_TEXT,):
                    yield from self.of(fact._replace(frame=frame))

    def of(self, fact: Spot) -> Iterator[Endpoint]:
        stated = StatedRoute(*fact.operands)
        declared = self._declared_by(stated.by)
        for router in self._routers.of(stated.on) or [Router((stated.on,), None)]:
            routing = router.routing if stated.by.op == Op.NOTHING else declared
            if routing is None or self._is_a_mount(stated.handler, router):
                continue
            if stated.on.op == Op.NOTHING:  # a route whose list we cannot identify may be mounted anywhere
                placements = [Placement(fact.unit.path, (UNKNOWN_TEXT,))]
            else:
                placements = self._mounts.around(router, routing, fact)
            routes = routing.expanded(self._handlers, stated) if routing.expanded else None
            for route in self._routes(stated, router, routing) if routes is None else routes:
                for placement in placements:
                    placed = self._placed(route, placement.below(through=(stated.through,)), routing)
                    yield Endpoint(placed, routing, placement.home)

    def _declared_by(self, by: Spot) -> Routing | None:
        """A rule that is sure of its framework gives a text, and any other gives what must resolve to it."""
        names = (by.text,) if by.op == Op.TEXT else self._tracer.names(by)
        return next((each for each in self._routings if any(re.fullmatch(each.declarers, n) for n in names)), None)

    def _routes(self, stated: StatedRoute, router: Router, routing: Routing) -> Iterator[Route]:
        handlers, names = self._handlers.of(stated.handler, routing), self._tracer.texts(stated.name)
        if not names and routing.names_by_handler:
            names = self._names_of_views(stated.handler, routing) or _names_of(handlers)
        for pattern in ("",) if self._routers.branch(router) else self._tracer.texts(stated.path):
            own_method, path = routing.split(pattern)
            if not is_unknown_path(path):
                listed = [own_method] if own_method else self._tracer.texts(stated.methods)
                for method, matching in by_method(list(map(str.upper, listed)), handlers, routing):
                    yield Route(method, path, tuple(matching), names)

    def _names_of_views(self, handler: Spot, routing: Routing) -> tuple[str, ...]:
        """The name that a class-based view is given where it is turned into a handler."""
        views = (each for each in self._tracer.sources(handler) if each.method_name == routing.view_maker)
        given = filter(None, (view.argument(0, "name") for view in views))
        return tuple(text for name in given for text in self._tracer.texts(name))

    def _placed(self, route: Route, placement: Placement, routing: Routing) -> Route:
        path, middleware = _full_path((*placement.prefix, route.path), routing), list(route.middleware)
        for spot, prefix in placement.covers:
            if prefix is None or f"{path}/".startswith(_full_path(prefix, routing).rstrip("/*") + "/"):
                middleware += self._handlers.middleware(spot, routing)
        for spot in routing.covering(self._tracer, placement.home, path):
            middleware += self._handlers.middleware(spot, routing)
        names = map(routing.name_separator.join, islice(product(*placement.names, route.names), MAX_ALTERNATIVES))
        known_names = tuple(dict.fromkeys(name for name in names if UNKNOWN_TEXT not in name and name.isprintable()))
        return route._replace(path=path, names=known_names, middleware=tuple(dict.fromkeys(middleware)))

    def _is_a_mount(self, handler: Spot, router: Router) -> bool:
        """Some frameworks mount a router with the same call that adds a handler."""
        is_possible = router.routing is not None and router.routing.handler_method is not None
        return is_possible and any(not router.is_same(inner) for inner in self._routers.inside(handler))


def _as_in_application(endpoints: list[Endpoint]) -> Iterator[Endpoint]:
    """A test that hands the application's code a router of its own makes no new endpoint, only another way to one."""
    in_tests = [each for each in endpoints if is_test(each.home)]
    for endpoint in [each for each in endpoints if not is_test(each.home)] or endpoints:
        route, syntax = endpoint.route, endpoint.routing.syntax
        others = [
            shape + FOR_TESTS_IN + parent(each.home)
            for each in (() if is_test(endpoint.home) else in_tests)
            if each.route.method == route.method and each.route.path != route.path and parent(each.home).isprintable()
            for shape in syntax(each.route.path)
        ]
        shapes = (*(route.shapes or syntax(route.path)), *dict.fromkeys(others))
        yield endpoint._replace(route=route._replace(shapes=shapes)) if others else endpoint


def by_method(listed: list[str], handlers: list[Handler], routing: Routing) -> Iterator[tuple[str, list[Handler]]]:
    general = [handler for handler in handlers if handler.method is None]
    if listed:
        methods = [method if _METHOD.fullmatch(method) else ANY_METHOD for method in listed]
    else:
        methods = [handler.method or routing.default_method for handler in handlers] or [routing.default_method]
    for method in dict.fromkeys(methods):
        yield method, [handler for handler in handlers if handler.method == method] or general


def _names_of(handlers: list[Handler]) -> tuple[str, ...]:
    keys = (handler.address[1] for handler in handlers if handler.address)
    return tuple(dict.fromkeys(key.rpartition(".")[2] for key in keys))


def _full_path(pieces: tuple[str, ...], routing: Routing) -> str:
    joined = "".join(filter(str.isprintable, reduce(routing.joined, pieces, "")))
    return joined if joined.startswith(("/", UNKNOWN_TEXT)) else "/" + joined
