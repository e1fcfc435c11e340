"""Nest a file's bodies and branches, and work out how their conditions narrow the values that they test."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

from tree_sitter import Node

from kengraph.code.extract.fact_kinds import FactKind, Facts
from kengraph.code.extract.flow import Block, Choice, propagate_exits
from kengraph.code.extract.outline import Outline
from kengraph.code.extract.ranges import Nesting
from kengraph.code.extract.terms import Form, Term
from kengraph.code.facts import Op
from kengraph.code.flags import Flag
from kengraph.code.language import Language
from kengraph.tsg import Graph, GraphNode

_MAX_CONDITION_DEPTH = 20


class Narrowing(NamedTuple):
    """The value that a tested subject has in a block, from `position` on."""

    block: Block
    position: int
    subject: Node
    value: Term


class Branches:
    def __init__(self, language: Language, outline: Outline, facts: Facts, graph: Graph) -> None:
        self._language = language
        self._tests = graph.scoped["test"]
        self.narrowings: list[Narrowing] = []
        self.bodies = {s: Block(s.start, s.end) for s in outline.scopes if s.kind not in ("block", "generic")}

        choices = [
            _choice(fact["branch"], None, None, fact.get(Flag.REPEATS) is True) for fact in facts[FactKind.BRANCH]
        ]
        assertions = [
            fact for fact in facts[FactKind.GUARD] if fact.get("then") is None and fact.get("otherwise") is None
        ]
        choices += filter(None, map(self._choice_of_guard, facts[FactKind.GUARD]))
        root, *bodies = self.bodies.values()
        branches = [branch for choice in choices for branch in choice.branches if branch.end > branch.start]
        self.block_at = Nesting(root, bodies + branches).at
        for choice in choices:
            choice.branches[1].parent = choice.branches[0].parent  # it may be empty, and so not be nested
        for fact in facts[FactKind.EXIT]:
            block = self.block_at(fact["exit"].start_byte)
            if Flag.JUMPS in fact:
                block.jumps = True
            else:
                block.returns = True
        propagate_exits(choices)
        for condition in (fact["guard"] for fact in assertions):
            block = self.block_at(condition.start_byte)
            self.narrowings += [
                Narrowing(block, condition.end_byte, *test) for test in self._narrowed_by(condition, True)
            ]

    def _choice_of_guard(self, fact: GraphNode) -> Choice | None:
        """Return the branches of a guard, and record what they narrow.

        Return None for an assertion. Also return None for a conditional expression that narrows nothing, since it
        rarely assigns anything.
        """
        then: Any = fact.get("then")
        otherwise = fact.get("otherwise")
        narrowed = [list(self._narrowed_by(fact["guard"], outcome)) for outcome in (True, False)]
        if (then is None and otherwise is None) or not ("until" in fact or any(narrowed)):
            return None
        if then is None:
            then, otherwise, narrowed = otherwise, None, narrowed[::-1]
        choice = _choice(then, otherwise, fact.get("until"), fact.get(Flag.REPEATS) is True)
        for block, tests in zip(choice.branches, narrowed, strict=True):
            self.narrowings += [Narrowing(block, block.start, *test) for test in tests]
        return choice

    def _narrowed_by(self, condition: Node | Term | None, outcome: bool, depth: int = 0) -> Iterator[tuple[Node, Term]]:
        """Yield each subject that a condition tests, with its narrowed value if the condition has that outcome."""
        while type(condition) is Node and condition.type in self._language.wrapper_nodes:
            condition = condition.named_child(0) if condition.named_child_count else None
        test = self._tests.get(condition.id) if type(condition) is Node else condition
        if not isinstance(test, tuple) or depth > _MAX_CONDITION_DEPTH:
            return
        form, _, operands = test
        if form == Form.IS:
            yield operands[0], (Op.NARROW, "" if outcome else "not", operands)
        elif form == Form.NOT:
            yield from self._narrowed_by(operands[0], not outcome, depth + 1)
        elif outcome == (form == Form.ALL):
            for operand in operands:
                yield from self._narrowed_by(operand, outcome, depth + 1)


def _choice(first: Node, second: Node | None, until: Node | None, repeats: bool) -> Choice:
    other = second.byte_range if second else (first.end_byte, (until or first).end_byte)
    choice = Choice(min(first.start_byte, other[0]), max(first.end_byte, other[1], first.start_byte + 1), repeats)
    choice.branches = [Block(*first.byte_range, choice), Block(*other, choice)]
    return choice
