"""Collect the dependencies of a query, including those of all the queries that it used.

In a large project, a few queries depend on much of it, and most files use them. So a long list of dependencies is
stored once, as a group, and whatever uses that query depends only on the id of the group.
"""

from __future__ import annotations

from kengraph.model.dependencies import Group, group_of

MAX_UNGROUPED = 64


class Trail:
    """One query's direct dependencies, and the queries that it ran."""

    __slots__ = ("dependencies", "subqueries", "summary", "visit")

    def __init__(self) -> None:
        self.dependencies: list[int] = []
        self.subqueries: list[Trail] = []
        self.summary: tuple[int, ...] | None = None
        self.visit = 0


class Summariser:
    """Uses Tarjan's algorithm, since the queries in a cycle all have the same dependencies."""

    def __init__(self) -> None:
        self.groups: list[Group] = []  # new groups, each after the groups that it contains
        self._known: set[int] = set()
        self._unfinished: list[Trail] = []

    def all_dependencies(self, query: Trail) -> set[int]:
        found = set(query.dependencies)
        for trail in set(query.subqueries):
            if trail.summary is None:
                self._visit(trail)
            found.update(trail.summary or ())
        return found

    def summarise_early(self, trail: Trail) -> None:
        """Summarise a query that has just finished, unless it leads to a cycle. Its lists are still in the cache."""
        found = set(trail.dependencies)
        for subquery in trail.subqueries:
            if subquery.summary is None:
                return
            found.update(subquery.summary)
        trail.summary = tuple(found) if len(found) <= MAX_UNGROUPED else (self._grouped(found),)
        del trail.dependencies, trail.subqueries

    def _visit(self, trail: Trail) -> int:
        """Return the visit number of the earliest unfinished query that this one leads to."""
        self._unfinished.append(trail)
        earliest = trail.visit = len(self._unfinished)
        for subquery in trail.subqueries:
            if subquery.summary is None:
                earliest = min(earliest, subquery.visit or self._visit(subquery))
        if earliest == trail.visit:
            self._finish(self._unfinished[earliest - 1 :])
            del self._unfinished[earliest - 1 :]
        return earliest

    def _finish(self, cycle: list[Trail]) -> None:
        found: set[int] = set()
        for trail in cycle:
            found.update(trail.dependencies, *[subquery.summary or () for subquery in trail.subqueries])
        summary = tuple(found) if len(found) <= MAX_UNGROUPED else (self._grouped(found),)
        for trail in cycle:
            trail.summary = summary
            del trail.dependencies, trail.subqueries

    def _grouped(self, dependencies: set[int]) -> int:
        group = group_of(dependencies)
        if group.digest not in self._known:
            self._known.add(group.digest)
            self.groups.append(group)
        return group.id
