"""Follow inheritance and overriding, upwards and downwards, to any depth."""

from __future__ import annotations

from collections.abc import Iterator

from kengraph.model.graph import INHERITANCE
from kengraph.model.walking import reachable
from kengraph.store.reader import GraphReader


def lineage(graph: GraphReader, type_: int) -> list[int]:
    """Return a type and its ancestors, left to right, with a shared ancestor after all its subclasses."""

    def bases(key: int) -> Iterator[int]:
        return reversed(graph.bases(key))

    finished, seen, trail = [], {type_}, [(type_, bases(type_))]
    while trail:
        base = next((found for found in trail[-1][1] if found not in seen), None)
        if base is None:
            finished.append(trail.pop()[0])
        else:
            seen.add(base)
            trail.append((base, bases(base)))
    return finished[::-1]


def with_subclasses(graph: GraphReader, type_: int) -> list[int]:
    """Return a type, followed by its subclasses, nearest first."""
    return reachable(type_, lambda key: (edge.source for edge in graph.incoming(key, *INHERITANCE)))


def base_methods(graph: GraphReader, method: int) -> list[int]:
    """Return the methods that this one overrides, nearest first."""
    return reachable(method, lambda key: (edge.target for edge in graph.outgoing(key, "overrides")))[1:]


def overrides_of(graph: GraphReader, method: int) -> list[int]:
    """Return the methods that override this one, nearest first."""
    return reachable(method, lambda key: (edge.source for edge in graph.incoming(key, "overrides")))[1:]
