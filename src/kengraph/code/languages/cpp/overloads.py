"""Choose an overload as the compiler would, or not at all: it must be no worse than every rival in every argument."""

from __future__ import annotations

from kengraph.code.facts import SELF_TYPE
from kengraph.code.flags import Flag
from kengraph.code.languages.cpp.flags import CppFlag, CppTag
from kengraph.code.languages.cpp.keys import CONSTRUCTOR, POINTER
from kengraph.code.languages.cpp.standard_library import DISTINCT_NUMBER_TYPES, is_number
from kengraph.code.resolve.evaluation import Argument, given
from kengraph.code.resolve.overloads import (
    EXACT_COST,
    MAYBE_COST,
    ArgumentCost,
    Candidate,
    Overloads,
    candidates_of,
    paired,
)
from kengraph.code.resolve.types import type_parameters_in
from kengraph.code.resolve.values import (
    UNKNOWN,
    Atom,
    Closure,
    External,
    Function,
    Instance,
    TypeParameter,
    Value,
    class_of,
    is_builtin,
    one,
)
from kengraph.code.resolve.workspace import Declaration

# The steps from a class to a base cost less than _CONVERSION_COST. MAYBE_COST cannot be compared with the others.
_PROMOTION_COST = 1
_CONVERSION_COST = 100
_CONSTRUCTOR_COST = 200
_ELLIPSIS_COST = 300
_PROMOTIONS = frozenset({("bool", "int"), ("char", "int"), ("short", "int"), ("float", "double"), ("enum", "int")})

_Match = list[ArgumentCost]


def pointee(atom: Atom) -> Value | None:
    if type(atom) is Instance and is_builtin(class_of(atom), POINTER):
        return atom.arguments[0] if atom.arguments else UNKNOWN
    return None


def arithmetic_type_name(atom: Atom) -> str | None:
    if type(atom) is not Instance:
        return None
    if isinstance(atom.of, External):
        return atom.of.name if is_number(atom.of.name) else None
    return "enum" if atom.of.kind == "enum" else None


class CppOverloads(Overloads):
    def choose(self, functions: list[Function], arguments: list[Argument]) -> list[Candidate]:
        candidates = self._with_matching_arity(functions, arguments)
        if len(arguments) == 1:
            candidates = [c for c in candidates if not self._loses_to_copying(c, arguments[0])]
        if len(candidates) <= 1 or any(argument.is_spread for argument in arguments):
            return candidates
        matches = {c: match for c in candidates if (match := self._match(c, arguments)) is not None}
        return self.unbeaten(matches, lambda winner, loser: _beats(winner, loser, matches))

    def _loses_to_copying(self, candidate: Candidate, argument: Argument) -> bool:
        """Every class has a copy constructor, though few declare it."""
        declaration = candidate.function.declaration
        own = class_of(candidate.function.receiver) if declaration.has(Flag.CONSTRUCTOR) else None
        if own is None or not any(self._resolver.types.is_a(atom, own) for atom in argument.value().options):
            return False
        wanted = self._resolver.calls.parameters(declaration, candidate.signature)[0]
        return not any(class_of(atom) is own for atom in wanted.options)

    def _with_matching_arity(self, functions: list[Function], arguments: list[Argument]) -> list[Candidate]:
        """One for each signature: a function may be declared many times, with its defaults in only one place."""
        distinct: dict[object, Candidate] = {}
        for function in [
            function for function in functions if not function.declaration.has(CppFlag.MACRO)
        ] or functions:
            for candidate in candidates_of(function):
                if paired(candidate, arguments) is not None:
                    distinct.setdefault(self._identity(function.declaration), candidate)
        return list(distinct.values())

    def _identity(self, function: Declaration) -> object:
        """Templates that are spelled alike differ in their constraints, which are not read."""
        if function.symbol.type_parameters and not function.has(CppFlag.DECLARATION):
            return function
        return function.tag(CppTag.SIGNATURE), self._resolver.calls.parameters(function, 0)

    def _match(self, candidate: Candidate, arguments: list[Argument]) -> _Match | None:
        wanted = self._resolver.calls.parameters(candidate.function.declaration, candidate.signature)
        known = self._resolver.types.known_from_receiver(candidate.function)
        own = {p.name for p in self._resolver.hierarchy.type_parameters(candidate.function.declaration)}
        match = []
        for position, argument in paired(candidate, arguments) or ():
            parameter = wanted[position]
            for generic in parameter.of_kind(TypeParameter):
                parameter = known.get(generic.name, parameter if generic.name in own else UNKNOWN)
            is_ellipsis = candidate.parameters[position].name == "..."
            cost = _ELLIPSIS_COST if is_ellipsis else self._argument_cost(argument.value(), parameter)
            if cost is None:
                return None
            match.append(ArgumentCost(parameter, cost))
        return match

    def _argument_cost(self, value: Value, wanted: Value) -> int | None:
        if not value.options:  # a null pointer
            return None if all(arithmetic_type_name(atom) for atom in wanted.options) else MAYBE_COST
        costs = {self.conversion(atom, option) for atom in value.options for option in wanted.options}
        return costs.pop() if len(costs) == 1 else MAYBE_COST

    def conversion(self, atom: Atom, wanted: Atom, may_construct: bool = True) -> int | None:
        atom = _without_self(atom)
        if type(wanted) is TypeParameter:
            return EXACT_COST if type(atom) is Instance else MAYBE_COST
        if type(atom) is Closure or type(atom) is Function:
            return None if arithmetic_type_name(wanted) not in (None, "bool") else MAYBE_COST
        if type(atom) is not Instance or type(wanted) is not Instance:
            return MAYBE_COST
        if (cost := self._standard_conversion(atom, wanted)) is not None:
            return cost
        if self._may_convert_otherwise(atom) or (type(wanted.of) is External and not arithmetic_type_name(wanted)):
            return MAYBE_COST
        return self._constructor_conversion(atom, wanted) if may_construct else None

    def _standard_conversion(self, atom: Instance, wanted: Instance) -> int | None:
        offered, needed = arithmetic_type_name(atom), arithmetic_type_name(wanted)
        target, wanted_target = pointee(atom), pointee(wanted)
        if target and wanted_target:
            return self._pointer_conversion(target, wanted_target)
        if offered and needed:
            if atom.of == wanted.of:
                return MAYBE_COST if offered == "number" else EXACT_COST
            if needed == "enum":
                return None
            is_certain = {offered, needed} <= DISTINCT_NUMBER_TYPES or (offered, needed) in _PROMOTIONS
            is_certain = is_certain or bool({offered, needed} & {"bool", "float", "double"} and offered != "number")
            if not is_certain:
                return MAYBE_COST
            return _PROMOTION_COST if (offered, needed) in _PROMOTIONS else _CONVERSION_COST
        if target and needed == "bool":
            return _CONVERSION_COST + 1
        distance = self._resolver.hierarchy.distance(atom.of, wanted.of)
        if distance == 0 and atom.arguments != wanted.arguments and not type_parameters_in(one(wanted)):
            return MAYBE_COST
        return distance

    def _pointer_conversion(self, target: Value, wanted: Value) -> int | None:
        if len(target.options) != 1 or len(wanted.options) != 1:
            return MAYBE_COST
        offered, needed = _without_self(target.options[0]), wanted.options[0]
        if type(offered) is not Instance or type(needed) is not Instance:
            return MAYBE_COST
        if offered == needed:
            return EXACT_COST
        if needed.of == External("void"):
            return _CONVERSION_COST
        if offered.of == needed.of or self._has_unknown_base(offered):
            return MAYBE_COST
        if arithmetic_type_name(offered) and arithmetic_type_name(needed):
            return (
                None
                if {arithmetic_type_name(offered), arithmetic_type_name(needed)} <= DISTINCT_NUMBER_TYPES
                else MAYBE_COST
            )
        return self._resolver.hierarchy.distance(offered.of, needed.of)

    def _constructor_conversion(self, atom: Instance, wanted: Instance) -> int | None:
        own = class_of(wanted)
        if own is None or pointee(wanted):
            return None
        if own.is_external:
            if own.name in ("string", "string_view"):
                is_text = pointee(atom) is not None or atom.of.name in ("string", "string_view")
                return _CONSTRUCTOR_COST if is_text else None
            return None if arithmetic_type_name(atom) and own.name != "optional" else MAYBE_COST
        constructors = self._resolver.hierarchy.own_member(own, CONSTRUCTOR)
        costs = [
            self.conversion(atom, option, may_construct=False)
            for function in (constructors.of_kind(Function) if constructors else ())
            if not function.declaration.has(CppFlag.EXPLICIT)
            and paired(Candidate(function, 0), _ONE_ARGUMENT) is not None
            for option in self._resolver.calls.parameters(function.declaration, 0)[0].options
        ]
        fitting = [cost for cost in costs if cost is not None]
        return None if not fitting else MAYBE_COST if min(fitting) == MAYBE_COST else _CONSTRUCTOR_COST

    def _has_unknown_base(self, instance: Instance) -> bool:
        lineage = self._resolver.hierarchy.lineage(instance.of)
        return any(type(of) is External and not is_number(of.name) and of.name != "void" for of in lineage)

    def _may_convert_otherwise(self, instance: Instance) -> bool:
        """Whether it may convert in ways that are not followed: by an unknown base or a conversion operator."""
        lineage = self._resolver.hierarchy.lineage(instance.of)
        names = [name for of in lineage if isinstance(of, Declaration) for name in of.unit.names(of.key)]
        return self._has_unknown_base(instance) or any(name.startswith("operator ") for name in names)


_ONE_ARGUMENT = [given(UNKNOWN)]


def _without_self(atom: Atom) -> Atom:
    return atom.bounds[0] if type(atom) is TypeParameter and atom.name == SELF_TYPE and atom.bounds else atom


def _beats(winner: Candidate, loser: Candidate, matches: dict[Candidate, _Match]) -> bool:
    is_better, is_sure = False, True
    for mine, theirs in zip(matches[winner], matches[loser], strict=False):
        if mine == theirs and mine.wanted.is_known:
            continue
        if (
            mine.cost == MAYBE_COST
            or mine.cost > theirs.cost
            or (theirs.cost == MAYBE_COST and mine.cost != EXACT_COST)
        ):
            return False
        is_better = is_better or mine.cost < theirs.cost
        is_sure = is_sure and theirs.cost != MAYBE_COST
    templates = [bool(candidate.function.declaration.symbol.type_parameters) for candidate in (winner, loser)]
    if templates == [True, False] and not is_sure:
        return False
    return is_better or templates == [False, True]
