"""Choose among a function's signatures, or among functions of one name, by the arguments of a call.

C++, C#, Java and Kotlin each subclass `Overloads`, and use the same words:

- A *candidate* is one signature of a function. A *match* is a candidate that can take the call's arguments.
- `wanted` is a parameter's type. How well an argument converts to it is a `Fit` where the language only asks whether
  it converts (C#, Java), and a *cost* where the language ranks conversions (C++, Kotlin and the default here).
- One match *beats* another if it is the better one, whatever the unknown types turn out to be.
"""

from __future__ import annotations

from collections.abc import Callable, Collection
from enum import IntEnum
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from kengraph.code.facts import Parameter
from kengraph.code.flags import Flag
from kengraph.code.resolve.evaluation import Argument
from kengraph.code.resolve.values import (
    Atom,
    Closure,
    External,
    Function,
    Instance,
    Super,
    Type,
    TypeParameter,
    Unknown,
    Value,
)
from kengraph.code.resolve.workspace import Declaration

if TYPE_CHECKING:
    from kengraph.code.resolve.resolver import Resolver

T = TypeVar("T")

# The cost of passing an argument is the number of inheritance steps from its type to the parameter's, or one of these.
EXACT_COST = 0
GENERIC_COST = 200  # the parameter takes anything
MAYBE_COST = 400  # too little is known of one of the types, as for Fit.MAYBE
_VARIADIC_COST = 10_000  # a call is matched against `...rest` only when nothing else fits


class Fit(IntEnum):
    """Whether a value converts to a type, from worst to best."""

    NO = 0
    MAYBE = 1  # too little is known of one of the types
    YES = 2
    EXACT = 3  # the types are identical; only for languages whose rules need to know


class ArgumentCost(NamedTuple):
    wanted: Value
    cost: int


class Candidate(NamedTuple):
    function: Function
    signature: int

    @property
    def parameters(self) -> tuple[Parameter, ...]:
        return self.function.declaration.symbol.signatures[self.signature].parameters

    @property
    def takes_receiver(self) -> bool:
        """Whether the first parameter is filled by the receiver, and not by an argument."""
        receiver = self.function.receiver
        receiver = receiver.receiver if type(receiver) is Super else receiver
        if receiver is None or not self.parameters or self.parameters[0].kind != "receiver":
            return False
        return type(receiver) is not Type or self.function.declaration.has(Flag.CLASS_METHOD)


def paired(candidate: Candidate, arguments: list[Argument]) -> list[tuple[int, Argument]] | None:
    """Each argument with the position of its parameter; None if their number or names do not fit."""
    parameters = list(enumerate(candidate.parameters))[candidate.takes_receiver :]
    named = {parameter.name: position for position, parameter in parameters}
    named[""] = len(candidate.parameters) - 1  # a keyword with no name, as for a trailing closure, fills the last one
    positional = [(position, parameter) for position, parameter in parameters if parameter.kind != "keywords"]
    pairs = []
    for argument in arguments:
        if argument.keyword is not None:
            if parameters and argument.keyword in named:
                pairs.append((named[argument.keyword], argument))
                positional = [entry for entry in positional if entry[0] != named[argument.keyword]]
            elif all(parameter.kind != "keywords" for _, parameter in parameters):
                return None
        elif positional:
            position, parameter = positional[0]
            pairs.append((position, argument))
            positional = positional if parameter.kind == "rest" else positional[1:]
        elif not argument.is_spread:
            return None
    filled = {position for position, _ in pairs}
    lacks_argument = any(p.kind in ("required", "receiver") and position not in filled for position, p in parameters)
    return None if lacks_argument and not any(argument.is_spread for argument in arguments) else pairs


def accepts_count(function: Declaration, count: int) -> bool:
    """Whether it can be called with this many positional arguments."""
    required = sum(parameter.kind not in ("optional", "rest") for parameter in function.parameters)
    return count >= required and (count <= len(function.parameters) or function.is_variadic)


class Overloads:
    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver
        self._semantics = resolver.semantics

    def choose(self, functions: list[Function], arguments: list[Argument]) -> list[Candidate]:
        """Where functions overload one another: the best, or all that tie. Elsewhere: one signature of each."""
        if not self._semantics.has_overloads:
            return [self._first_that_fits(function, arguments) for function in functions]
        candidates = [c for function in functions for c in candidates_of(function) if paired(c, arguments) is not None]
        if len(candidates) <= 1:
            return candidates
        costs = {c: cost for c in candidates if (cost := self._total_cost(c, arguments)) is not None}
        least = min(costs.values(), default=None)
        return self._without_overridden([candidate for candidate, cost in costs.items() if cost == least])

    def unbeaten(self, matches: Collection[T], beats: Callable[[T, T], bool]) -> list[T]:
        """The matches that no other one beats, for languages that compare overloads in pairs."""

        def is_beaten(loser: T) -> bool:
            for winner in matches:
                self._resolver.memo.spend(1)
                if winner is not loser and beats(winner, loser):
                    return True
            return False

        return [match for match in matches if not is_beaten(match)]

    def _first_that_fits(self, function: Function, arguments: list[Argument]) -> Candidate:
        candidates = candidates_of(function)
        if len(candidates) > 1:
            candidates = [c for c in candidates if paired(c, arguments) is not None] or candidates
        if len(candidates) > 1:
            return next((c for c in candidates if self._total_cost(c, arguments) is not None), candidates[0])
        return candidates[0]

    def _without_overridden(self, tied: list[Candidate]) -> list[Candidate]:
        """Candidates come in look-up order, so of two with the same parameters the first is the one that counts."""
        distinct: dict[object, Candidate] = {}
        for candidate in tied:
            distinct.setdefault(self.erased_parameters(candidate), candidate)
        return list(distinct.values())

    def erased_parameters(self, candidate: Candidate) -> tuple[object, ...]:
        """The classes of its parameters, with the receiver's type arguments filled in and their own dropped."""
        known = self._resolver.types.known_from_receiver(candidate.function)

        def erased(atom: Atom) -> object:
            if type(atom) is TypeParameter:
                options = known[atom.name].options if atom.name in known else ()
                return erased(options[0]) if options and type(options[0]) is Instance else None
            return atom.of if type(atom) is Instance else None

        wanted = self._resolver.calls.parameters(candidate.function.declaration, candidate.signature)
        return tuple(erased(value.options[0]) if value.options else None for value in wanted)

    def _total_cost(self, candidate: Candidate, arguments: list[Argument]) -> int | None:
        wanted = self._resolver.calls.parameters(candidate.function.declaration, candidate.signature)
        known = self._resolver.types.known_from_receiver(candidate.function)
        total = _VARIADIC_COST if any(parameter.kind == "rest" for parameter in candidate.parameters) else 0
        for position, argument in paired(candidate, arguments) or () if wanted else ():
            parameter = wanted[position]
            if [p for p in parameter.of_kind(TypeParameter) if p.name in known and known[p.name].is_known]:
                parameter = known[parameter.of_kind(TypeParameter)[0].name]
            cost = self._argument_cost(argument.value(), parameter)
            if cost is None:
                return None
            total += cost
        return total

    def _argument_cost(self, value: Value, wanted: Value) -> int | None:
        if not value.is_known:
            return EXACT_COST
        if not wanted.options:
            return MAYBE_COST
        costs = [
            cost
            for atom in value.options
            for option in wanted.options
            if type(atom) is not Unknown and (cost := self.conversion(atom, option)) is not None
        ]
        return min(costs, default=None)

    def conversion(self, atom: Atom, wanted: Atom) -> int | None:
        """The cost of passing `atom` for `wanted`; None if it cannot be."""
        if type(wanted) is Unknown or type(atom) is External:
            return MAYBE_COST
        if type(wanted) is TypeParameter:
            fits = not wanted.bounds or any(self.conversion(atom, bound) is not None for bound in wanted.bounds)
            return GENERIC_COST if fits else None
        if type(atom) is Closure or type(atom) is Function or type(wanted) is Closure:
            return self._callback_cost(atom, wanted)
        if type(wanted) is not Instance or type(atom) is Type:
            return EXACT_COST if type(atom) is type(wanted) else self._semantics.conversion(atom, wanted)
        instances = self._resolver.members.instances_behind(atom)
        hierarchy = self._resolver.hierarchy
        distances = [d for instance in instances if (d := hierarchy.distance(instance.of, wanted.of)) is not None]
        if distances and not self._semantics.is_top_type(wanted.of):
            return None if type(atom) is Instance and self._type_arguments_clash(atom, wanted) else min(distances)
        return GENERIC_COST if self._semantics.is_top_type(wanted.of) else self._semantics.conversion(atom, wanted)

    def _type_arguments_clash(self, one: Instance, other: Instance) -> bool:
        """Whether two instances of one generic class have arguments that clash, as `int[]` and `char[]` do."""
        pairs = zip(one.arguments, other.arguments, strict=False) if one.of == other.of else ()
        instances = [
            (a, b) for mine, theirs in pairs for a in mine.of_kind(Instance)[:1] for b in theirs.of_kind(Instance)[:1]
        ]
        return any(not self._semantics.may_be_the_same(mine, theirs) for mine, theirs in instances)

    def _callback_cost(self, atom: Atom, wanted: Atom) -> int | None:
        offered, needed = self._resolver.calls.as_closure(atom), self._resolver.calls.as_closure(wanted)
        if offered and needed:
            return self._semantics.callback_cost(offered, needed) if type(atom) is Closure else EXACT_COST
        is_opaque = type(wanted) is Instance and (
            type(wanted.of) is not Declaration or self._semantics.is_top_type(wanted.of)
        )
        return MAYBE_COST if is_opaque or type(atom) is TypeParameter else None


def candidates_of(function: Function) -> list[Candidate]:
    return [Candidate(function, number) for number in range(len(function.declaration.symbol.signatures))]
