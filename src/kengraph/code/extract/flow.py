"""Which bindings of a name can reach a position, given the branches and loops around them."""

from __future__ import annotations

from bisect import bisect_right
from dataclasses import dataclass, field
from operator import attrgetter

from tree_sitter import Node

from kengraph.code.extract.terms import Operand


@dataclass(eq=False, slots=True)
class Block:
    """A body or a branch: code that runs from top to bottom."""

    start: int
    end: int
    choice: Choice | None = None  # None for a body
    parent: Block | None = None
    returns: bool = False  # the code after the choice is not reached through this branch
    jumps: bool = False  # by `break` or `continue`: its assignments outlive it, but its narrowings do not

    def enter(self, parent: Block) -> None:
        self.parent = parent


@dataclass(eq=False, slots=True)
class Choice:
    """A set of branches of which exactly one runs. Code that may be skipped is paired with an empty branch."""

    start: int
    position: int  # where it ends
    repeats: bool = False
    branches: list[Block] = field(default_factory=list)


@dataclass(eq=False, slots=True)
class Binding:
    position: int  # visible from here on
    value: Operand
    declaration: Operand = None  # the variable that a mention refers to, if it has a node
    is_declared: bool = False  # defined or imported, not assigned
    is_test: bool = False  # not an assignment, but a narrowing by a condition
    hidden_in: Node | None = None  # its own initialiser, for a binding that is visible everywhere else
    written: Operand = None  # what is assigned, even where a declared type takes its place in `value`


UNBOUND = Binding(0, None)  # as a reaching binding, it means that some path binds nothing
_POSITION = attrgetter("position")
_MAX_DEPTH = 60  # of choices to search; beyond it, every binding is assumed to reach


@dataclass(eq=False, slots=True)
class Slot:
    """One name in one scope."""

    hoisted: list[Binding] = field(default_factory=list)  # visible everywhere, whatever the flow
    placed: list[tuple[Binding, Block]] = field(default_factory=list)
    declared_type: Operand = None
    has_declared: bool = False  # a definition or an import is among its bindings
    _events: dict[Block, list[Binding | Choice]] | None = None
    _after: dict[Choice, list[Binding]] | None = None

    def is_the_same_throughout(self, start: int, is_from_inner_body: bool) -> bool:
        """Whether the name means the same at every position of a scope that begins at `start`."""
        if self.hoisted and any(binding.hidden_in for binding in self.hoisted):
            return False
        return is_from_inner_body or all(b.position <= start and block.choice is None for b, block in self.placed)

    def reaching(self, block: Block, position: int) -> list[Binding]:
        if len(self.placed) == 1 and self.placed[0][1].choice is None:
            binding = self.placed[0][0]
            return [binding if binding.position <= position else UNBOUND]
        if self._events is None:
            self._events, self._after = self._sorted_events(), {}
        return self._reaching(block, position, 0)

    def _sorted_events(self) -> dict[Block, list[Binding | Choice]]:
        events: dict[Block, list[Binding | Choice]] = {}
        listed = set()
        for binding, block in self.placed:
            events.setdefault(block, []).append(binding)
            while block.choice and block.parent and block.choice not in listed:
                listed.add(block.choice)
                events.setdefault(block.parent, []).append(block.choice)
                block = block.parent
        for in_block in events.values():
            in_block.sort(key=_POSITION)
        return events

    def _reaching(self, block: Block, position: int, depth: int) -> list[Binding]:
        assert self._events is not None
        if depth > _MAX_DEPTH:
            return [binding for binding, _ in self.placed if not binding.is_test]
        from_last_iteration: list[Binding] = []
        while True:
            events = self._events.get(block, [])
            if before := bisect_right(events, position, key=_POSITION):
                last = events[before - 1]
                return ([last] if isinstance(last, Binding) else self._merged(last, depth)) + from_last_iteration
            if block.choice is None or block.parent is None:
                return [UNBOUND, *from_last_iteration]
            if block.choice.repeats and events and position < block.end:
                from_last_iteration += [
                    b for b in self._reaching(block, block.end, depth + 1) if _assigned_in(b, block)
                ]
            position, block = block.choice.start, block.parent

    def _merged(self, choice: Choice, depth: int) -> list[Binding]:
        assert self._after is not None
        if choice not in self._after:
            self._after[choice] = []  # a loop's end can lead back here
            merged: list[Binding] = []
            for branch in choice.branches:
                if not branch.returns:
                    found = self._reaching(branch, branch.end, depth + 1)
                    merged += [b for b in found if _assigned_in(b, branch)] if branch.jumps else found
            open_branches = [branch for branch in choice.branches if not branch.returns and not branch.jumps]
            is_assigned = any(_assigned_in(binding, branch) for binding in merged for branch in choice.branches)
            if len(open_branches) > 1 and not is_assigned and (enclosing := open_branches[0].parent):
                # either outcome leads here, so nothing is narrowed
                merged = self._reaching(enclosing, choice.start, depth + 1)
            self._after[choice] = list(dict.fromkeys(merged))
        return self._after[choice]


def _assigned_in(binding: Binding, block: Block) -> bool:
    return not binding.is_test and block.start < binding.position <= block.end


def propagate_exits(choices: list[Choice]) -> None:
    """Mark a block as exiting early if every branch of a choice inside it does."""
    for choice in sorted(choices, key=lambda inner: -inner.start):
        enclosing = choice.branches[0].parent
        if enclosing and all(branch.returns for branch in choice.branches):
            enclosing.returns = True
        elif enclosing and all(branch.returns or branch.jumps for branch in choice.branches):
            enclosing.jumps = True
