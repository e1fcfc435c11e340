"""The type of a macro invocation, from the arms that templates.py has rewritten as expressions."""

from __future__ import annotations

from kengraph.code.facts import Op
from kengraph.code.languages.rust.templates import ANY_COUNT
from kengraph.code.resolve.evaluation import Argument, Evaluation
from kengraph.code.resolve.memo import memoised
from kengraph.code.resolve.resolver import Resolver
from kengraph.code.resolve.values import NOTHING, UNKNOWN, Function, Type, Value, class_of, types_of, union
from kengraph.code.resolve.workspace import Declaration, Unit

_MAX_DEPTH = 3  # of macros that invoke macros
_DIVERGING = ("panic", "todo", "unimplemented", "unreachable", "bail")
_UNWRAPPING = ("TRY", "r#try", "ready")


class Expansion:
    def __init__(self, resolver: Resolver) -> None:
        self.memo = resolver.memo
        self.resolver = resolver

    def of(self, name: str, operands: list[Argument], depth: int = 0) -> Value:
        """The operands are the macro and then its arguments."""
        macro, *arguments = operands
        for own in macro.value().of_kind(Function):
            if depth == _MAX_DEPTH:
                return NOTHING  # a recursive macro yields what its other arms do
            values = tuple(argument.value() for argument in arguments[:ANY_COUNT])
            if (found := self._of_project_macro(own.declaration, values, depth)) != UNKNOWN:
                return found
        first = arguments[0].value() if arguments and name in (*_UNWRAPPING, "vec", "pin") else UNKNOWN
        if name in _UNWRAPPING:
            return self.resolver.invoke(first, "unwrap", [])
        if name in ("vec", "pin"):
            return self.resolver.builtin(name.capitalize(), first)
        if name == "format":
            return self.resolver.builtin("String")
        return NOTHING if name in _DIVERGING else UNKNOWN

    @memoised(UNKNOWN, is_open_ended=True)
    def _of_project_macro(self, macro: Declaration, arguments: tuple[Value, ...], depth: int) -> Value:
        """Arms are told apart only by the number of their arguments, so all that may match must agree."""
        expressions = macro.unit.expressions
        arms = [expressions[arm][2] for arm in expressions[macro.unit.results(macro)[-1]][2]]
        counts = (str(len(arguments)), str(ANY_COUNT))
        evaluation = _ArmEvaluation(self, macro.unit, arguments, depth)
        results = [evaluation.value(arm[1]) for arm in arms if arm and expressions[arm[0]][1] in counts]
        found = union(results, inferred=True) if results else UNKNOWN
        kinds = {class_of(atom) or atom for atom in found.options}
        return found if not kinds or (len(kinds) == 1 and found.is_known) else UNKNOWN


class _ArmEvaluation(Evaluation):
    def __init__(self, expansion: Expansion, unit: Unit, arguments: tuple[Value, ...], depth: int) -> None:
        super().__init__(expansion.resolver, unit)
        self._expansion = expansion
        self._fragments = dict(zip("abcdefgh", arguments, strict=False))
        self._depth = depth

    def meaning(self, expression: int) -> Value:
        op, text, operands = self.unit.expressions[expression]
        what, _, detail = text.partition(" ") if op == Op.SPECIAL else ("", "", "")
        if what == "expansion":
            return self._expansion.of(detail, self.arguments(operands), self._depth + 1)
        if what == "fragment":
            value = self._fragments.get(detail[1:].lower(), UNKNOWN)
            return types_of(value) if detail.isupper() and not value.of_kind(Type) else value
        return super().meaning(expression)
