"""How axum routes a request, and how axum-test sends one."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from kengraph.code.facts import Op
from kengraph.code.resolve.conventions import Conventions
from kengraph.code.resolve.entities.clients import ANY_VERB, Client, to_first_argument
from kengraph.code.resolve.entities.handlers import Handlers
from kengraph.code.resolve.entities.routing import Route, Routing, StatedRoute
from kengraph.code.resolve.entities.shapes import braces
from kengraph.code.resolve.entities.spots import Spot
from kengraph.code.resolve.evaluation import Argument
from kengraph.code.resolve.resolver import Resolver
from kengraph.code.resolve.values import External, Instance, Value, one
from kengraph.frameworks.axum.names import CHAINING, LAYERING, VERBS
from kengraph.model.endpoints import ANY_METHOD, Manner
from kengraph.model.urls import is_unknown_path, nested_path

_MAX_LINKS = 24  # in a method router's chain, and the functions that return it
_OLD_PARAMETER = re.compile(r"(?<=/)(?::(\w+)|(\*\w+))")
_TEST_SERVER = "axum_test.TestServer"
_MAKES_A_SERVER = re.compile(r"axum_test\.TestServer(Builder|Config)?\.(\w*new\w*|unwrap|expect|(try_)?build)")
_BUILDS_A_SERVER = re.compile(r"axum_test\.TestServer(\.builder|Builder\.(?!(try_)?build$)\w+)")


def _routes(handlers: Handlers, stated: StatedRoute) -> Iterable[Route] | None:
    found = _of_method_router(handlers, stated.handler, 0)
    paths = [path for path in handlers.tracer.texts(stated.path) if path and not is_unknown_path(path)]
    return [route._replace(path=path) for route in found for path in paths] if found else None


def _of_method_router(handlers: Handlers, methods: Spot, depth: int) -> list[Route]:
    tracer, found = handlers.tracer, list[Route]()
    for call in (each for each in tracer.sources(methods) if each.op == Op.CALL and depth < _MAX_LINKS):
        called = call.method_called
        if called and not tracer.is_named(call.operands[0], r"axum\.routing\.\w+"):
            earlier = _of_method_router(handlers, called.receiver, depth + 1)
            if called.name in LAYERING:
                earlier = [_through(handlers, route, call) for route in earlier]
            found += earlier + (_added(handlers, call, called.name) if earlier else [])
        names = (re.fullmatch(r"axum\.routing\.(?:method_routing\.)?(\w+)", n) for n in tracer.names(call.operands[0]))
        found += [route for name in names if name for route in _added(handlers, call, name[1])]
        found += [route for result in tracer.results(call) for route in _of_method_router(handlers, result, depth + 1)]
    return list(dict.fromkeys(found))


def _added(handlers: Handlers, call: Spot, name: str) -> list[Route]:
    """The routes that one call such as `get(handler)` or `on(filter, handler)` adds."""
    verb, handler, layers = name.removesuffix("_service"), call.operands[-1], []
    if verb not in (*VERBS, "on") or not call.arguments:
        return []
    while (called := handler.method_called) and called.name in ("layer", "with_state"):
        if called.name == "layer":
            layers.append(handler)
        handler = called.receiver
    filters = [name.rpartition(".")[2] for name in handlers.tracer.names(call.operands[1])] if verb == "on" else [verb]
    method = next((each.upper() for each in filters if each.lower() in VERBS), ANY_METHOD)
    route = Route(method, "", tuple(handlers.of(handler, _ROUTING)))
    for layer in layers:
        route = _through(handlers, route, layer)
    return [route]


def _through(handlers: Handlers, route: Route, layering: Spot) -> Route:
    added = [each for layer in layering.arguments for each in handlers.middleware(layer, _ROUTING)]
    return route._replace(middleware=(*route.middleware, *added))


def _shapes(path: str) -> Sequence[str]:
    """Until version 0.8, `{id}` and `{*rest}` were `:id` and `*rest`."""
    return braces(_OLD_PARAMETER.sub(lambda found: f"{{{found[1] or found[2]}}}", path))


def _result(_: Resolver, callee: External, __: list[Argument]) -> Value | None:
    """Whether a server comes in a `Result` depends on the version, so unwrapping one gives it again."""
    if not callee.name.startswith(_TEST_SERVER):
        return None
    if _BUILDS_A_SERVER.fullmatch(callee.name):
        return one(Instance(External(f"{_TEST_SERVER}Builder"), is_guess=True))
    return one(Instance(External(_TEST_SERVER), is_guess=True)) if _MAKES_A_SERVER.fullmatch(callee.name) else None


_ROUTING = Routing(
    routers=r"axum(\.routing)?\.Router(\.(new|default))?",
    chaining=CHAINING | {"awaited_", "unwrap", "expect"},
    joined=nested_path,
    expanded=_routes,
    syntax=_shapes,
    handler_method="call",
)
CONVENTIONS = Conventions(
    routing=_ROUTING,
    clients=(
        Client(rf"axum_test\.TestServer\.({ANY_VERB}|method)", manner=Manner.TEST),
        Client(r"axum\.response\.Redirect\.(to|temporary|permanent)", to_first_argument, Manner.REDIRECT),
    ),
    external_result=_result,
)
