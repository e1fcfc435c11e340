"""Write a graph and make it current, in one transaction; and delete graphs."""

from __future__ import annotations

from collections.abc import Collection, Iterable

from kengraph.model.errors import UsageError
from kengraph.model.version import VERSION
from kengraph.publish import schema
from kengraph.publish.contents import Contents
from kengraph.publish.ecosystems import Package
from kengraph.publish.identity import Identity
from kengraph.publish.linking import Linked, store_links
from kengraph.publish.schema import Row
from kengraph.publish.server import Server


def write(server: Server, own: Identity, commit: str, contents: Contents, linked: Linked) -> int:
    """Return the repository's key. Rival publishes of one repository take turns, and the last is current."""
    with server.writing():
        key, previous = _locked(server, own)
        graph = server.value(
            "INSERT INTO graphs (repository, commit, kg_version, import_roots) VALUES (%s, %s, %s, %s) RETURNING key",
            (key, commit, VERSION, contents.import_roots),
        )
        provided = {package.key for package in contents.declared.provided}
        tables: dict[str, Iterable[Row]] = {
            "graph_files": contents.files,
            "graph_nodes": contents.nodes,
            "graph_edges": contents.edges,
            "graph_overrides": contents.overrides,
            "graph_unresolved": contents.unresolved,
            "external_modules": contents.external_modules,
            "routes": contents.routes,
            "requests": contents.requests,
            "service_names": contents.service_names,
            "packages": map(_package_row, contents.declared.provided),
            "requirements": ((*_package_row(each), each.key in provided) for each in contents.declared.required),
        }
        for table, rows in tables.items():
            server.copy(table, ((graph, *row) for row in rows))
        store_links(server, graph, linked)
        _delete_rows(server, schema.OF_CURRENT_GRAPHS, [previous] if previous else [])
        server.run(
            "UPDATE repositories SET graph = %s, origin = coalesce(%s, origin) WHERE key = %s", (graph, own.origin, key)
        )
    return key


def _package_row(package: Package) -> Row:
    return package.ecosystem, package.name, schema.storable(package.manifest), schema.storable(package.folder)


def _locked(server: Server, own: Identity) -> tuple[int, int | None]:
    sql = """INSERT INTO repositories (name) VALUES (%s)
             ON CONFLICT (name) DO UPDATE SET origin = repositories.origin RETURNING key, graph, origin"""
    ((key, graph, origin),) = server.rows(sql, (own.name,))
    check_origin(own, origin)
    return key, graph


def check_origin(own: Identity, published: str | None) -> None:
    if own.origin and published and own.origin != published:
        raise UsageError(
            f"The name {own.name} belongs to {published}, and this is {own.origin}. Choose another with --name. "
            f"If the repository has moved, first run `kg publish --withdraw --name {own.name}`."
        )


def prune(server: Server, key: int, keep: int) -> int:
    """Delete all but the last `keep` commits, and a commit's earlier copies. 0 keeps every commit."""
    with server.writing():
        server.run("SELECT FROM repositories WHERE key = %s FOR UPDATE", (key,))
        graphs = server.rows("SELECT commit, key FROM graphs WHERE repository = %s ORDER BY key", (key,))
        kept = sorted(dict(graphs).values())[-keep:]
        unwanted = [graph for _, graph in graphs if graph not in kept]
        _delete_graphs(server, unwanted)
    return len(unwanted)


def delete_repository(server: Server, key: int) -> int:
    """Return the number of its graphs."""
    with server.writing():
        server.run("UPDATE repositories SET graph = NULL WHERE key = %s", (key,))
        graphs = [graph for (graph,) in server.rows("SELECT key FROM graphs WHERE repository = %s", (key,))]
        _delete_rows(server, schema.OF_CURRENT_GRAPHS, graphs)
        _delete_graphs(server, graphs)
        for table in ("links", "linkings"):
            server.run(f"DELETE FROM {table} WHERE provider = %s", (key,))
        server.run("DELETE FROM repositories WHERE key = %s", (key,))
    return len(graphs)


def _delete_graphs(server: Server, graphs: list[int]) -> None:
    _delete_rows(server, schema.OF_EVERY_GRAPH, graphs)
    server.run("DELETE FROM graphs WHERE key = ANY(%s)", (graphs,))


def _delete_rows(server: Server, tables: Collection[str], graphs: list[int]) -> None:
    for table in tables if graphs else ():
        server.run(f"DELETE FROM {table} WHERE graph = ANY(%s)", (graphs,))
