"""Work out which overrides a call may run.

The call's edge points only to the declaration that a compiler would name.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache

from kengraph.model.graph import TYPE_KINDS
from kengraph.query.inheritance import base_methods, lineage, overrides_of
from kengraph.store.reader import GraphReader, StoredEdge


class Dispatch:
    def __init__(self, graph: GraphReader) -> None:
        self._graph = graph
        self.siblings = cache(self._siblings)
        self._lineage = cache(lambda type_: set(lineage(graph, type_)))

    def through_bases(self, method: int, *kinds: str) -> Iterator[StoredEdge]:
        """Yield the edges to methods that this one overrides, where the receiver may be an instance of its class."""
        for overridden in base_methods(self._graph, method):
            yield from (edge for edge in self._graph.incoming(overridden, *kinds) if self._may_run(edge, method))

    def overrides_run_by(self, call: StoredEdge) -> list[int]:
        if call.receiver is None:
            return []
        return [method for method in overrides_of(self._graph, call.target) if self._may_run(call, method)]

    def _siblings(self, method: int) -> int:
        """How many methods override what this one does, itself included."""
        bases = base_methods(self._graph, method)
        return len({edge.source for base in bases for edge in self._graph.incoming(base, "overrides")})

    def _may_run(self, call: StoredEdge, method: int) -> bool:
        if call.receiver is None:  # `super().f()` and `Base.f(self)` run what they name
            return False
        owners = self._graph.containers(method)
        return any(self._graph.node(o).kind not in TYPE_KINDS or call.receiver in self._lineage(o) for o in owners)


def overridden_by(graph: GraphReader, method: int) -> tuple[list[int], list[int] | None]:
    """Return the methods that it overrides, and the receivers on which their calls may run it. None stands for any."""
    bases = base_methods(graph, method)
    owners = graph.containers(method) if bases else []
    if any(graph.node(owner).kind not in TYPE_KINDS for owner in owners):
        return bases, None
    return bases, [ancestor for owner in owners for ancestor in lineage(graph, owner)]
