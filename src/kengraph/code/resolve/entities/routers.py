"""Identify routers: the objects, lists and classes that routes are added to."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from kengraph.code.facts import Op
from kengraph.code.resolve.addresses import declaration_named
from kengraph.code.resolve.entities.routing import Routing
from kengraph.code.resolve.entities.spots import Spot
from kengraph.code.resolve.entities.tracer import Tracer
from kengraph.code.resolve.memo import memoised
from kengraph.code.resolve.values import MAX_ALTERNATIVES
from kengraph.code.resolve.workspace import Declaration

if TYPE_CHECKING:
    from kengraph.code.resolve.resolver import Resolver

Site: TypeAlias = Spot | Declaration


class Router(NamedTuple):
    # The calls that returned it, then the place that creates it. A factory that is called twice makes two routers.
    sites: tuple[Site, ...]
    routing: Routing | None  # None for anything else that routes can be listed in, such as a list or a class

    def is_same(self, other: Router) -> bool:
        return self.sites[0] in other.sites or other.sites[0] in self.sites


class Routers:
    def __init__(self, resolver: Resolver, tracer: Tracer) -> None:
        self.memo = resolver.memo
        self._tracer = tracer
        self._routings = resolver.routings

    @memoised(())
    def of(self, spot: Spot) -> tuple[Router, ...]:
        """Return the routers that an expression may stand for."""
        found = [router for source in self._tracer.sources(spot) for router in self._made_at(source)]
        if not any(router.routing for router in found) and (declared := self._routing_named(spot)):
            found = [router._replace(routing=declared) for router in found]
        return tuple(dict.fromkeys(found))[:MAX_ALTERNATIVES]

    def _made_at(self, source: Spot) -> list[Router]:
        if source.op == Op.UNKNOWN:
            return []
        if source.op != Op.CALL:
            named = filter(None, map(declaration_named, self._tracer.meaning(source).options))
            return [Router((next(named, source),), self._routing_named(source))]
        if called := source.method_called:
            for router in self.of(called.receiver):
                if router.routing and called.name in router.routing.chaining:
                    return list(self.of(called.receiver))
                if router.routing and called.name == router.routing.branching:
                    return [Router((source,), router.routing)]
        returned = [router for result in self._tracer.results(source) for router in self.of(result) if router.routing]
        if returned:
            return [Router((source, *router.sites), router.routing) for router in returned]
        return [Router((source,), self._routing_named(source.operands[0]) or self._routing_named(source))]

    def _routing_named(self, spot: Spot) -> Routing | None:
        return next((found for found in self._routings if self._tracer.is_named(spot, found.routers)), None)

    @memoised(())
    def inside(self, spot: Spot) -> tuple[Router, ...]:
        """The routers that an expression is, or that it wraps in middleware."""
        found = [router for router in self.of(spot) if router.routing]
        for call in () if found else [source for source in self._tracer.sources(spot) if source.op == Op.CALL]:
            callee, *arguments = call.operands
            wrapped = [router for part in (*arguments, *self._tracer.results(call)) for router in self.inside(part)]
            routing = wrapped[0].routing if wrapped else None
            is_prefixed = routing and self._tracer.is_named(callee, routing.prefixers)
            found += [Router((call,), routing)] if is_prefixed else wrapped
        return tuple(dict.fromkeys(found))[:MAX_ALTERNATIVES]

    def branch(self, router: Router) -> tuple[Spot, Spot] | None:
        """For a router that stands for one path of a parent router, return the parent and the path."""
        made = router.sites[-1]
        if not (isinstance(made, Spot) and router.routing and (called := made.method_called)):
            return None
        return (
            (called.receiver, made.operands[1]) if called.name == router.routing.branching and made.arguments else None
        )
