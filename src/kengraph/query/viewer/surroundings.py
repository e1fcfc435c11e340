"""Turn a neighbourhood into the parts and ties that are drawn."""

from __future__ import annotations

from collections import Counter

from kengraph.model.graph import Node, is_records
from kengraph.model.pictures import Level, Part, Tie
from kengraph.query.neighbourhood import neighbourhood
from kengraph.query.viewer.rows import title_of
from kengraph.store.reader import GraphReader


def around(graph: GraphReader, center: int, depth: int, limit: int) -> Level:
    found = neighbourhood(graph, center, depth, False, limit)
    counts = Counter((edge.source, edge.target) for edge in found.edges)
    ties = tuple(Tie(*ends, count) for ends, count in counts.items())
    return Level((), tuple(map(part_of, found.nodes)), ties, len(found.nodes), found.truncated)


def part_of(node: Node) -> Part:
    label = f"{title_of(node)} (stale)" if node.attrs.get("stale_reason") else title_of(node)
    return Part(node.id, node.kind, label, _role(node))


def _role(node: Node) -> str:
    if node.attrs.get("is_external"):
        return "outside"
    return "records" if is_records(node.path) else "source"
