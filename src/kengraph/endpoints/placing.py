"""Decide which service each request goes to, and so which endpoints. docs/requests.md gives the rules for users."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from posixpath import commonpath
from typing import NamedTuple

from kengraph.endpoints.addresses import Address, ServiceNames, address_of
from kengraph.endpoints.procedures import Declared, Procedures
from kengraph.endpoints.router import Router
from kengraph.endpoints.shapes import HOLE, filled, is_catch_all
from kengraph.model import paths
from kengraph.model.endpoints import (
    IGNORES_CASE,
    REMOTE_METHOD,
    SERVICE_MARK,
    UNKNOWN_TEXT,
    Made,
    Manner,
    Served,
    path_after_name,
    route_name_in,
)
from kengraph.packages.services import services_around

MANY_PATHS = 3  # with fewer, a base that names no service could fit one by chance
_MAX_PATHS_TO_VOTE = 60
OVER_A_NETWORK = (Manner.NETWORK, Manner.PAGE)


class Placed(NamedTuple):
    made: Made
    served: Served
    inferred: bool


class _Shift(NamedTuple):
    """How a client's paths become a service's, since proxies and unknown bases add and remove prefixes."""

    service: str
    dropped: str = ""
    added: str = ""


class Placer:
    def __init__(
        self, routes: Iterable[Served], services: Collection[str], names: ServiceNames, testing: Collection[str] = ()
    ) -> None:
        """`testing` are the files that make requests with a test client."""
        by_service = defaultdict(list)
        declared = []
        for served in routes:
            if served.route.method == REMOTE_METHOD:
                declared.append(Declared(served.route.path, served.file, served.route.names, served))
            else:
                by_service[served.route.service].append(served)
        self._procedures = Procedures(declared)
        self._routers = {service: Router(by_service[service], testing) for service in sorted(by_service)}
        self._services = set(services)
        self._names = names

    def place(self, requests: Iterable[Made]) -> Iterator[Placed]:
        """Requests over a network that share a base are placed together, so give all of those or none."""
        by_base: dict[tuple[str, str | None, str, str], list[tuple[Made, Address]]] = defaultdict(list)
        for made in requests:
            request, address = made.request, address_of(made.request.url)
            if request.method == REMOTE_METHOD:
                service, _, method = request.url[1:].partition("/")
                copies, inferred = self._procedures.meant(service, method, request.base, made.file)
                yield from (Placed(made, each.subject, inferred) for each in copies[:1])
            elif route_name_in(request.url):
                yield from self._near(made, None)
            elif address is None:
                continue
            elif request.manner in OVER_A_NETWORK:
                own = next(services_around(made.file, self._services))
                by_base[own, address.host, address.port, request.base].append((made, address))
            elif request.manner is Manner.TEST or not address.host or address.is_on_this_machine:
                yield from self._near(made, address)
        for sharing in by_base.values():
            for part in self._told_apart(sharing):
                yield from self._with_one_base(part)

    def serving(self, path: str, method: str) -> list[Served]:
        """What each service would answer with."""
        return [served for router in self._routers.values() for served in router.serving(path, method, "")]

    def _near(self, made: Made, address: Address | None) -> list[Placed]:
        """Place a request to the requester's own application: its service, or else the only one that fits."""
        for service in services_around(made.file, self._services):
            if router := self._routers.get(service):
                found = self._routed(made, address, router)
                if found or router.serves_an_application:
                    return _placed(made, found, address is not None and address.host == "")
        reached = made.request.base.split(SERVICE_MARK)[1:]
        routers = [router for service, router in self._routers.items() if not reached or service in reached]
        fitting = [found for router in routers if (found := self._routed(made, address, router))]
        return _placed(made, fitting[0], not reached) if len(fitting) == 1 else []

    def _routed(self, made: Made, address: Address | None, router: Router) -> list[Served]:
        request = made.request
        if address is None:
            return _by_name(made, router)
        if address.host is None and not request.url.startswith("/") and request.manner is not Manner.TEST:
            return []  # it is relative to a page that we do not know
        if _is_unknown(address.path):
            return []
        found = router.serving(address.path, request.method, made.file, needs_words=address.host == "")
        if request.manner is not Manner.LINK:
            return found
        # A link that only a catch-all fits is more likely to a static file. One with no method is to a page.
        found = [each for each in found if address.path == "/" or not is_catch_all(each.route.shapes)]
        return [each for each in found if each.route.method == "GET"] or found

    def _told_apart(self, sharing: list[tuple[Made, Address]]) -> list[list[tuple[Made, Address]]]:
        """Unknown bases with no name need not be one. A file with many paths may be the client of another party."""
        first, base = sharing[0]
        by_file = defaultdict(list)
        for made, address in sharing:
            by_file[made.file].append((made, address))
        if base.host != "" or first.request.base or len(by_file) == 1:
            return [sharing]
        parts = list(by_file.values())
        foreign = [part for part in parts if self._is_foreign(part)]
        rest = [each for part in parts if part not in foreign for each in part]
        return [*foreign, rest] if rest and self._best_shift(rest, None) else parts

    def _is_foreign(self, requests: list[tuple[Made, Address]]) -> bool:
        has_many = len({address.path for _, address in requests}) >= 2 * MANY_PATHS
        return has_many and self._best_shift(requests, None) is None

    def _with_one_base(self, sharing: list[tuple[Made, Address]]) -> Iterator[Placed]:
        first, base = sharing[0]
        named = self._names.of_host(base) if base.host else self._names.of_variable(first.request.base)
        shift = self._best_shift(sharing, named)
        for made, address in sharing:
            found = self._shifted(made, address, shift, needs_words=named is None) if shift else []
            is_to_own_page = made.request.manner is Manner.PAGE and address.host is None
            is_to_live_server = paths.is_test(made.file) and not address.host
            if found:
                yield from _placed(made, found, named is None or shift != _Shift(named))
            elif named is None and (is_to_own_page or is_to_live_server or address.is_on_this_machine):
                yield from self._near(made, address)

    def _best_shift(self, sharing: list[tuple[Made, Address]], named: str | None) -> _Shift | None:
        """A base that names no service belongs to the one that alone fits most of its many paths."""
        by_path = {address.path: (made, address) for made, address in sharing}
        voters = [by_path[path] for path in sorted(by_path)[:_MAX_PATHS_TO_VOTE]]
        if named is None and len(voters) < MANY_PATHS:
            return None
        votes = {
            shift: sum(self._supports(made, address, shift) for made, address in voters)
            for shift in self._shifts([address for _, address in voters], named)
        }
        most = max(votes.values(), default=0)
        winners = [shift for shift, count in votes.items() if count == most]
        if named is not None:
            return next(iter(winners), None)
        is_clear = most >= MANY_PATHS and 2 * most > len(voters) and len({shift.service for shift in winners}) == 1
        return winners[0] if is_clear else None

    def _supports(self, made: Made, address: Address, shift: _Shift) -> bool:
        """A path that only fills parameters would fit any service."""
        words = set(address.path.lower().split("/")) - {""}
        found = self._shifted(made, address, shift, needs_words=True)
        shapes = (each.route.shapes.removeprefix(shift.added).replace(IGNORES_CASE, "").lower() for each in found)
        return any(words.intersection(re.split("[/\n]", each)) for each in shapes)

    def _shifts(self, addresses: list[Address], named: str | None) -> Iterator[_Shift]:
        shared = commonpath([address.path for address in addresses]) if len(addresses) >= MANY_PATHS else "/"
        droppable = sorted(paths.ancestors(shared.rstrip("/") + "/"))
        for service, router in self._routers.items():
            if named in (None, service):
                yield from (_Shift(service, dropped) for dropped in droppable)
                if not addresses[0].host:
                    yield from (_Shift(service, "", added) for added in router.prefixes[1:])

    def _shifted(self, made: Made, address: Address, shift: _Shift, needs_words: bool) -> list[Served]:
        path = address.path.removeprefix(shift.dropped)
        if not path.startswith("/") or _is_unknown(path):
            return []
        return self._routers[shift.service].serving(shift.added + path, made.request.method, made.file, needs_words)


def _by_name(made: Made, router: Router) -> list[Served]:
    """The routes for a URL that is made from a route's name, to which a path may be added."""
    url, method, file = made.request.url, made.request.method, made.file
    name = route_name_in(url) or ""
    if rest := path_after_name(url).replace(UNKNOWN_TEXT, HOLE):
        starts = {filled(each.route.shapes.partition("\n")[0]) for each in router.named(name, "", file)}
        return [each for start in sorted(starts) for each in router.serving(start + rest, method, file)]
    shown = router.named(name, "GET", file) if not method else []
    return shown or router.named(name, method, file)


def _is_unknown(path: str) -> bool:
    return HOLE in path and not path.strip(HOLE + "/")


def _placed(made: Made, found: list[Served], is_service_inferred: bool) -> list[Placed]:
    is_tie = len({served.endpoint for served in found}) > 1
    return [Placed(made, each, is_service_inferred or is_tie or UNKNOWN_TEXT in each.route.path) for each in found]
