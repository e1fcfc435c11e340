"""Group the nodes of a graph by the Louvain method. Nodes are visited in order, so the result is always the same."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable

_Graph = dict[int, dict[int, int]]  # each node's neighbours with their weights; a loop counts twice
_PASSES = 6  # later passes move few nodes


def clusters(pairs: Iterable[tuple[int, int]]) -> list[list[int]]:
    graph = _summed((*ends, 1) for a, b in pairs for ends in ((a, b), (b, a)))
    members = {node: [node] for node in graph}
    while True:
        homes = _homes(graph)
        if len(set(homes.values())) == len(graph):
            return [sorted(members[node]) for node in sorted(members)]
        merged: dict[int, list[int]] = defaultdict(list)
        for node, home in homes.items():
            merged[home] += members[node]
        members = merged
        graph = _summed((homes[a], homes[b], weight) for a, others in graph.items() for b, weight in others.items())


def _summed(edges: Iterable[tuple[int, int, int]]) -> _Graph:
    graph: _Graph = defaultdict(dict)
    for source, target, weight in edges:
        graph[source][target] = graph[source].get(target, 0) + weight
    return graph


def _homes(graph: _Graph) -> dict[int, int]:
    """Move each node to the neighbouring cluster that raises modularity most."""
    degrees = {node: sum(others.values()) for node, others in graph.items()}
    total, homes, sizes = sum(degrees.values()), {node: node for node in graph}, dict(degrees)
    for _ in range(_PASSES):
        before = dict(homes)
        for node in sorted(graph):
            own, degree = homes[node], degrees[node]
            sizes[own] -= degree
            pulls = {own: 0}
            for other, weight in graph[node].items():
                if other != node:
                    pulls[homes[other]] = pulls.get(homes[other], 0) + weight
            gains = {cluster: pull * total - sizes[cluster] * degree for cluster, pull in pulls.items()}
            # It stays where it is unless a move gains more.
            *_, homes[node] = max((gain, cluster == own, cluster) for cluster, gain in gains.items())
            sizes[homes[node]] += degree
        if homes == before:
            break
    return homes
