"""Turn the routes, requests and uses of settings that extraction found in a file into edges and rows."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from kengraph.code.facts import TOP_LEVEL, Op, Reference, ReferenceKind
from kengraph.code.resolve.entities.endpoints import Endpoint, Endpoints
from kengraph.code.resolve.entities.requests import Requests
from kengraph.code.resolve.entities.settings import settings_named
from kengraph.code.resolve.entities.spots import Spot
from kengraph.code.resolve.entities.tracer import Tracer
from kengraph.code.resolve.workspace import Unit
from kengraph.model.endpoints import RequestRow, RouteRow
from kengraph.model.graph import endpoint_id, fileless_id
from kengraph.model.rows import Address, EdgeRow

if TYPE_CHECKING:
    from kengraph.code.resolve.resolver import Resolver

ENTITY_REFERENCES = frozenset({ReferenceKind.ROUTE, ReferenceKind.REQUEST, ReferenceKind.READS, ReferenceKind.SETS})


@dataclass
class FileEntities:
    """A request has no edge yet: it is matched with the routes of all files once they are linked."""

    edges: list[EdgeRow] = field(default_factory=list)
    routes: list[RouteRow] = field(default_factory=list)
    requests: list[tuple[str, RequestRow]] = field(default_factory=list)


class EntityEdges:
    def __init__(self, resolver: Resolver) -> None:
        self._workspace = resolver.workspace
        self._tracer = Tracer(resolver)
        self._endpoints = Endpoints(self._tracer)
        self._requests = Requests(self._tracer)

    def link(self, unit: Unit, reference: Reference, found: FileEntities) -> None:
        stated, around = Spot(unit, reference.target), (unit.path, str(reference.source))
        place = reference.line, reference.column
        if reference.kind is ReferenceKind.REQUEST:
            requests = self._requests.made_by(stated)
            found.requests += [(str(reference.source), RequestRow._make((*place, *each))) for each in requests]
        elif reference.kind is ReferenceKind.ROUTE:
            for endpoint in self._endpoints.stated_by(stated):
                found.routes.append(row := self._row(endpoint, place))
                found.edges += _edges(row, endpoint, around)
        elif stated.op == Op.TUPLE:  # unless it was nested too deeply
            for name in settings_named(self._tracer, stated):
                key: Address = None, fileless_id("config_key", name)
                source, target = (around, key) if reference.kind is ReferenceKind.SETS else (key, around)
                found.edges.append((source, target, "configures", *place, False, None))

    def _row(self, endpoint: Endpoint, place: tuple[int, int]) -> RouteRow:
        route, routing, service = endpoint.route, endpoint.routing, self._workspace.service_of(endpoint.home)
        shapes, names = "\n".join(route.shapes or routing.syntax(route.path)), "\n".join(route.names)
        is_ordered = routing.is_ordered and route.keeps_order
        return RouteRow(*place, service, route.method, route.path, shapes, names, is_ordered)


def _edges(row: RouteRow, endpoint: Endpoint, around: Address) -> Iterator[EdgeRow]:
    own: Address = None, endpoint_id(row.endpoint, row.service)
    yield (around[0], TOP_LEVEL), own, "contains", row.line, row.column, False, None
    # Calls in an anonymous function belong to the enclosing definition, so a route to one points there too.
    for kind, handlers in (("calls", endpoint.route.handlers), ("references", endpoint.route.middleware)):
        for handler in handlers:
            yield own, handler.address or around, kind, row.line, row.column, handler.inferred, None
