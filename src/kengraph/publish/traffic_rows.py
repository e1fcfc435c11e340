"""The rows by which a repository's requests and routes meet those of the others."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from kengraph.endpoints.addresses import address_of
from kengraph.endpoints.placing import OVER_A_NETWORK
from kengraph.model import paths
from kengraph.model.endpoints import REMOTE_METHOD, UNKNOWN_TEXT, Manner, Served, route_name_in, without_query
from kengraph.packages.services import service_folders
from kengraph.publish.schema import Row, storable
from kengraph.sources.reduced.secret_values import without_tokens
from kengraph.store.reader import GraphReader

# A password may have a slash. After a host or a port, an `@` is part of the path, as in `/users/@me`.
_CREDENTIALS = re.compile(r"(?<=//)(?:[^/:]*:(?!\d+/).*|[^/]*)@")
# A part of a path that is long, and mixes letters with digits or has many capitals, may be a key.
_MAYBE_KEY = re.compile(r"(?<=[^/]/)(?=[^/]{12})(?=[^/]*\d|(?:[^/A-Z]*[A-Z]){5})[^/]+")


def served_routes(graph: GraphReader) -> list[Served]:
    """A client has its own copy of a remote procedure's declaration, so only a repository with a server offers it."""
    routes = graph.traffic.routes()
    return [each for each in routes if each.route.method != REMOTE_METHOD or graph.outgoing(each.endpoint, "calls")]


def route_rows(graph: GraphReader) -> Iterator[Row]:
    for file, endpoint, route in served_routes(graph):
        if not paths.is_test(file):
            route = route._replace(path=without_tokens(route.path), shapes=without_tokens(route.shapes))
            row = (without_tokens(graph.node(endpoint).id), file, *route)
            yield tuple(storable(each) if isinstance(each, str) else each for each in row)


def request_rows(graph: GraphReader) -> Iterator[Row]:
    """Yield the requests that go to no service of the repository, without the parts of a URL that hold secrets."""
    for file, source, request in graph.traffic.unplaced(*OVER_A_NETWORK):
        if request.method != REMOTE_METHOD and address_of(request.url) and not route_name_in(request.url):
            url = _MAYBE_KEY.sub(UNKNOWN_TEXT, _CREDENTIALS.sub("", without_query(request.url)))
            texts = map(storable, (request.method, without_tokens(url), request.base, request.manner.value))
            yield storable(file), source, request.line, request.column, *texts
    yield from _remote_call_rows(graph)


def _remote_call_rows(graph: GraphReader) -> Iterator[Row]:
    """Their URL is the procedure's full path, which is the same in every repository."""
    for _, endpoint, route in {each.endpoint: each for each in graph.traffic.routes()}.values():
        if route.method == REMOTE_METHOD and not graph.outgoing(endpoint, "calls"):
            texts = REMOTE_METHOD, storable(without_tokens(route.path)), "", Manner.NETWORK.value
            for file, source, request in graph.traffic.requests_to(endpoint):
                yield storable(file), source, request.line, request.column, *texts


def service_name_rows(graph: GraphReader, hosts: Iterable[str]) -> Iterator[tuple[str, str, bool]]:
    """Yield each name of a service, its folder, and whether the setting `hosts` gave it."""
    folders = service_folders(file.path for file in graph.bulk.files())
    yield from ((paths.base_name(folder), folder, False) for folder in folders)
    yield from ((name, paths.parent(manifest), False) for name, manifest in graph.traffic.package_names())
    yield from ((name, folder.strip("/."), True) for name, _, folder in (host.partition("=") for host in hosts))
