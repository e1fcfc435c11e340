"""Find the definitions and the module around a node."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cache

from kengraph.model.graph import CODE_KINDS
from kengraph.store.reader import GraphReader


class Nesting:
    def __init__(self, container: Callable[[int], int | None]) -> None:
        self.container = container

    @classmethod
    def of(cls, graph: GraphReader) -> Nesting:
        def container(key: int) -> int | None:
            return next((outer for outer in graph.containers(key) if graph.node(outer).kind in CODE_KINDS), None)

        return cls(cache(container))

    def containers(self, key: int) -> Iterator[int]:
        """From the inside out."""
        seen = {key}
        while (outer := self.container(key)) and outer not in seen:
            seen.add(outer)
            yield outer
            key = outer
