"""Remember results together with what they depended on.

Invariant: a result is the same whatever was asked before it. That is what lets an update, which links a few files,
equal a rebuild, which links them all. Cycles and the depth limit are the two things that could break it.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable
from functools import wraps
from typing import Any, Concatenate, ParamSpec, Protocol, TypeVar, cast

from kengraph.code.resolve.trail import Summariser, Trail
from kengraph.model.dependencies import Group

MAX_DEPTH = 400  # of definitions that need one another, as in a chain of re-exports or of bases
_NO_CYCLE: frozenset[Hashable] = frozenset()
_UNFINISHED = object()
_NOT_CUT = MAX_DEPTH + 1


class TooDeepError(Exception):
    """The whole question is given up: a partial answer would depend on where it was first asked from."""


class _Entry(Trail):
    __slots__ = ("cut_at", "cyclic", "depth", "height", "result")

    def __init__(self, depth: int = 0) -> None:
        Trail.__init__(self)
        self.depth = depth
        self.result: Any = _UNFINISHED
        self.height = 0
        self.cut_at = _NOT_CUT  # the depth of the outermost unfinished question that this one ran into
        self.cyclic = _NO_CYCLE  # the questions below this one that are part of a cycle


def _cut_short(key: Hashable, unfinished: _Entry, result: Any) -> _Entry:
    entry = _Entry()
    entry.result, entry.cut_at, entry.cyclic = result, unfinished.depth, frozenset([key])
    entry.asked.append(unfinished)
    return entry


class Memo:
    def __init__(self) -> None:
        self._settled: dict[Hashable, _Entry] = {}
        self._open: dict[Hashable, _Entry] = {}  # being answered, or answered inside a cycle that is still unfinished
        self._current = _Entry()
        self._depth = 0
        self._summariser = Summariser()

    def depend(self, dependency: int) -> None:
        self._current.looked_at.append(dependency)

    def take_dependencies(self) -> tuple[set[int], list[Group]]:
        """All that was looked at since the last call, and the groups in it that no earlier call gave."""
        question, self._current = self._current, _Entry()
        found = self._summariser.all_behind(question)
        groups, self._summariser.groups = self._summariser.groups, []
        return found, groups

    def answer(self, key: tuple[Any, ...], when_cut: Any) -> Any:
        """The result of `key[0](*key[1:])`, or `when_cut` if that is what is being worked out."""
        entry = self._settled.get(key)
        # A cycle gives different results from different starting points, so one entered elsewhere is redone.
        if entry is None or (entry.cyclic and not entry.cyclic.isdisjoint(self._open)):
            entry = self._open.get(key) or self._work_out(key)
            if entry.result is _UNFINISHED:
                entry = _cut_short(key, entry, when_cut)
        current = self._current
        current.asked.append(entry)
        if entry.cyclic:
            current.cyclic |= entry.cyclic
            current.cut_at = min(current.cut_at, entry.cut_at)
        if entry.height >= current.height:
            current.height = entry.height + 1
        if self._depth + entry.height > MAX_DEPTH:
            raise TooDeepError
        return entry.result

    def _work_out(self, key: tuple[Any, ...]) -> _Entry:
        if self._depth > MAX_DEPTH:
            raise TooDeepError
        asker, opened = self._current, len(self._open)
        entry = self._open[key] = self._current = _Entry(self._depth)
        self._depth += 1
        try:
            entry.result = key[0](*key[1:])
        except Exception:
            asker.asked.append(entry)
            self._close(opened)
            raise
        finally:
            self._current = asker
            self._depth -= 1
        if entry.cut_at != _NOT_CUT:
            entry.cyclic |= {key}
        if entry.cut_at >= self._depth:  # or else it stays open, good until the cycle's first question is answered
            entry.cut_at = _NOT_CUT
            self._close(opened)
            self._settled[key] = entry
        return entry

    def _close(self, keep: int) -> None:
        while len(self._open) > keep:
            self._open.popitem()


class HasMemo(Protocol):
    memo: Memo


S = TypeVar("S", bound=HasMemo)
P = ParamSpec("P")
R = TypeVar("R")


def memoised(when_cut: Any) -> Callable[[Callable[Concatenate[S, P], R]], Callable[Concatenate[S, P], R]]:
    """For methods whose arguments are positional and hashable. `when_cut` is the result inside a cycle."""

    def decorate(method: Callable[Concatenate[S, P], R]) -> Callable[Concatenate[S, P], R]:
        @wraps(method)
        def remembered(*arguments: Any) -> Any:
            return arguments[0].memo.answer((method, *arguments), when_cut)

        return cast("Callable[Concatenate[S, P], R]", remembered)

    return decorate
