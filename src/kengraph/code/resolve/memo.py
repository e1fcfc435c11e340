"""Cache the results of queries, together with their dependencies. A query is a call of a `@memoised` method.

Invariant: a result does not depend on which queries ran before it. That is why an update, which links a few files,
equals a rebuild, which links them all. Cycles and limits could break this, so the limits ignore the cache: a cached
query still counts with its full depth, and each query counts only its own steps.
"""

from __future__ import annotations

import sys
from collections.abc import Callable, Hashable
from functools import wraps
from typing import Any, Concatenate, ParamSpec, Protocol, TypeVar, cast

from kengraph.code.resolve.trail import Summariser, Trail
from kengraph.model.dependencies import Group

MAX_DEPTH = 800  # of nested queries and expressions, as in a chain of re-exports or of bases
MAX_STEPS = 200_000  # per query: one for each query that it runs, plus what it passes to `spend`
_NO_CYCLE: frozenset[Hashable] = frozenset()
_UNFINISHED = object()
_NOT_CUT = sys.maxsize


class LimitError(Exception):
    """Abandons the whole reference, since a partial result would depend on which query ran first."""


class _OutOfStepsError(LimitError):
    """Abandons only the query that ran out of steps, since it takes the same number whoever runs it."""


class _TooDeepError(LimitError):
    def __init__(self, deepest: int) -> None:
        self.deepest = deepest
        self.met_cycle = False  # whether there is a cycle below the query that the error is now leaving


class _Entry(Trail):
    __slots__ = ("cut_at", "cyclic", "depth", "height", "position", "result", "steps")

    def __init__(self, depth: int = 0, position: int = 0) -> None:
        Trail.__init__(self)
        self.depth = depth
        self.position = position  # its index among the open queries, which is unique, unlike its depth
        self.result: Any = _UNFINISHED
        self.height = 0
        self.steps = 0
        self.cut_at = _NOT_CUT  # the position of the earliest unfinished query that this one ran into
        self.cyclic = _NO_CYCLE  # the queries below this one that are part of a cycle


def _cycle_entry(key: Hashable, unfinished: _Entry, result: Any) -> _Entry:
    entry = _Entry()
    entry.result, entry.cut_at, entry.cyclic = result, unfinished.position, frozenset([key])
    entry.subqueries.append(unfinished)
    return entry


class Memo:
    def __init__(self) -> None:
        self._finished: dict[Hashable, _Entry] = {}
        self._open: dict[Hashable, _Entry] = {}  # running, or finished inside a cycle that is still running
        self._too_deep: dict[Hashable, _Entry] = {}  # queries that hit MAX_DEPTH, each with its minimum height
        self._current = _Entry()
        self.depth = 0  # `Evaluation` also adds its nested expressions
        self._summariser = Summariser()

    def depend(self, dependency: int) -> None:
        self._current.dependencies.append(dependency)

    def start_reference(self) -> None:
        self.depth = self._current.steps = 0

    def spend(self, steps: int) -> None:
        """Count steps for work that runs no queries but can grow faster than the project's size."""
        self._current.steps += steps
        if self._current.steps > MAX_STEPS:
            raise _OutOfStepsError

    def take_dependencies(self) -> tuple[set[int], list[Group]]:
        """Return the dependencies recorded since the last call, and the groups among them that are new."""
        query, self._current = self._current, _Entry()
        found = self._summariser.all_dependencies(query)
        groups, self._summariser.groups = self._summariser.groups, []
        return found, groups

    def answer(self, key: tuple[Any, ...], fallback: Any, is_open_ended: bool) -> Any:
        """The result of `key[0](*key[1:])`. See `memoised` for the rest."""
        entry = self._finished.get(key)
        # The result of a cycle depends on where it is entered, so recompute one that is now entered elsewhere.
        if entry is None or (entry.cyclic and not entry.cyclic.isdisjoint(self._open)):
            entry = self._open.get(key) or self._compute(key, fallback)
            if entry.result is _UNFINISHED:
                entry = _cycle_entry(key, entry, fallback)
        current = self._current
        current.subqueries.append(entry)
        if entry.cyclic:
            current.cyclic |= entry.cyclic
            current.cut_at = min(current.cut_at, entry.cut_at)
        deepest = self.depth + entry.height
        if deepest > MAX_DEPTH:
            raise _TooDeepError(deepest)
        if deepest - current.depth > current.height:
            current.height = deepest - current.depth
        current.steps += entry.steps + 1 if is_open_ended else 1
        if current.steps > MAX_STEPS:
            raise _OutOfStepsError
        return entry.result

    def _compute(self, key: tuple[Any, ...], fallback: Any) -> _Entry:
        if self.depth > MAX_DEPTH:
            raise _TooDeepError(self.depth)
        if self._too_deep:
            self._fail_if_still_too_deep(key)
        caller, opened = self._current, len(self._open)
        entry = self._open[key] = self._current = _Entry(self.depth, opened)
        self.depth += 1
        try:
            entry.result = key[0](*key[1:])
        except _OutOfStepsError:
            entry.result = fallback
            entry.subqueries, entry.dependencies = list(set(entry.subqueries)), list(set(entry.dependencies))
        except Exception as error:
            if isinstance(error, _TooDeepError):
                error.met_cycle |= bool(entry.cyclic)
                if not error.met_cycle:
                    entry.height = error.deepest - entry.depth
                    self._too_deep[key] = entry
            caller.subqueries.append(entry)
            self._close(opened)
            raise
        finally:
            self._current = caller
            self.depth = entry.depth
        if entry.cut_at != _NOT_CUT:
            entry.cyclic |= {key}
        if entry.cut_at >= opened:  # otherwise it stays open, and is valid until the first query of its cycle finishes
            entry.cut_at = _NOT_CUT
            self._close(opened)
            self._finished[key] = entry
            self._summariser.summarise_early(entry)
        return entry

    def _fail_if_still_too_deep(self, key: Hashable) -> None:
        """Fail early. Otherwise every link of a chain that is too long would walk down to the limit again."""
        earlier = self._too_deep.get(key)
        if earlier is None or (deepest := self.depth + earlier.height) <= MAX_DEPTH:
            return
        if self._too_deep.keys().isdisjoint(self._open):  # an open query on that path would end it early, as a cycle
            self._current.subqueries.append(earlier)
            raise _TooDeepError(deepest)

    def _close(self, keep: int) -> None:
        while len(self._open) > keep:
            self._open.popitem()


class HasMemo(Protocol):
    memo: Memo


S = TypeVar("S", bound=HasMemo)
P = ParamSpec("P")
R = TypeVar("R")


def memoised(
    fallback: Any, is_open_ended: bool = False
) -> Callable[[Callable[Concatenate[S, P], R]], Callable[Concatenate[S, P], R]]:
    """Cache a method whose arguments are positional and hashable.

    `fallback` is its result inside a cycle or past a limit. A method is open-ended if it can recurse on ever new types.
    Its steps then count as its caller's too.
    """

    def decorate(method: Callable[Concatenate[S, P], R]) -> Callable[Concatenate[S, P], R]:
        @wraps(method)
        def cached(*arguments: Any) -> Any:
            return arguments[0].memo.answer((method, *arguments), fallback, is_open_ended)

        return cast("Callable[Concatenate[S, P], R]", cached)

    return decorate
