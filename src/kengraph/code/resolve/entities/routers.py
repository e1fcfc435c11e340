"""Identify routers, and work out the prefixes under which any file mounts each of them."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from kengraph.code.facts import MOUNTS, Op
from kengraph.code.flags import MountFlag
from kengraph.code.resolve.addresses import declaration_named
from kengraph.code.resolve.entities.routing import Routing
from kengraph.code.resolve.entities.tracer import UNKNOWN_TEXT, Spot, Tracer
from kengraph.code.resolve.memo import memoised
from kengraph.code.resolve.values import MAX_ALTERNATIVES, Closure, External, Function
from kengraph.code.resolve.workspace import Declaration
from kengraph.model.paths import is_test

if TYPE_CHECKING:
    from kengraph.code.resolve.resolver import Resolver

Site: TypeAlias = Spot | Declaration
Prefix: TypeAlias = tuple[str, ...]  # in pieces, outermost first, since each framework joins them in its own way


class Router(NamedTuple):
    # The calls that returned it, then the place that creates it. A factory that is called twice makes two routers.
    sites: tuple[Site, ...]
    routing: Routing | None  # None for anything else that routes can be listed in, such as a list or a class

    def is_same(self, other: Router) -> bool:
        return self.sites[0] in other.sites or other.sites[0] in self.sites


class _Mount(NamedTuple):
    child: Router
    parent: Spot
    prefixes: tuple[str, ...]  # empty if it states none
    flags: set[MountFlag]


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
            for router in self.of(called[0]):
                if router.routing and called[1] in router.routing.chaining:
                    return list(self.of(called[0]))
                if router.routing and called[1] == router.routing.branching:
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
        return (called[0], made.operands[1]) if called[1] == router.routing.branching and made.operands[1:] else None

    @memoised(())
    def prefixes(self, router: Router, routing: Routing) -> tuple[Prefix, ...]:
        """Return a prefix for each way in which a router is mounted. An unmounted router is at the root."""
        if branch := self.branch(router):
            return self._below(branch[0], self._tracer.texts(branch[1]), routing)
        mounts = [mount for mount in self._mounts().get(router.sites[-1], ()) if _applies(mount, router)]
        own = self._own_prefixes(router, routing, mounts)
        found: list[Prefix] = []
        for mount in mounts:
            only_sets_prefix = MountFlag.OWN in mount.flags or MountFlag.INHERITS in mount.flags
            if not only_sets_prefix and not any(map(router.is_same, self.of(mount.parent))):
                inner = ("",) if mount.prefixes and MountFlag.REPLACES_OWN in mount.flags else own
                outer = self._below(mount.parent, mount.prefixes or ("",), routing)
                found += [(*prefix, piece) for prefix in outer for piece in inner]
        known = [prefix for prefix in found if not any(UNKNOWN_TEXT in piece for piece in prefix)]
        return tuple(dict.fromkeys(known or found or [(piece,) for piece in own]))[:MAX_ALTERNATIVES]

    def _below(self, parent: Spot, pieces: tuple[str, ...], routing: Routing) -> tuple[Prefix, ...]:
        parents = self.of(parent)
        above = [prefix for router in parents for prefix in self.prefixes(router, routing)] if parents else [()]
        return tuple((*prefix, piece) for prefix in above for piece in pieces)

    def _own_prefixes(self, router: Router, routing: Routing, mounts: list[_Mount]) -> tuple[str, ...]:
        made = router.sites[-1]
        for argument in made.operands if isinstance(made, Spot) else ():
            if argument.op == Op.KEYWORD and argument.text == routing.prefix_keyword:
                return self._tracer.texts(argument) or ("",)
        bases = [base for mount in mounts if MountFlag.INHERITS in mount.flags for base in self.of(mount.parent)]
        inherited = [mount for base in bases for mount in self._mounts().get(base.sites[-1], ())]
        own = [mount for mount in (*mounts, *inherited) if MountFlag.OWN in mount.flags]
        return tuple(prefix for mount in own for prefix in mount.prefixes) or ("",)

    @memoised({})
    def _mounts(self) -> dict[Site, list[_Mount]]:
        """Return all the project's mounts, by the place that creates the mounted router."""
        mounts: dict[Site, list[_Mount]] = {}
        for entry in self._tracer.published(MOUNTS):
            (child, parent, prefix), flags = entry.operands, set(map(MountFlag, entry.text.split()))
            for mounted, prefixes in self._paired(child, prefix):
                if MountFlag.MAY_BE_MIDDLEWARE in flags and prefixes == (UNKNOWN_TEXT,) and self._is_code(prefix):
                    prefixes = ()
                for router in self.inside(mounted) if MountFlag.WRAPPED in flags else self.of(mounted):
                    mounts.setdefault(router.sites[-1], []).append(_Mount(router, parent, prefixes, flags))
        return mounts

    def _is_code(self, spot: Spot) -> bool:
        """Whether it is a function or what a call returns, and so more likely middleware than a path."""
        value = self._tracer.value(spot)
        is_made = any(source.op == Op.CALL for source in self._tracer.sources(spot))
        is_imported = bool(value.of_kind(External)) and spot.op != Op.MEMBER
        return is_made or is_imported or bool(value.of_kind(Function) or value.of_kind(Closure))

    def _paired(self, child: Spot, prefix: Spot) -> Iterator[tuple[Spot, tuple[str, ...]]]:
        """In a loop over a table of routers and prefixes, each row's router gets that row's prefix."""
        tracer = self._tracer
        children, prefixes = tracer.sources(child), tracer.sources(prefix)
        if child.op == prefix.op == Op.MEMBER and child.operands == prefix.operands and len(children) > 1:
            for row in tracer.value(child.operands[0]).options:
                texts = tuple(text for spot in tracer.member(row, prefix.text) for text in tracer.texts(spot))
                yield from ((spot, texts or (UNKNOWN_TEXT,)) for spot in tracer.member(row, child.text))
        else:
            yield child, (UNKNOWN_TEXT,) if len(children) > 1 and len(prefixes) > 1 else tracer.texts(prefix)


def _applies(mount: _Mount, router: Router) -> bool:
    """Whether a mount is of this router. A test's mount of an application's router does not count."""
    is_for_a_test = is_test(mount.parent.unit.path) and not is_test(router.sites[0].unit.path)
    return mount.child.is_same(router) and not is_for_a_test
