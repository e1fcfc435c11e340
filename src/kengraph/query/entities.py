"""List, match and count entities, extracted and recorded alike."""

from __future__ import annotations

import re

from kengraph.frameworks import frameworks_with_routes
from kengraph.model.arguments import one_of
from kengraph.model.errors import RecordsError
from kengraph.model.graph import NOTE_KINDS, TYPE_KINDS, is_records
from kengraph.model.paths import reading_order
from kengraph.model.record_results import NodeList, QueryResult
from kengraph.model.records import ENTITY_TYPES, normal
from kengraph.model.results import Stats
from kengraph.model.text import encodable
from kengraph.query import lookup
from kengraph.query.sites import as_edge
from kengraph.store.reader import GraphReader, StoredEdge

_OTHER_KINDS = (
    TYPE_KINDS | NOTE_KINDS | {"module", "type_alias", "import", "variable", "tag", "text", "attachment", "placeholder"}
)
_SHARED_KINDS = ("api_endpoint", "config_key", "package", "service")
_LISTABLE = (*ENTITY_TYPES, *sorted(_OTHER_KINDS.difference(ENTITY_TYPES)))
_QUALIFIED_NAME = re.compile(r"\S*[.:/#]\S*|\S+::.*")


def listed(graph: GraphReader, type: str | None, project: str | None, recorded: bool, limit: int) -> NodeList:
    _check_records(graph, recorded)
    if type is not None:
        one_of(_LISTABLE, "type", type)
    is_placed_by_edges = type in _SHARED_KINDS and not recorded
    store_limit = 0 if is_placed_by_edges else limit  # these are sorted below, before they are cut
    keys, total = graph.entities.listed(type, project and _storable(project), recorded, store_limit)
    graph.with_keys(keys)
    sites = {key: site for key in keys if (site := _main_site(graph, key))}
    if is_placed_by_edges:  # the application's routes before those of its tests
        keys.sort(key=lambda key: _site_order(sites[key]) if key in sites else ())
        keys = keys[: limit or None]
    edges = tuple(as_edge(graph, sites[key]) for key in keys if key in sites)
    looked_for = frameworks_with_routes() if type == "api_endpoint" and not (total or recorded or project) else ()
    return NodeList(tuple(map(graph.node, keys)), total, len(keys) < total, edges, looked_for=looked_for)


def _main_site(graph: GraphReader, key: int) -> StoredEdge | None:
    """Locate an entity with no file: at its endpoint handler's call, or else where it is declared or first named."""
    if graph.node(key).path or graph.node(key).kind not in _SHARED_KINDS:
        return None
    edges = graph.outgoing(key, "calls") or graph.incoming(key, "contains") or graph.incoming(key) + graph.outgoing(key)
    # The methods that a base class would call are inferred, and are not the handler.
    edges = [edge for edge in edges if not is_records(edge.path)]
    return min(edges, key=lambda edge: (*_site_order(edge), edge.inferred), default=None)


def _site_order(edge: StoredEdge) -> tuple[object, ...]:
    return reading_order(edge.path), edge.line


def query(graph: GraphReader, text: str, depth: int, max_nodes: int, recorded: bool) -> QueryResult:
    """Search breadth first from every match, along edges in both directions."""
    _check_records(graph, recorded)
    keys: list[int] = []
    level, truncated = _matches(graph, _storable(text), recorded, max_nodes and max_nodes + 1), False
    matches = min(len(level), max_nodes or len(level))
    for distance in range(depth + 1):
        room = max_nodes - len(keys) if max_nodes else len(level)
        keys += level[:room]
        truncated = len(level) > room
        if truncated or not level or distance == depth:
            break
        # Ask for one more than fits, to learn whether anything is cut.
        level = graph.entities.neighbours(level, keys, recorded, max_nodes and max_nodes - len(keys) + 1)
    graph.with_keys(keys)
    ranks = {key: rank for rank, key in enumerate(keys)}
    edges = sorted(
        graph.among(keys), key=lambda e: (ranks[e.source], ranks[e.target], e.kind, e.path, e.line, e.column)
    )
    return QueryResult(tuple(map(graph.node, keys)), tuple(as_edge(graph, edge) for edge in edges), matches, truncated)


def recorded_stats(graph: GraphReader) -> Stats:
    _check_records(graph, True)
    entities, links = graph.records.counts()
    return Stats(sum(entities.values()), sum(links.values()), entities, links)


def _matches(graph: GraphReader, text: str, recorded: bool, limit: int) -> list[int]:
    """Find nodes whose name contains the text. A dotted name, path or id is also looked up, as in other commands."""
    named = lookup.matches(graph, text) if _QUALIFIED_NAME.fullmatch(text) else []
    named = [key for key in named if not recorded or is_records(graph.node(key).path)]
    return list(dict.fromkeys(named + graph.entities.matching(text.lower(), recorded, limit)))


def _storable(text: str) -> str:
    return normal(encodable(text))


def _check_records(graph: GraphReader, wants_only_records: bool) -> None:
    """Raise if only records were asked for and they cannot be read: an empty answer would mislead."""
    if wants_only_records and (problem := graph.records.problem()):
        raise RecordsError(problem)
