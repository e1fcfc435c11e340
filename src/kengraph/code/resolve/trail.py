"""Sum up what an answer looked at, through all the answers that it used.

In a large project a few answers rest on much of it, and most files use them. So a long list is stated once, as a
group, and whoever uses that answer depends on the group's id alone.
"""

from __future__ import annotations

from kengraph.model.dependencies import Group, group_of

MAX_UNGROUPED = 64


class Trail:
    """Of one answer."""

    __slots__ = ("asked", "looked_at", "summary", "visit")

    def __init__(self) -> None:
        self.looked_at: list[int] = []
        self.asked: list[Trail] = []
        self.summary: tuple[int, ...] | None = None
        self.visit = 0


class Summariser:
    """Tarjan's algorithm, since answers that used one another in a cycle share one summary."""

    def __init__(self) -> None:
        self.groups: list[Group] = []  # the new ones, each after those inside it
        self._known: set[int] = set()
        self._unfinished: list[Trail] = []

    def all_behind(self, question: Trail) -> set[int]:
        found = set(question.looked_at)
        for trail in set(question.asked):
            if trail.summary is None:
                self._visit(trail)
            found.update(trail.summary or ())
        return found

    def _visit(self, trail: Trail) -> int:
        """Returns the earliest unfinished visit that it leads to."""
        self._unfinished.append(trail)
        earliest = trail.visit = len(self._unfinished)
        for asked in trail.asked:
            if asked.summary is None:
                earliest = min(earliest, asked.visit or self._visit(asked))
        if earliest == trail.visit:
            self._finish(self._unfinished[earliest - 1 :])
            del self._unfinished[earliest - 1 :]
        return earliest

    def _finish(self, cycle: list[Trail]) -> None:
        found: set[int] = set()
        for trail in cycle:
            found.update(trail.looked_at, *[asked.summary or () for asked in trail.asked])
        summary = tuple(found) if len(found) <= MAX_UNGROUPED else (self._grouped(found),)
        for trail in cycle:
            trail.summary = summary
            del trail.looked_at, trail.asked

    def _grouped(self, dependencies: set[int]) -> int:
        group = group_of(dependencies)
        if group.digest not in self._known:
            self._known.add(group.digest)
            self.groups.append(group)
        return group.id
