"""What differs between two graphs. Lines that only shifted are no change."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

from kengraph.model.changes import Diff, Transition
from kengraph.model.graph import Edge, Node
from kengraph.model.paths import reading_order
from kengraph.query.comparison import Comparison, unformatted
from kengraph.query.edge_doubts import EdgeDoubts
from kengraph.query.sites import as_edge
from kengraph.store.reader import GraphReader


def diff(both: Comparison, base: str, target: str, limit: int) -> Diff:
    def transitions(ids: Mapping[str, str]) -> list[Transition]:
        pairs = [Transition(both.old_node(a), both.new_node(b)) for a, b in ids.items()]
        return sorted(pairs, key=lambda pair: _order(pair.after))

    changed, doubts = transitions(both.changed), EdgeDoubts(both)
    old_edges, new_edges = (
        _edges(both.old, both.relinked, both.moved, both.renamed),
        _edges(both.new, both.relinked, {}, {}),
    )
    lists: dict[str, list[Any]] = {
        "added": in_order(both.new_node(id_) for id_ in both.added),
        "removed": in_order(both.old_node(id_) for id_ in both.removed),
        "changed": [pair.after for pair in changed],
        "moved": transitions(both.moved),
        "renamed": transitions(both.renamed),
        "signatures": [pair for pair in changed if _signature(pair.before) != _signature(pair.after)],
        "edges_added": [
            e for ends, e in new_edges.items() if ends not in old_edges and not doubts.is_false_addition(e)
        ],
        "edges_removed": [
            e for ends, e in old_edges.items() if ends not in new_edges and not doubts.is_false_removal(e)
        ],
    }
    totals = {name: len(items) for name, items in lists.items()}
    cut = {name: tuple(items[: limit or None]) for name, items in lists.items()}
    is_cut = 0 < limit < max(totals.values())
    return Diff(base, target, **cut, totals=totals, truncated=is_cut, unread=both.listed(both.unread_changes))


def in_order(nodes: Iterable[Node]) -> list[Node]:
    return sorted(nodes, key=_order)


def _order(node: Node) -> tuple[object, ...]:
    return reading_order(node.path), node.line or 0, node.id


def _signature(node: Node) -> str:
    return unformatted(node.attrs.get("signature") or node.attrs.get("type_ref") or "")


def _edges(
    graph: GraphReader, paths: list[str], moved: Mapping[str, str], renamed: Mapping[str, str]
) -> dict[tuple[str, str, str], Edge]:
    """The first site of each relation. `contains`, and what an import refers to, only repeat what the rest says."""
    found: dict[tuple[str, str, str], Edge] = {}
    for path in sorted(paths, key=reading_order):
        for stored in graph.edges_in(path):
            if stored.kind != "contains" and graph.node(stored.source).kind != "import":
                edge = as_edge(graph, stored)
                source = moved.get(edge.source) or renamed.get(edge.source, edge.source)
                ends = source, edge.kind, moved.get(edge.target, edge.target)
                found.setdefault(ends, edge)
    return found
