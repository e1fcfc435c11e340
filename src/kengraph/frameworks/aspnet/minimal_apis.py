"""The routes that `MapGet` and its siblings add."""

from __future__ import annotations

from collections.abc import Iterator

from kengraph.code.facts import ROUTED, Op
from kengraph.code.resolve.entities.handlers import Handlers
from kengraph.code.resolve.entities.routing import Route, Routing, StatedRoute
from kengraph.code.resolve.entities.spots import Spot
from kengraph.code.resolve.entities.tracer import Tracer, listed_for
from kengraph.code.resolve.values import Function
from kengraph.frameworks.aspnet import filters, route_names
from kengraph.frameworks.aspnet.groups import filters_of, groups_of
from kengraph.frameworks.aspnet.route_templates import PARAMETER, joined
from kengraph.model.endpoints import ANY_METHOD, UNKNOWN_TEXT


def routes_of(handlers: Handlers, stated: StatedRoute, routing: Routing) -> Iterator[Route]:
    """The fact's `name` lists the call, and then those that are chained to it."""
    tracer, (call, *chained) = handlers.tracer, stated.name.items
    called = call.method_called
    if called is None:
        return
    if tracer.value(stated.path).of_kind(Function):
        yield from _of_wrapper(handlers, call, routing)
        return
    if stated.handler.op == Op.NOTHING:
        return
    naming = [each for each in chained if each.method_name == "WithName"]
    names = tuple(
        route_names.of_route(text) for each in naming for name in each.operands[1:] for text in tracer.texts(name)
    )
    own_filters = [given for each in chained if each not in naming for given in filters.class_given_to(each)]
    found = tuple(handlers.of(stated.handler, routing))
    patterns = [each for each in tracer.texts(stated.path) if each.replace(UNKNOWN_TEXT, "") or not each]
    for group in groups_of(tracer, called.receiver):
        middleware = filters.covering(handlers, routing, call.unit, [*filters_of(tracer, group), *own_filters])
        for verb in _verbs(tracer, called.name, stated):
            paths = (joined((*group.prefixes, each)) for each in patterns)
            yield from (Route(verb, path, found, names, middleware) for path in paths if _is_distinctive(path))


def _is_distinctive(path: str) -> bool:
    """`{?}/{id}` would merge the routes of all groups whose prefixes are unknown."""
    return UNKNOWN_TEXT not in path or bool(PARAMETER.sub("", path).replace(UNKNOWN_TEXT, "").strip("/"))


def _of_wrapper(handlers: Handlers, call: Spot, routing: Routing) -> Iterator[Route]:
    """A project's own overload may take the handler first."""
    for frame in handlers.tracer.frames(call):
        for fact in listed_for(frame.function, ROUTED, frame):
            if fact.op == Op.TUPLE and StatedRoute(*fact.operands).by.text == "aspnet mapped":
                yield from routes_of(handlers, StatedRoute(*fact.operands), routing)


def _verbs(tracer: Tracer, method: str, stated: StatedRoute) -> list[str]:
    if method == "MapMethods":
        return [text.upper() if text.isalpha() else ANY_METHOD for text in tracer.texts(stated.methods)] or [ANY_METHOD]
    return [ANY_METHOD if method in ("Map", "MapFallback") else method.removeprefix("Map").upper()]
