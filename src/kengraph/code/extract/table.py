"""A file's table of expressions.

Equal expressions share an entry, so the resolver evaluates `self.assertEqual` once per class, not once per call.
"""

from __future__ import annotations

from collections.abc import Iterable

from kengraph.code.facts import UNKNOWN_EXPR, Expr, Op

MAX_DEPTH = 120  # of one expression, with its locals expanded; anything deeper is unknown
MAX_NAME = 4_000  # characters of a name, an import or a constant; one that is longer is unknown
_ANY_LENGTH = (Op.DEFINITION, Op.TEXT, Op.NAMESPACE, Op.ENTITY)  # MAX_NAME does not apply: ids and exact texts


class Table:
    def __init__(self) -> None:
        self.expressions: list[Expr] = []
        self._numbers: dict[Expr, int] = {}
        self._depths: list[int] = []
        self.add(Op.UNKNOWN)
        self.nothing = self.add(Op.NOTHING)

    def share(self, other: Table) -> None:
        """Use the storage of the other table from now on."""
        self.expressions, self._numbers, self._depths = other.expressions, other._numbers, other._depths

    def add(self, op: int, text: str = "", operands: tuple[int, ...] = ()) -> int:
        expression = op, text, operands
        number = self._numbers.get(expression)
        if number is None:
            depth = 0
            for operand in operands:
                if self._depths[operand] >= depth:
                    depth = self._depths[operand] + 1
            if depth > MAX_DEPTH or (len(text) > MAX_NAME and op not in _ANY_LENGTH):
                return UNKNOWN_EXPR
            number = self._numbers[expression] = len(self.expressions)
            self.expressions.append(expression)
            self._depths.append(depth)
        return number

    def union(self, options: Iterable[int]) -> int:
        distinct = [option for option in dict.fromkeys(options) if option != self.nothing]
        if len(distinct) == 1:
            return distinct[0]
        return self.add(Op.UNION, "", tuple(distinct)) if distinct else self.nothing
