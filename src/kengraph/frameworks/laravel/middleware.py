"""The project's middleware that runs for a route: global, by alias, by group, and from its controller."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator

from kengraph.code.facts import Op
from kengraph.code.resolve.addresses import project_address
from kengraph.code.resolve.entities.routing import Handler
from kengraph.code.resolve.entities.spots import Spot
from kengraph.code.resolve.entities.tracer import Tracer
from kengraph.code.resolve.memo import memoised
from kengraph.code.resolve.values import Atom, Type, class_of, first_class
from kengraph.code.resolve.workspace import Declaration
from kengraph.frameworks.laravel.classes import methods
from kengraph.frameworks.laravel.links import admits, first_text, items, links_of, options_in

_GLOBAL = ""  # the name of the group that every route has
_ADD_TO_A_GROUP = (
    *("group", "appendToGroup", "prependToGroup", "middlewareGroup", "pushMiddlewareToGroup"),
    *("prependMiddlewareToGroup", "aliasMiddleware"),
)


class Middleware:
    def __init__(self, tracer: Tracer, service: str) -> None:
        self.memo = tracer.memo
        self._tracer = tracer
        self._resolver = tracer.resolver
        self._service = service

    def of_route(self, added: list[Spot], removed: list[Spot]) -> list[Handler]:
        """A route cannot remove global middleware."""
        excluded = set(self._among(removed))
        return [*self._named(_GLOBAL), *(each for each in self._among(added) if each not in excluded)]

    def of_controller(self, controller: Atom, action: str) -> list[Spot]:
        own, found = class_of(controller), []
        for ancestor in self._resolver.hierarchy.lineage(own) if own else ():
            stated = self._tracer.published(f"laravel middleware of {ancestor.name}")
            for owner, chain in (each.operands for each in stated if type(ancestor) is Declaration):
                first, *limits = links_of(chain)
                is_own = first_class(self._tracer.value(owner)) is ancestor
                if is_own and admits(self._tracer, [*options_in(first.arguments[1:]), *limits], action):
                    found += first.arguments[:1]
        return found

    def _among(self, spots: Iterable[Spot]) -> Iterator[Handler]:
        for item in items(self._tracer, spots):
            if item.op == Op.TEXT:
                yield from self._named(item.text.partition(":")[0]) if item.text else ()
                continue
            called = item.method_called  # as in `Limit::using(10)`
            for atom in self._tracer.value(called.receiver if called else item).of_kind(Type):
                run = [each for name in ("handle", "terminate") for each in methods(self._resolver, atom, name)]
                addresses = [project_address(each.declaration) for each in run] or [project_address(class_of(atom))]
                yield from (Handler(address) for address in addresses if address)

    @memoised(())
    def _named(self, name: str) -> tuple[Handler, ...]:
        return tuple(self._among(self._registered().get(name, ())))

    @memoised({})
    def _registered(self) -> dict[str, list[Spot]]:
        """What each alias and each group stands for."""
        found: dict[str, list[Spot]] = defaultdict(list)
        chains = self._tracer.published_in(self._service, "laravel middleware")
        for name, given in (link for chain in chains for link in links_of(chain)):
            if name == "alias":
                for alias in options_in(given):
                    found[alias.name] += alias.arguments
            elif name in ("use", "append", "prepend"):
                found[_GLOBAL] += given
            elif name in ("web", "api"):
                found[name] += [each for at, each in enumerate(given) if not _is_removal(each, at)]
            elif name in _ADD_TO_A_GROUP and (group := first_text(self._tracer, given)):
                found[group] += given[1:]
        return dict(found)


def _is_removal(argument: Spot, position: int) -> bool:
    """In `web(append, prepend, remove)`."""
    return argument.text == "remove" if argument.op == Op.KEYWORD else position == 2


@memoised(None)
def middleware_of(tracer: Tracer, service: str) -> Middleware:
    return Middleware(tracer, service)
