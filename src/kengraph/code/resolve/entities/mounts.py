"""Work out where any file mounts a router: under which prefix and name, and behind which middleware."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from kengraph.code.facts import MIDDLEWARE, MOUNTS, Op
from kengraph.code.flags import MountFlag
from kengraph.code.resolve.entities.order import Order
from kengraph.code.resolve.entities.routers import Router, Routers, Site
from kengraph.code.resolve.entities.routing import Routing
from kengraph.code.resolve.entities.spots import Spot
from kengraph.code.resolve.entities.tracer import Tracer
from kengraph.code.resolve.memo import memoised
from kengraph.code.resolve.values import MAX_ALTERNATIVES, Closure, External, Function
from kengraph.model import paths
from kengraph.model.endpoints import UNKNOWN_TEXT


class Cover(NamedTuple):
    middleware: Spot
    prefix: tuple[str, ...] | None = None  # if it covers only the paths below this


class Placement(NamedTuple):
    """One way in which a router is reached."""

    home: str  # the file that makes the outermost router
    prefix: tuple[str, ...] = ()  # in pieces, outermost first, since each framework joins them in its own way
    names: tuple[tuple[str, ...], ...] = ()  # for each named router on the way, the names that it goes by
    covers: tuple[Cover, ...] = ()

    def below(self, *pieces: str, names: tuple[str, ...] = (), through: tuple[Spot, ...] = ()) -> Placement:
        covers = (*self.covers, *(Cover(spot) for spot in through if spot.op != Op.NOTHING))
        return Placement(self.home, (*self.prefix, *pieces), (*self.names, names) if names else self.names, covers)


class _Mount(NamedTuple):
    """A `mount` or a `middleware` fact, and a router that it is about. Only a mount has the last two parts."""

    router: Router
    stated: Spot
    prefixes: tuple[str, ...]  # empty if it states none

    @property
    def added(self) -> Spot:
        return self.stated.operands[0]

    @property
    def parent(self) -> Spot:
        return self.stated.operands[1]

    @property
    def name(self) -> Spot:
        return self.stated.operands[3]

    @property
    def through(self) -> Spot:
        return self.stated.operands[4]

    def has(self, flag: MountFlag) -> bool:
        return _has(self.stated, flag)


class Mounts:
    def __init__(self, tracer: Tracer, routers: Routers) -> None:
        self.memo = tracer.memo
        self._tracer = tracer
        self._routers = routers
        self._order = Order(tracer)

    def around(self, router: Router, routing: Routing, stated: Spot) -> list[Placement]:
        """Where a route or a mount on a router is, with the router's middleware that covers it."""
        added = [each for each in self._middleware().get(router.sites[-1], ()) if _applies(each, router)]
        added = [each for each in added if self._is_in_time(each, router, routing, stated)]
        found = []
        for placement in self._of_branch(router, routing, stated) or self._placements(router, routing):
            covers = [
                Cover(each.added, None if prefix is None else (*placement.prefix, prefix))
                for each in added
                for prefix in each.prefixes or (None,)
            ]
            found.append(placement._replace(covers=(*placement.covers, *covers)))
        return found

    def _is_in_time(self, middleware: _Mount, router: Router, routing: Routing, stated: Spot) -> bool:
        if middleware.has(MountFlag.COVERS_EARLIER):
            # What a function's caller adds to the router that it returns comes after all that the function adds.
            calls_between = len(middleware.router.sites) - len(router.sites)
            return calls_between > 0 or (calls_between == 0 and not self._order.is_after(stated, middleware.stated))
        if not middleware.has(MountFlag.IN_ORDER) or not self._order.is_after(middleware.stated, stated):
            return True
        return self._tracer.is_named(middleware.parent, routing.unordered_routers)

    @memoised(())
    def _of_branch(self, router: Router, routing: Routing, stated: Spot) -> tuple[Placement, ...]:
        if not (branch := self._routers.branch(router)):
            return ()
        above = self._above(branch[0], routing, stated)
        return tuple(each.below(path) for each in above for path in self._tracer.texts(branch[1]))

    @memoised(())
    def _placements(self, router: Router, routing: Routing) -> tuple[Placement, ...]:
        """An unmounted router is at the root."""
        mounts = [mount for mount in self._mounts().get(router.sites[-1], ()) if _applies(mount, router)]
        own = self._own_prefixes(router, routing, mounts)
        own_names = tuple(name for each in mounts if each.has(MountFlag.OWN) for name in self._tracer.texts(each.name))
        found: list[Placement] = []
        for mount in mounts:
            only_sets_prefix = mount.has(MountFlag.OWN) or mount.has(MountFlag.INHERITS)
            if not only_sets_prefix and not any(map(router.is_same, self._routers.of(mount.parent))):
                inner = ("",) if mount.prefixes and mount.has(MountFlag.REPLACES_OWN) else own
                names = (*self._tracer.texts(mount.name), *own_names)
                found += [
                    outer.below(prefix, piece, names=names, through=(mount.through,))
                    for outer in self._above(mount.parent, routing, mount.stated)
                    for prefix in mount.prefixes or ("",)
                    for piece in inner
                ]
        known = [each for each in found if not any(UNKNOWN_TEXT in piece for piece in each.prefix)]
        alone = [Placement(router.sites[0].unit.path).below(piece, names=own_names) for piece in own]
        return tuple(dict.fromkeys(known or found or alone))[:MAX_ALTERNATIVES]

    def _above(self, parent: Spot, routing: Routing, stated: Spot) -> list[Placement]:
        parents = self._routers.of(parent)
        found = [placement for router in parents for placement in self.around(router, routing, stated)]
        return found if parents else [Placement(parent.unit.path)]

    def _own_prefixes(self, router: Router, routing: Routing, mounts: list[_Mount]) -> tuple[str, ...]:
        made = router.sites[-1]
        for argument in made.operands if isinstance(made, Spot) else ():
            if argument.op == Op.KEYWORD and argument.text == routing.prefix_keyword:
                return self._tracer.texts(argument) or ("",)
        inheriting = (mount for mount in mounts if mount.has(MountFlag.INHERITS))
        bases = [base for mount in inheriting for base in self._routers.of(mount.parent)]
        inherited = [mount for base in bases for mount in self._mounts().get(base.sites[-1], ())]
        own = [mount for mount in (*mounts, *inherited) if mount.has(MountFlag.OWN)]
        return tuple(prefix for mount in own for prefix in mount.prefixes) or ("",)

    @memoised({})
    def _mounts(self) -> dict[Site, list[_Mount]]:
        """Return all the project's mounts, by the place that creates the mounted router."""
        mounts: dict[Site, list[_Mount]] = {}
        for entry in self._tracer.published(MOUNTS):
            child, _, prefix, *_ = entry.operands
            for mounted, prefixes in self._paired(child, prefix):
                routers = self._routers.inside(mounted) if _has(entry, MountFlag.WRAPPED) else self._routers.of(mounted)
                for router in routers:
                    mount = _Mount(router, entry, self._unless_middleware(entry, prefixes))
                    mounts.setdefault(router.sites[-1], []).append(mount)
        return mounts

    @memoised({})
    def _middleware(self) -> dict[Site, list[_Mount]]:
        """Return all middleware that is added to a router, by the place that creates the router."""
        found: dict[Site, list[_Mount]] = {}
        for entry in self._tracer.published(MIDDLEWARE):
            _, on, prefix = entry.operands
            routers = self._routers.inside(on) if _has(entry, MountFlag.WRAPPED) else self._routers.of(on)
            for router in () if self._is_path_or_router(entry) else routers:
                prefixes = self._unless_middleware(entry, self._tracer.texts(prefix))
                for covered in self._outermost(router) if _has(entry, MountFlag.EVERYWHERE) else (router,):
                    found.setdefault(covered.sites[-1], []).append(_Mount(covered, entry, prefixes))
        return found

    @memoised(())
    def _outermost(self, router: Router) -> tuple[Router, ...]:
        mounts = (mount for mount in self._mounts().get(router.sites[-1], ()) if _applies(mount, router))
        parents = (parent for mount in mounts for parent in self._routers.of(mount.parent))
        return tuple({top: None for parent in parents for top in self._outermost(parent)}) or (router,)

    def _is_path_or_router(self, entry: Spot) -> bool:
        """One call may take a path, middleware and routers, and a rule cannot tell their names apart."""
        given = entry.operands[0]
        if _has(entry, MountFlag.MAY_BE_MIDDLEWARE) and any(t != UNKNOWN_TEXT for t in self._tracer.texts(given)):
            return True
        return any(router.routing for router in self._routers.of(given))

    def _unless_middleware(self, entry: Spot, prefixes: tuple[str, ...]) -> tuple[str, ...]:
        is_in_doubt = _has(entry, MountFlag.MAY_BE_MIDDLEWARE) and prefixes == (UNKNOWN_TEXT,)
        return () if is_in_doubt and self._is_code(entry.operands[2]) else prefixes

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
    return mount.router.is_same(router) and paths.can_affect(mount.parent.unit.path, router.sites[0].unit.path)


def _has(stated: Spot, flag: MountFlag) -> bool:
    return flag in stated.text.split()
