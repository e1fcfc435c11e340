"""Find the requests whose endpoint was there at the base, and is gone."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator

from kengraph.model.changes import Finding
from kengraph.model.endpoints import REMOTE_METHOD, UNKNOWN_TEXT, Made, Manner, Served, Slot, route_name_in
from kengraph.model.text import indent_of
from kengraph.query.check.references import is_comparable
from kengraph.query.comparison import Comparison

_EXPECTS_NO_ROUTE = re.compile(r"(?i)\b(404|405|410)\b|not_?found|not_?allowed|NoReverseMatch|RoutingError")
_LINES_OF_EXPECTATION = 4


def broken_requests(comparison: Comparison) -> Iterator[Finding]:
    old, new = comparison.old, comparison.new
    routes = new.traffic.routes()
    kept = {label for served in routes for label in _labels(served)}
    lost = [served for served in old.traffic.routes() if not kept.issuperset(_labels(served))]
    by_endpoint = {served.endpoint: served for served in lost if not _may_be_unread(comparison, served)}
    if not by_endpoint:
        return
    went_to: dict[tuple[str, ...], list[tuple[str, Served]]] = defaultdict(list)
    for made, endpoint in old.traffic.placed():
        served = by_endpoint.get(endpoint)
        if served and (served.route.service, route_name_in(made.request.url) or served.route.endpoint) not in kept:
            went_to[_address(made)].append((comparison.path_now(made.file), served))
            if served.route.method == REMOTE_METHOD:
                yield from _of_lost_service(comparison, made, served)
    # A catch-all now answers such a request, but not with what was meant.
    catch_alls = {served.endpoint for served in routes if Slot.REST in served.route.shapes}
    still_served = {
        made
        for made, endpoint in new.traffic.placed()
        if endpoint not in catch_alls or any(Slot.REST in each.route.shapes for _, each in went_to[_address(made)])
    }
    for made in new.traffic.requests():
        if made not in still_served and made.request.manner is not Manner.GUESS:
            yield from _findings(comparison, made, went_to[_address(made)])


def _findings(comparison: Comparison, made: Made, earlier: list[tuple[str, Served]]) -> Iterator[Finding]:
    """A request on a new line counts too, if one like it went to the endpoint."""
    request = made.request
    is_new = comparison.is_new_line(made.file, request.line)
    served = next((served for file, served in earlier if file == made.file or is_new), None)
    if served and not _expects_no_route(comparison, made):
        target, name = comparison.old.node(served.endpoint), route_name_in(request.url)
        if name:
            message = f"`{name}` was the name of {target.name}, and no route has it now."
        else:
            message = _went_to(made, target.name)
        yield Finding("broken-request", made.file, request.line, target.id, message)


def _of_lost_service(comparison: Comparison, made: Made, served: Served) -> Iterator[Finding]:
    """A call of a remote procedure is a request only while its service is declared. `made` is from the base."""
    old, new, before = comparison.old, comparison.new, (made.file, made.request.line, made.request.column)
    if not is_comparable(comparison, made.file) or not (now := comparison.site_now(*before)):
        return
    path, line, column = now
    known = {old.node(edge.target).id for edge in old.at(*before)}
    meanings = (new.node(edge.target) for edge in new.at(path, line, column))
    if not new.traffic.manners_at(path, line, column) and all(each.id in known or not each.path for each in meanings):
        target = old.node(served.endpoint)
        yield Finding("broken-request", path, line, target.id, _went_to(made, target.name))


def _went_to(made: Made, endpoint: str) -> str:
    shown = f"{made.request.method} {made.request.url.replace(UNKNOWN_TEXT, '…')}".strip()
    return f"`{shown}` went to {endpoint}, which is gone."


def _labels(served: Served) -> list[tuple[str, str]]:
    route = served.route
    return [(route.service, label) for label in (route.endpoint, *route.names.splitlines())]


def _address(made: Made) -> tuple[str, ...]:
    return made.request.method, made.request.url, made.request.base


def _may_be_unread(comparison: Comparison, served: Served) -> bool:
    now = comparison.path_now(served.file)
    return comparison.is_skipped(now) or comparison.is_newly_partial(now)


def _expects_no_route(comparison: Comparison, made: Made) -> bool:
    line, last = made.request.line, comparison.new.node(made.source).end_line or 0
    lines = comparison.new.lines(made.file)
    nearby = lines[line - 1 : min(last, line + _LINES_OF_EXPECTATION)]
    # The line above counts if it opens a block, as `with raises(...)` does. Otherwise it is about an earlier request.
    if line > 1 and indent_of(lines[line - 2]) < indent_of(lines[line - 1]):
        nearby = [lines[line - 2], *nearby]
    return made.request.manner is Manner.TEST and bool(_EXPECTS_NO_ROUTE.search("\n".join(nearby)))
