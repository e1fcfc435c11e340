"""A traced expression, and the call through which it was reached."""

from __future__ import annotations

import re
from typing import NamedTuple

from kengraph.code.facts import Op, spelling
from kengraph.code.resolve.workspace import Declaration, Unit

# A language that chooses a method in a special term starts its detail with the name, and gives the receiver first.
_METHOD_TERM = re.compile(r"(?:method|member-callee) (\w+)")


class Spot(NamedTuple):
    """An expression in its file."""

    unit: Unit
    expression: int
    frame: Frame | None = None
    assumed: TableRow | Declaration | None = None  # the row that a loop is at, or the subclass that `self` is of

    @property
    def op(self) -> int:
        return self.unit.expressions[self.expression][0]

    @property
    def text(self) -> str:
        return self.unit.expressions[self.expression][1]

    @property
    def operands(self) -> list[Spot]:
        unit, expression, frame, assumed = self
        return [Spot(unit, operand, frame, assumed) for operand in unit.expressions[expression][2]]

    @property
    def items(self) -> list[Spot]:
        """Of a list or a tuple."""
        return self.operands if self.op in (Op.TUPLE, Op.BUILTIN) else []

    @property
    def arguments(self) -> list[Spot]:
        """Of a call."""
        return self.operands[1:]

    @property
    def depth(self) -> int:
        return self.frame.call.depth + 1 if self.frame else 0

    @property
    def callee(self) -> Spot:
        """Of a call, without the type arguments in `get<T>(...)`."""
        written = self.operands[0]
        return written.operands[0] if written.op == Op.INDEX and not written.text else written

    @property
    def method_called(self) -> MethodCall | None:
        """None unless it is `receiver.name(...)`."""
        if self.op != Op.CALL:
            return None
        callee = self.callee
        if (callee.op, callee.text) in ((Op.INDEX, "method"), (Op.SPECIAL, "instantiated ")):
            callee = callee.operands[0]  # it has type arguments
        if callee.op == Op.SPECIAL and (found := _METHOD_TERM.match(callee.text)):
            return MethodCall(callee.operands[0], found[1])
        return MethodCall(callee.operands[0], callee.text) if callee.op == Op.MEMBER else None

    @property
    def method_name(self) -> str:
        """As the source spells it. Empty unless it calls a method."""
        return spelling(called.name) if (called := self.method_called) else ""

    def argument(self, position: int | None, *keywords: str) -> Spot | None:
        """Of a call: the argument with one of these keywords, or else the one at this position."""
        arguments = self.arguments if self.op == Op.CALL else []
        named = (each for each in arguments if each.op == Op.KEYWORD and each.text in keywords)
        plain = [each for each in arguments if each.op != Op.KEYWORD]
        return next(named, plain[position] if position is not None and position < len(plain) else None)


class MethodCall(NamedTuple):
    receiver: Spot
    name: str


class TableRow(NamedTuple):
    unit: Unit
    table: int  # the expression that stands for any of its rows
    number: int


class Frame(NamedTuple):
    """One call of a function. Inside it, a parameter means the argument of that call."""

    function: Declaration
    call: Spot

    def argument(self, position: int) -> Spot | None:
        """The receiver of an extension method comes before the first argument."""
        if position < 0:
            return called.receiver if (called := self.call.method_called) else None
        return self.call.argument(position, parameter_name(self.function, position))


def parameter_name(function: Declaration, position: int) -> str:
    names = [each.name for each in function.parameters if each.kind != "receiver"] if function.symbol.signatures else []
    return names[position] if 0 <= position < len(names) else ""
