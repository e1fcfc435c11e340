"""List, match and count entities, extracted and recorded alike."""

from __future__ import annotations

import re

from kengraph.model.arguments import one_of
from kengraph.model.errors import RecordsError
from kengraph.model.graph import NOTE_KINDS, RECORDS_PATH, TYPE_KINDS
from kengraph.model.paths import reading_order
from kengraph.model.record_results import NodeList, QueryResult
from kengraph.model.records import ENTITY_TYPES, normal
from kengraph.model.results import Stats
from kengraph.model.text import encodable
from kengraph.query import lookup
from kengraph.query.sites import as_edge
from kengraph.store.reader import GraphReader, StoredEdge

_OTHER_KINDS = (
    TYPE_KINDS | NOTE_KINDS | {"module", "type_alias", "import", "variable", "tag", "attachment", "placeholder"}
)
_SHARED_KINDS = ("api_endpoint", "config_key", "package", "service")
_LISTABLE = (*ENTITY_TYPES, *sorted(_OTHER_KINDS.difference(ENTITY_TYPES)))
_MORE_THAN_A_NAME = re.compile(r"\S*[.:/#]\S*|\S+::.*")


def listed(graph: GraphReader, type: str | None, project: str | None, recorded: bool, limit: int) -> NodeList:
    _check_records(graph, recorded)
    if type is not None:
        one_of(_LISTABLE, "type", type)
    is_placed_by_edges = type in _SHARED_KINDS and not recorded
    keys, total = graph.entities.listed(
        type, project and _storable(project), recorded, limit * (not is_placed_by_edges)
    )
    graph.with_keys(keys)
    sites = {key: site for key in keys if (site := _main_site(graph, key))}
    if is_placed_by_edges:  # the application's routes before those of its tests
        keys.sort(key=lambda key: _site_order(sites[key]) if key in sites else ())
        keys = keys[: limit or None]
    edges = tuple(as_edge(graph, sites[key]) for key in keys if key in sites)
    return NodeList(tuple(map(graph.node, keys)), total, len(keys) < total, edges)


def _main_site(graph: GraphReader, key: int) -> StoredEdge | None:
    """Of an entity with no file: the call of an endpoint's handler, or else where it is declared or first named."""
    if graph.node(key).path or graph.node(key).kind not in _SHARED_KINDS:
        return None
    edges = graph.outgoing(key, "calls") or graph.incoming(key, "contains") or graph.incoming(key) + graph.outgoing(key)
    return min((edge for edge in edges if edge.path != RECORDS_PATH), key=_site_order, default=None)


def _site_order(edge: StoredEdge) -> tuple[object, ...]:
    return reading_order(edge.path), edge.line


def query(graph: GraphReader, text: str, depth: int, max_nodes: int, recorded: bool) -> QueryResult:
    """Breadth first from every match, along edges in both directions."""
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
        # One more than fits is asked for, to learn whether anything is cut.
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
    """A dotted name, a path or an id is in no node's name, and is looked up as in any other command."""
    named = lookup.matches(graph, text) if _MORE_THAN_A_NAME.fullmatch(text) else []
    named = [key for key in named if not recorded or graph.node(key).path == RECORDS_PATH]
    return list(dict.fromkeys(named + graph.entities.matching(text.lower(), recorded, limit)))


def _storable(text: str) -> str:
    return normal(encodable(text))


def _check_records(graph: GraphReader, are_all_that_is_asked: bool) -> None:
    """An empty answer would say that there are none."""
    if are_all_that_is_asked and (problem := graph.records.problem()):
        raise RecordsError(problem)
