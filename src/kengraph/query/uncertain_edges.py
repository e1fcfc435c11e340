"""Detect edges that may be missing from one of two graphs only because it could not read a file."""

from __future__ import annotations

from functools import cached_property

from kengraph.model.graph import Edge
from kengraph.query.comparison import Comparison
from kengraph.query.unread import contains_name
from kengraph.store.reader import GraphReader


class UncertainEdges:
    def __init__(self, comparison: Comparison) -> None:
        self._comparison = comparison

    def is_false_removal(self, edge: Edge) -> bool:
        return self._is_uncertain(edge, self._comparison.old, self._comparison.new)

    def is_false_addition(self, edge: Edge) -> bool:
        return self._is_uncertain(edge, self._comparison.new, self._comparison.old)

    def _is_uncertain(self, edge: Edge, graph: GraphReader, other: GraphReader) -> bool:
        comparison = self._comparison
        if not comparison.unread_changes:
            return False
        if edge.source in comparison.undecided or edge.target in comparison.undecided:
            return True
        if edge.target in self._removed_or_added or edge.source in self._removed_or_added:
            return False
        sites = (site for site in graph.at(edge.path, edge.line, edge.column) if site.kind == edge.kind)
        target = next(node for site in sites if (node := graph.node(site.target)).id == edge.target)
        if edge.path not in self._dependents and not comparison.is_skipped(target.path or ""):
            return False
        # The difference is real if the other side no longer has the use in its text.
        line, lines = graph.lines(edge.path)[edge.line - 1].strip(), [text.strip() for text in other.lines(edge.path)]
        edited = set(lines).difference(text.strip() for text in graph.lines(edge.path))
        return line in lines or contains_name("\n".join(edited), target.name)

    @cached_property
    def _removed_or_added(self) -> set[str]:
        return {*self._comparison.removed, *self._comparison.added}

    @cached_property
    def _dependents(self) -> set[str]:
        """The unread files that may have changed, and the files whose names may be resolved through them."""
        found = set(self._comparison.unread_changes)
        for graph in (self._comparison.old, self._comparison.new):
            below = [path for path in graph.paths() if self._comparison.is_skipped(path)]
            files = [*self._comparison.unread_changes, *below]
            seen = set(files)
            for path in files:
                uses = (edge for key in graph.nodes_in(path) for edge in graph.incoming(key))
                users = {edge.path for edge in uses if edge.kind != "documents"} - seen
                files += users
                seen |= users
            found |= seen
        return found
