"""Find what differs between two graphs. A line that only shifted does not count as a change."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

from kengraph.model.changes import Diff, Transition
from kengraph.model.graph import Edge, Node
from kengraph.model.paths import reading_order
from kengraph.query.comparison import Comparison, is_declared_differently
from kengraph.query.sites import as_edge
from kengraph.query.uncertain_edges import UncertainEdges
from kengraph.store.reader import GraphReader


def diff(comparison: Comparison, base: str, target: str, limit: int) -> Diff:
    def transitions(ids: Mapping[str, str]) -> list[Transition]:
        pairs = [Transition(comparison.old_node(a), comparison.new_node(b)) for a, b in ids.items()]
        return sorted(pairs, key=lambda pair: _order(pair.after))

    changed, uncertain = transitions(comparison.changed), UncertainEdges(comparison)
    old_edges, new_edges = (
        _edges(comparison.old, comparison.relinked, comparison.moved, comparison.renamed),
        _edges(comparison.new, comparison.relinked, {}, {}),
    )
    lists: dict[str, list[Any]] = {
        "added": in_order(comparison.new_node(id_) for id_ in comparison.added),
        "removed": in_order(comparison.old_node(id_) for id_ in comparison.removed),
        "changed": [pair.after for pair in changed],
        "moved": transitions(comparison.moved),
        "renamed": transitions(comparison.renamed),
        "signatures": [pair for pair in changed if is_declared_differently(pair.before, pair.after)],
        "edges_added": [
            e for ends, e in new_edges.items() if ends not in old_edges and not uncertain.is_false_addition(e)
        ],
        "edges_removed": [
            e for ends, e in old_edges.items() if ends not in new_edges and not uncertain.is_false_removal(e)
        ],
    }
    totals = {name: len(items) for name, items in lists.items()}
    cut = {name: tuple(items[: limit or None]) for name, items in lists.items()}
    is_cut = 0 < limit < max(totals.values())
    return Diff(
        base, target, **cut, totals=totals, truncated=is_cut, unread=comparison.listed(comparison.unread_changes)
    )


def in_order(nodes: Iterable[Node]) -> list[Node]:
    return sorted(nodes, key=_order)


def _order(node: Node) -> tuple[object, ...]:
    return reading_order(node.path), node.line or 0, node.id


def _edges(
    graph: GraphReader, paths: list[str], moved: Mapping[str, str], renamed: Mapping[str, str]
) -> dict[tuple[str, str, str], Edge]:
    """Return the first site of each relation.

    `contains` edges and edges from imports are redundant, so they are left out.
    """
    found: dict[tuple[str, str, str], Edge] = {}
    for path in sorted(paths, key=reading_order):
        for stored in graph.edges_in(path):
            if stored.kind != "contains" and graph.node(stored.source).kind != "import":
                edge = as_edge(graph, stored)
                source = moved.get(edge.source) or renamed.get(edge.source, edge.source)
                ends = source, edge.kind, moved.get(edge.target, edge.target)
                found.setdefault(ends, edge)
    return found
