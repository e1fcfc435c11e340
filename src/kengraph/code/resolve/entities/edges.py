"""Turn the routes and the uses of settings that a file's rules found into edges. docs/entities.md defines them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import reduce
from typing import TYPE_CHECKING, NamedTuple

from kengraph.code.facts import TOP_LEVEL, Op, Reference, ReferenceKind
from kengraph.code.resolve.addresses import declaration_named, project_address
from kengraph.code.resolve.entities.handlers import Handler, Handlers
from kengraph.code.resolve.entities.routers import Prefix, Router, Routers
from kengraph.code.resolve.entities.routing import ANY_METHOD, Routing
from kengraph.code.resolve.entities.tracer import UNKNOWN_TEXT, Spot, Tracer
from kengraph.code.resolve.workspace import Unit
from kengraph.model.graph import fileless_id
from kengraph.model.rows import Address

if TYPE_CHECKING:
    from kengraph.code.resolve.resolver import Resolver

ENTITY_REFERENCES = frozenset({ReferenceKind.ROUTE, ReferenceKind.READS, ReferenceKind.SETS})
_SETTING = re.compile(r"([A-Za-z_][\w.:()-]*)(=.*)?", re.DOTALL)  # `putenv` takes a name with its value
_METHOD = re.compile(r"[A-Z-]+")


class EntityEdge(NamedTuple):
    source: Address
    target: Address
    kind: str
    inferred: bool = False


class EntityEdges:
    def __init__(self, resolver: Resolver) -> None:
        self._routings = resolver.routings
        self._tracer = Tracer(resolver)
        self._routers = Routers(resolver, self._tracer)
        self._handlers = Handlers(resolver, self._tracer)

    def of(self, unit: Unit, reference: Reference) -> Iterator[EntityEdge]:
        stated, around = Spot(unit, reference.target), (unit.path, str(reference.source))
        if stated.op != Op.TUPLE:  # it was nested too deeply
            return
        if reference.kind is ReferenceKind.ROUTE:
            yield from self._of_route(stated, around)
            return
        for name in self._settings(stated):
            key: Address = None, fileless_id("config_key", name)
            source, target = (around, key) if reference.kind is ReferenceKind.SETS else (key, around)
            yield EntityEdge(source, target, "configures")

    def _settings(self, stated: Spot) -> list[str]:
        key, by = stated.operands
        if stated.text:
            is_environment = self._tracer.is_named(by, stated.text)
        else:  # something built in, unless the project has its own of that name
            is_environment = not any(project_address(declaration_named(a)) for a in self._tracer.meaning(by).options)
        return [found[1] for text in self._tracer.texts(key) if is_environment and (found := _SETTING.fullmatch(text))]

    def _of_route(self, stated: Spot, around: Address) -> Iterator[EntityEdge]:
        path, on, by, methods, handler = stated.operands
        declared = next((found for found in self._routings if self._tracer.is_named(by, found.declarers)), None)
        for router in self._routers.of(on) or [Router((on,), None)]:
            routing = router.routing if by.op == Op.NOTHING else declared
            if routing is None or self._is_a_mount(handler, router):
                continue
            # A route whose list we cannot identify may be mounted anywhere.
            prefixes = ((UNKNOWN_TEXT,),) if on.op == Op.NOTHING else self._routers.prefixes(router, routing)
            handlers = self._handlers.of(handler, routing)
            for pattern in ("",) if self._routers.branch(router) else self._tracer.texts(path):
                own_method, own_path = routing.split(pattern)
                if UNKNOWN_TEXT in own_path and not own_path.replace(UNKNOWN_TEXT, "").strip("/ "):
                    continue
                listed = [own_method] if own_method else self._tracer.texts(methods)
                for method, matching in _by_method(list(map(str.upper, listed)), handlers, routing):
                    for prefix in prefixes:
                        name = f"{method} {_full_path(prefix, own_path, routing)}"
                        yield from _edges((None, fileless_id("api_endpoint", name)), matching, around)

    def _is_a_mount(self, handler: Spot, router: Router) -> bool:
        """Some frameworks mount a router with the same call that adds a handler."""
        is_possible = router.routing is not None and router.routing.handler_method is not None
        return is_possible and any(not router.is_same(inner) for inner in self._routers.inside(handler))


def _by_method(listed: list[str], handlers: list[Handler], routing: Routing) -> Iterator[tuple[str, list[Handler]]]:
    general = [handler for handler in handlers if handler.method is None]
    if listed:
        methods = [method if _METHOD.fullmatch(method) else ANY_METHOD for method in listed]
    else:
        methods = [handler.method or routing.default_method for handler in handlers] or [routing.default_method]
    for method in dict.fromkeys(methods):
        yield method, [handler for handler in handlers if handler.method == method] or general


def _full_path(prefix: Prefix, path: str, routing: Routing) -> str:
    joined = "".join(filter(str.isprintable, reduce(routing.joined, (*prefix, path), "")))
    return joined if joined.startswith(("/", UNKNOWN_TEXT)) else "/" + joined


def _edges(endpoint: Address, handlers: list[Handler], around: Address) -> Iterator[EntityEdge]:
    yield EntityEdge((around[0], TOP_LEVEL), endpoint, "contains")
    # Calls in an anonymous function belong to the enclosing definition, so a route to one points there too.
    for handler in handlers:
        yield EntityEdge(endpoint, handler.address or around, "calls", handler.inferred)
