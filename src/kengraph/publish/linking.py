"""Find a repository's edges into the repositories that it depends on, and store them."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from kengraph.code.resolve.dependencies import on_path
from kengraph.publish.catalog import Providers, Repository, current_repositories
from kengraph.publish.meanings import relied_on
from kengraph.publish.schema import storable
from kengraph.publish.server import Server
from kengraph.publish.workbench import Checkout, Workbench, owner_of, published_checkout
from kengraph.store.reader import GraphReader


class Link(NamedTuple):
    source: str
    provider: int
    line: int
    column: int
    inferred: bool
    is_called: bool
    kind: str
    path: str
    target: str
    receiver: str | None


class Linking(NamedTuple):
    """How a repository was linked against one provider."""

    provider: int
    against: int
    folders: list[str]
    users: list[str]
    consulted: dict[int, list[str]]
    relied_on: list[str]


class Linked(NamedTuple):
    links: list[Link]
    linkings: list[Linking]


class Libraries(NamedTuple):
    checkouts: list[Checkout]
    graphs: dict[int, int]  # by repository
    folders: dict[int, list[str]]


def fetch_libraries(server: Server, providers: Providers, only: dict[str, list[str]] | None = None) -> Libraries:
    """`only` limits the files, as `consulted` lists them."""

    def checkout(library: Repository) -> Checkout:
        files = only.get(str(library.key), []) if only else None
        return published_checkout(server, library, files, with_tests=False).of_packages(providers.packages[library.key])

    found = current_repositories(server, "repository_key = ANY(%s)", list(providers.packages))
    return Libraries(list(map(checkout, found)), {each.key: each.graph for each in found}, providers.folders())


def link(workbench: Workbench, own: Checkout, libraries: Libraries) -> Linked:
    if not libraries.checkouts:
        return Linked([], [])
    with workbench.graph_of([own, *libraries.checkouts]) as graph:
        links, users = _links(graph, own.key)
        linkings = [
            Linking(key, against, libraries.folders[key], *_involved(graph, key, users[key], links))
            for key, against in libraries.graphs.items()
        ]
    return Linked(links, linkings)


def _links(graph: GraphReader, own: int) -> tuple[list[Link], dict[int, set[str]]]:
    """Return the links, and by provider the paths on the workbench of the files that have them."""
    owners = {key: owner_of(node.id) for key in graph.all_nodes() if (node := graph.node(key)).path}
    edges = [edge for edge in graph.all_edges() if owner_of(edge.path)[0] == own]
    called = {edge.site for edge in edges if edge.kind == "calls"}
    links, users = [], defaultdict(set)
    for edge in edges:
        provider, target = owners.get(edge.target, (own, ""))
        holder, source = owners.get(edge.source, (own, graph.node(edge.source).id))
        if provider == own or holder != own or edge.kind == "contains":
            continue
        receiver = None
        if edge.receiver is not None:
            receivers_owner, receivers_id = owners[edge.receiver]
            receiver = storable(receivers_id) if receivers_owner == provider else ""
        place = edge.line, edge.column, edge.inferred, edge.site in called, edge.kind, owner_of(edge.path)[1]
        links.append(Link(storable(source), provider, *place, storable(target), receiver))
        users[provider].add(edge.path)
    return links, users


def _involved(
    graph: GraphReader, provider: int, users: set[str], links: list[Link]
) -> tuple[list[str], dict[int, list[str]], list[str]]:
    """Return a linking's `users`, `consulted` and `relied_on`."""
    looked_up, consulted = graph.bulk.looked_up_by(users), defaultdict(list)
    ids = {link.target for link in links if link.provider == provider}
    for file in graph.bulk.files():
        if file.path in users or on_path(file.path) in looked_up:
            key, path = owner_of(file.path)
            consulted[key].append(path)
            if key == provider:
                ids.update(storable(owner_of(id_)[1]) for id_ in relied_on(graph, file.path, looked_up))
    return sorted(owner_of(path)[1] for path in users), consulted, sorted(ids)


def store_links(server: Server, graph: int, linked: Linked) -> None:
    """Replace a graph's links."""
    for table in ("links", "linkings"):
        server.run(f"DELETE FROM {table} WHERE graph = %s", (graph,))
    keys = _keys(server, graph, (id_ for link in linked.links for id_ in (link.source, link.path)))
    # A definition that is named by a masked string, or made by a project's own rule, has another id on the workbench.
    server.copy("links", ((graph, keys.get(link.source) or keys[link.path], *link[1:]) for link in linked.links))
    server.copy(
        "linkings", ((graph, *each[:4], json.dumps(each.consulted), each.relied_on) for each in linked.linkings)
    )


def _keys(server: Server, graph: int, ids: Iterable[str]) -> dict[str, int]:
    return dict(
        server.rows("SELECT id, key FROM graph_nodes WHERE graph = %s AND id = ANY(%s)", (graph, list(set(ids))))
    )
