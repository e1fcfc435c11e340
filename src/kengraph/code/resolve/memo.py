"""Remember results together with what they depended on.

Invariant: a result is the same whatever was asked before it. That is what lets an update, which links a few files,
equal a rebuild, which links them all. Cycles and the limits could break it, so the limits count what a question would
take if nothing were remembered: its whole depth, but of its steps only its own.
"""

from __future__ import annotations

import sys
from collections.abc import Callable, Hashable
from functools import wraps
from typing import Any, Concatenate, ParamSpec, Protocol, TypeVar, cast

from kengraph.code.resolve.trail import Summariser, Trail
from kengraph.model.dependencies import Group

MAX_DEPTH = 800  # of questions and expressions inside one another, as in a chain of re-exports or of bases
MAX_STEPS = 200_000  # of one question: the others that it asks, and what it spends
_NO_CYCLE: frozenset[Hashable] = frozenset()
_UNFINISHED = object()
_NOT_CUT = sys.maxsize


class LimitError(Exception):
    """The whole reference is given up: a partial answer would depend on where it was first asked from."""


class _OutOfStepsError(LimitError):
    """Only the question that took them is given up, since it takes as many wherever it is asked from."""


class _TooDeepError(LimitError):
    def __init__(self, deepest: int) -> None:
        self.deepest = deepest
        self.met_cycle = False  # on the way down from the question that it is passing through


class _Entry(Trail):
    __slots__ = ("cut_at", "cyclic", "depth", "height", "position", "result", "steps")

    def __init__(self, depth: int = 0, position: int = 0) -> None:
        Trail.__init__(self)
        self.depth = depth
        self.position = position  # among the open questions. Unlike its depth, no later one has it while it is open.
        self.result: Any = _UNFINISHED
        self.height = 0
        self.steps = 0
        self.cut_at = _NOT_CUT  # the position of the earliest unfinished question that this one ran into
        self.cyclic = _NO_CYCLE  # the questions below this one that are part of a cycle


def _cut_short(key: Hashable, unfinished: _Entry, result: Any) -> _Entry:
    entry = _Entry()
    entry.result, entry.cut_at, entry.cyclic = result, unfinished.position, frozenset([key])
    entry.asked.append(unfinished)
    return entry


class Memo:
    def __init__(self) -> None:
        self._settled: dict[Hashable, _Entry] = {}
        self._open: dict[Hashable, _Entry] = {}  # being answered, or answered inside a cycle that is still unfinished
        self._given_up: dict[Hashable, _Entry] = {}  # each with the height that it has at least
        self._current = _Entry()
        self.depth = 0  # Evaluation adds the expressions that it is inside
        self._summariser = Summariser()

    def depend(self, dependency: int) -> None:
        self._current.looked_at.append(dependency)

    def start_reference(self) -> None:
        self.depth = self._current.steps = 0

    def spend(self, steps: int) -> None:
        """For work that can outgrow the project's size and asks no questions."""
        self._current.steps += steps
        if self._current.steps > MAX_STEPS:
            raise _OutOfStepsError

    def take_dependencies(self) -> tuple[set[int], list[Group]]:
        """All that was looked at since the last call, and the groups in it that no earlier call gave."""
        question, self._current = self._current, _Entry()
        found = self._summariser.all_behind(question)
        groups, self._summariser.groups = self._summariser.groups, []
        return found, groups

    def answer(self, key: tuple[Any, ...], when_cut: Any, is_open_ended: bool) -> Any:
        """The result of `key[0](*key[1:])`. See `memoised` for the rest."""
        entry = self._settled.get(key)
        # A cycle gives different results from different starting points, so one entered elsewhere is redone.
        if entry is None or (entry.cyclic and not entry.cyclic.isdisjoint(self._open)):
            entry = self._open.get(key) or self._work_out(key, when_cut)
            if entry.result is _UNFINISHED:
                entry = _cut_short(key, entry, when_cut)
        current = self._current
        current.asked.append(entry)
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

    def _work_out(self, key: tuple[Any, ...], when_cut: Any) -> _Entry:
        if self.depth > MAX_DEPTH:
            raise _TooDeepError(self.depth)
        if self._given_up:
            self._give_up_again(key)
        asker, opened = self._current, len(self._open)
        entry = self._open[key] = self._current = _Entry(self.depth, opened)
        self.depth += 1
        try:
            entry.result = key[0](*key[1:])
        except _OutOfStepsError:
            entry.result = when_cut
            entry.asked, entry.looked_at = list(set(entry.asked)), list(set(entry.looked_at))
        except Exception as error:
            if isinstance(error, _TooDeepError):
                error.met_cycle |= bool(entry.cyclic)
                if not error.met_cycle:
                    entry.height = error.deepest - entry.depth
                    self._given_up[key] = entry
            asker.asked.append(entry)
            self._close(opened)
            raise
        finally:
            self._current = asker
            self.depth = entry.depth
        if entry.cut_at != _NOT_CUT:
            entry.cyclic |= {key}
        if entry.cut_at >= opened:  # or else it stays open, good until the cycle's first question is answered
            entry.cut_at = _NOT_CUT
            self._close(opened)
            self._settled[key] = entry
        return entry

    def _give_up_again(self, key: Hashable) -> None:
        """Or each link of a chain past the limit would walk all the way down to it."""
        earlier = self._given_up.get(key)
        if earlier is None or (deepest := self.depth + earlier.height) <= MAX_DEPTH:
            return
        if self._given_up.keys().isdisjoint(self._open):  # an open question on that way down would cut it short
            self._current.asked.append(earlier)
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
    when_cut: Any, is_open_ended: bool = False
) -> Callable[[Callable[Concatenate[S, P], R]], Callable[Concatenate[S, P], R]]:
    """For methods whose arguments are positional and hashable. `when_cut` is the result inside a cycle or past a limit.

    A method is open-ended if it can ask itself about ever new types. Its steps then count as its asker's too.
    """

    def decorate(method: Callable[Concatenate[S, P], R]) -> Callable[Concatenate[S, P], R]:
        @wraps(method)
        def remembered(*arguments: Any) -> Any:
            return arguments[0].memo.answer((method, *arguments), when_cut, is_open_ended)

        return cast("Callable[Concatenate[S, P], R]", remembered)

    return decorate
