"""Spread life from entry points along uses."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from enum import Enum, auto
from typing import NamedTuple, TypeAlias


class Event(Enum):
    """What can happen to a node apart from being used."""

    LOADED = auto()  # a file: something may use any of its public definitions
    OPENED = auto()  # a type: something may call any of its public members
    TESTS_RUN = auto()


class NodeEvent(NamedTuple):
    event: Event
    key: int = 0


# A node's key says that it is live, and a name says that a method of that name is called.
Fact: TypeAlias = int | NodeEvent | str
ALWAYS: Fact = 0
TESTS_RUN: Fact = NodeEvent(Event.TESTS_RUN)


class Liveness:
    """Facts and what follows from them. Rules can be added in any order, and give the same result."""

    def __init__(self) -> None:
        self.holding: set[Fact] = {ALWAYS}
        self._waiting: dict[Fact, list[tuple[Fact, Fact]]] = defaultdict(list)

    def add(self, cause: Fact, effect: Fact, provided: Fact = ALWAYS) -> None:
        """The effect holds once the cause and the condition both do."""
        if cause not in self.holding:
            self._waiting[cause].append((provided, effect))
            return
        pending = [(provided, effect)]
        while pending:
            provided, effect = pending.pop()
            if provided not in self.holding:
                self._waiting[provided].append((ALWAYS, effect))
            elif effect not in self.holding:
                self.holding.add(effect)
                pending += self._waiting.pop(effect, ())

    def add_all(self, cause: Fact, effects: Iterable[Fact]) -> None:
        for effect in effects:
            self.add(cause, effect)


def loaded(module: int) -> Fact:
    return NodeEvent(Event.LOADED, module)


def opened(type_: int) -> Fact:
    return NodeEvent(Event.OPENED, type_)
