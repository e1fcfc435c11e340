"""Turn a commit's graph into the rows that are published.

Invariant: nothing is copied from a file but names, masked code, and manifests and records without their secret values.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import cache
from itertools import chain
from typing import NamedTuple

from kengraph.code.language import Language
from kengraph.endpoints.placing import OVER_A_NETWORK
from kengraph.frameworks.file_types import language_named, language_of
from kengraph.model.endpoints import Manner
from kengraph.model.errors import Warn
from kengraph.model.graph import CODE_KINDS, RECORDS_PATH, Node
from kengraph.model.memory import collector_paused
from kengraph.model.settings import Settings
from kengraph.model.text import first_few
from kengraph.model.text_files import MINIFIED
from kengraph.publish.code_files import File, masked_files, names_by_file
from kengraph.publish.ecosystems import Declared, declared_in
from kengraph.publish.meanings import meanings
from kengraph.publish.node_rows import node_rows
from kengraph.publish.schema import Row, storable
from kengraph.publish.traffic_rows import request_rows, route_rows, service_name_rows
from kengraph.query.dispatch import overridden_by
from kengraph.sources.reduced.secret_values import without_tokens
from kengraph.sources.source import ABSENT
from kengraph.store.reader import GraphReader, StoredEdge

_RUN_THE_HANDLER = (Manner.TEST, *OVER_A_NETWORK)
_MAX_NAMED = 5  # files in a warning


class Contents(NamedTuple):
    """Each row is that of its table, without the graph."""

    declared: Declared
    import_roots: list[str]
    files: list[File]
    nodes: list[Row]
    edges: list[Row]
    overrides: list[Row]
    unresolved: list[Row]
    external_modules: list[Row]
    routes: list[Row]
    requests: list[Row]
    service_names: list[Row]


@collector_paused()
def contents_of(graph: GraphReader, settings: Settings, warn: Warn) -> Contents:
    _warn_of_skipped_code(graph, warn)
    nodes = {key: graph.node(key) for key in graph.all_nodes()}
    edges, unresolved = list(graph.all_edges()), list(graph.bulk.unresolved())
    languages = {file.path: language_named(file.language) for file in graph.bulk.files() if file.is_code}
    code = {key for key, node in nodes.items() if node.kind in CODE_KINDS}
    containing = [edge for edge in edges if edge.kind == "contains" and edge.path != RECORDS_PATH]
    containers = {edge.target: edge.source for edge in containing if edge.source in code}
    sites = (edge.site for edge in edges if edge.target in code and edge.kind != "contains")
    names, declared = names_by_file(nodes.values()), declared_in(graph)
    files = masked_files(graph, names, chain(sites, (call[2:] for call in unresolved)))
    offered = [file.path for file in files if not file.is_test] if declared.provided else []
    stored = cache(storable)
    return Contents(
        declared=declared,
        import_roots=list(settings.import_roots),
        files=files,
        nodes=list(node_rows(graph, nodes, containers, languages, names, meanings(graph, offered))),
        edges=_edge_rows(graph, edges),
        overrides=list(_override_rows(graph, edges)),
        unresolved=[(source, line, col, stored(name), stored(path)) for source, name, path, line, col in unresolved],
        external_modules=sorted(set(_external_modules(nodes, edges, languages))),
        routes=list(route_rows(graph)),
        requests=list(request_rows(graph)),
        service_names=list(service_name_rows(graph, settings.hosts)),
    )


def _warn_of_skipped_code(graph: GraphReader, warn: Warn) -> None:
    skipped = [
        path for path, why in graph.summary.skipped() if why in ABSENT or (language_of(path) and why != MINIFIED)
    ]
    if skipped:
        warn(f"not published, since it was skipped: {first_few(skipped, _MAX_NAMED)}. `kg status` says why.")


def _edge_rows(graph: GraphReader, edges: list[StoredEdge]) -> list[Row]:
    called, stored = {edge.site for edge in edges if edge.kind == "calls"}, cache(storable)
    running = (made for made in graph.traffic.requests() if made.request.manner in _RUN_THE_HANDLER)
    called.update((made.file, made.request.line, made.request.column) for made in running)
    return [
        (source, target, receiver, line, column, inferred, (path, line, column) in called, kind, stored(path))
        for source, target, kind, path, line, column, inferred, receiver in edges
    ]


def _override_rows(graph: GraphReader, edges: list[StoredEdge]) -> Iterator[Row]:
    for method in sorted({edge.source for edge in edges if edge.kind == "overrides"}):
        bases, receivers = overridden_by(graph, method)
        yield from ((method, base, receivers) for base in bases)


def _external_modules(
    nodes: Mapping[int, Node], edges: list[StoredEdge], languages: Mapping[str, Language | None]
) -> Iterator[Row]:
    """Yield the ecosystem and name of each dependency's module that is imported, and of its package."""
    imported = {(languages.get(e.path), e.target) for e in edges if e.kind == "imports" and not nodes[e.target].path}
    for language, key in imported:
        name = nodes[key].fqn
        if language and not (ecosystem := language.ecosystem).is_standard(name):
            spellings = filter(None, (name, ecosystem.package_of(name)))
            yield from ((ecosystem.name, storable(without_tokens(each))) for each in spellings)
