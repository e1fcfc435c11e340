"""Edges that only one of two graphs has, perhaps for the sole reason that the other could not read a file."""

from __future__ import annotations

from functools import cached_property

from kengraph.model.graph import Edge
from kengraph.query.comparison import Comparison
from kengraph.query.unread import spells
from kengraph.store.reader import GraphReader


class EdgeDoubts:
    def __init__(self, both: Comparison) -> None:
        self._both = both

    def is_false_removal(self, edge: Edge) -> bool:
        return self._is_in_doubt(edge, self._both.old, self._both.new)

    def is_false_addition(self, edge: Edge) -> bool:
        return self._is_in_doubt(edge, self._both.new, self._both.old)

    def _is_in_doubt(self, edge: Edge, graph: GraphReader, other: GraphReader) -> bool:
        both = self._both
        if not both.unread_changes:
            return False
        if edge.source in both.undecided or edge.target in both.undecided:
            return True
        if edge.target in self._gone_or_come or edge.source in self._gone_or_come:
            return False
        sites = (site for site in graph.at(edge.path, edge.line, edge.column) if site.kind == edge.kind)
        target = next(node for site in sites if (node := graph.node(site.target)).id == edge.target)
        if edge.path not in self._dependents and not both.is_skipped(target.path or ""):
            return False
        # The difference is real if the other side no longer has the use in its text.
        line, lines = graph.lines(edge.path)[edge.line - 1].strip(), [text.strip() for text in other.lines(edge.path)]
        edited = set(lines).difference(text.strip() for text in graph.lines(edge.path))
        return line in lines or spells("\n".join(edited), target.name)

    @cached_property
    def _gone_or_come(self) -> set[str]:
        return {*self._both.removed, *self._both.added}

    @cached_property
    def _dependents(self) -> set[str]:
        """The unread files that may have changed, and those whose names may be resolved through them."""
        found = set(self._both.unread_changes)
        for graph in (self._both.old, self._both.new):
            below = [path for path in graph.paths() if self._both.is_skipped(path)]
            files = [*self._both.unread_changes, *below]
            seen = set(files)
            for path in files:
                uses = (edge for key in graph.nodes_in(path) for edge in graph.incoming(key))
                users = {edge.path for edge in uses if edge.kind != "documents"} - seen
                files += users
                seen |= users
            found |= seen
        return found
