"""What every runner needs to know about a test: what is around it, and which classes inherit it."""

from __future__ import annotations

from functools import cache

from kengraph.model.graph import TYPE_KINDS
from kengraph.query.inheritance import with_subclasses
from kengraph.query.nesting import Nesting
from kengraph.store.reader import GraphReader


class Suite:
    def __init__(self, graph: GraphReader, nesting: Nesting) -> None:
        self.graph = graph
        self._containers = nesting.containers
        self.with_subclasses = cache(self._with_subclasses)

    def path(self, key: int) -> str:
        return self.graph.node(key).path or ""

    def nesting(self, key: int) -> list[int]:
        """The definitions around one within its file, from the outside in, and then itself."""
        inside_out = (key, *self._containers(key))
        return [outer for outer in reversed(inside_out) if self.graph.node(outer).id != self.path(outer)]

    def header(self, key: int) -> str:
        """A definition's decorators or annotations, and the line with its name."""
        return "\n".join(self.graph.lines(self.path(key))[self.graph.first_line(key) - 1 : self.graph.node(key).line])

    def _with_subclasses(self, key: int) -> list[int]:
        if self.graph.node(key).kind not in TYPE_KINDS:
            return [key]
        return with_subclasses(self.graph, key)


def as_argument(path: str) -> str:
    """A runner takes a word that starts with `-` for an option, and pytest one with `@` for a file of arguments."""
    return f"./{path}" if path.startswith(("-", "@")) else path
