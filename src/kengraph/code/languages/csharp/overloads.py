"""Overload resolution as the language defines it, except that an unknown type never decides between overloads."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from kengraph.code.facts import SELF_TYPE
from kengraph.code.languages.csharp.conversions import FREE, Conversions, known_type, non_nullable, prelude_class_name
from kengraph.code.languages.csharp.flags import CSharpFlag
from kengraph.code.resolve.evaluation import Argument
from kengraph.code.resolve.memo import memoised
from kengraph.code.resolve.overloads import Candidate, Fit, Overloads, candidates_of, paired
from kengraph.code.resolve.types import Known, substitute, type_parameters_in
from kengraph.code.resolve.values import (
    UNKNOWN,
    Closure,
    Function,
    Instance,
    TypeParameter,
    Value,
    one,
    parts,
)
from kengraph.code.resolve.workspace import Declaration

if TYPE_CHECKING:
    from kengraph.code.resolve.resolver import Resolver


class _Match(NamedTuple):
    candidate: Candidate
    values: list[Value]  # the arguments, after the receiver of an extension method
    wanted: list[Value]
    declared: list[Value]  # as `wanted`, before any type parameter is filled in
    fits: list[Fit]
    is_expanded: bool  # its `params` parameter takes the arguments one by one
    uses_defaults: bool

    @property
    def declaration(self) -> Declaration:
        return self.candidate.function.declaration


class CSharpOverloads(Overloads):
    def __init__(self, resolver: Resolver, conversions: Conversions) -> None:
        super().__init__(resolver)
        self.memo = resolver.memo
        self._conversions = conversions

    def choose(self, functions: list[Function], arguments: list[Argument]) -> list[Candidate]:
        candidates = (candidate for function in functions for candidate in candidates_of(function))
        matches = [match for candidate in candidates for match in self._matches(candidate, arguments)]
        if not matches and all(function.declaration.is_external for function in functions):
            return [Candidate(function, 0) for function in functions]  # the prelude lists only some overloads
        best = self.unbeaten(matches, self._beats)
        return list({match.candidate: None for match in best or matches})

    def parameters(self, function: Function) -> tuple[Value, ...]:
        """Those of its first signature. It has others only where the branches of an `#if` split its header."""
        return self._parameters(function, 0)

    @memoised(())
    def _parameters(self, function: Function, signature: int) -> tuple[Value, ...]:
        """Its parameter types, with the receiver's type arguments. Its own type parameters are free and numbered."""
        declaration = function.declaration
        own = self._resolver.hierarchy.type_parameters(declaration)
        known = {p.name: one(TypeParameter(f"{FREE}{number}", p.bounds)) for number, p in enumerate(own)}
        known |= self._resolver.types.known_from_receiver(function)
        known.pop(SELF_TYPE, None)
        return tuple(substitute(value, known) for value in self._resolver.calls.parameters(declaration, signature))

    def have_same_signature(self, one: Function, other: Function) -> bool:
        mine, theirs = self.parameters(one), self.parameters(other)
        counts = {len(function.declaration.symbol.type_parameters) for function in (one, other)}
        if len(mine) != len(theirs) or len(counts) > 1 or _by_reference_count(one) != _by_reference_count(other):
            return False
        return all(map(self._is_same_type, mine, theirs))

    def _is_same_type(self, one: Value, other: Value) -> bool:
        identical = self._conversions.identical
        return one == other or identical(one, other) == identical(other, one) == Fit.EXACT

    def _matches(self, candidate: Candidate, arguments: list[Argument]) -> list[_Match]:
        """Empty if it does not apply; two if it is unknown whether the last argument is the `params` array itself."""
        function, parameters = candidate.function, candidate.parameters
        pairs = paired(candidate, arguments)
        if pairs is None or len(function.arguments) not in (0, len(function.declaration.symbol.type_parameters)):
            return []
        given = [(position, argument.value()) for position, argument in pairs]
        if candidate.takes_receiver and function.receiver:
            given.insert(0, (0, one(function.receiver)))
        types = self._parameters(function, candidate.signature)
        declared = self._resolver.calls.parameters(function.declaration, candidate.signature)
        if len(types) != len(parameters) or len(declared) != len(parameters):
            return []
        filled, values = [position for position, _ in given], [value for _, value in given]
        if not function.arguments and not self._can_infer(function, [types[position] for position in filled]):
            return []
        rest = len(parameters) - 1 if parameters and parameters[-1].kind == "rest" else None
        uses_defaults = any(p.kind == "optional" and n not in filled for n, p in enumerate(parameters))
        found = []
        for is_expanded in (False,) if rest is None else (False, True) if filled.count(rest) == 1 else (True,):
            wanted, written = (
                [_item_type(listed[n]) if is_expanded and n == rest else listed[n] for n in filled]
                for listed in (types, declared)
            )
            fits = list(map(self._conversions.fit, values, wanted))
            if function.declaration.symbol.type_parameters and Fit.NO not in fits:
                fits = list(map(min, fits, self._inference_fits(values, wanted)))
            if Fit.NO not in fits:
                found.append(_Match(candidate, values, wanted, written, fits, is_expanded, uses_defaults))
                if not fits or fits[-1] >= Fit.YES:
                    break
        return found

    def _inference_fits(self, values: list[Value], wanted: list[Value]) -> list[Fit]:
        """How well each argument agrees with what the others imply for the type parameters that they share."""
        self.memo.spend(len(values) ** 2)
        inferred: list[Known] = [{} for _ in values]
        for known, value, pattern in zip(inferred, values, wanted, strict=True):
            if type(atom := known_type(value)) is Instance or type(atom) is TypeParameter:
                self._resolver.types.unify(pattern, one(atom), known)
        fit, found = self._conversions.fit, []
        for known in inferred:
            pairs = [(own, other[name]) for other in inferred for name, own in known.items() if name in other]
            fits = [Fit.EXACT if a == b or fit(b, a) >= Fit.YES else max(fit(a, b), fit(b, a)) for a, b in pairs]
            found.append(min(fits, default=Fit.EXACT))
        return found

    def _can_infer(self, function: Function, wanted: list[Value]) -> bool:
        """Each of its type parameters must occur in the type of some argument."""
        count = len(function.declaration.symbol.type_parameters)
        atoms = [atom for value in wanted for atom in parts(value)] if count else []
        names = {atom.name for atom in atoms if type(atom) is TypeParameter and atom.name.startswith(FREE)}
        return len(names) >= count or UNKNOWN.options[0] in atoms

    def _beats(self, winner: _Match, loser: _Match) -> bool:
        """Whether `winner` wins if `loser` applies at all."""
        if winner.candidate.takes_receiver and not loser.candidate.takes_receiver:
            return False
        skipped = len(loser.wanted) - len(winner.wanted)
        same = [
            self._is_same_type(mine, theirs) for mine, theirs in zip(winner.wanted, loser.wanted[skipped:], strict=True)
        ]
        if skipped or self._hides(winner.declaration, loser.declaration):
            is_open = [_is_free(theirs) for theirs in loser.wanted[skipped:]]
            return all(fit >= Fit.YES or same[n] or (skipped and is_open[n]) for n, fit in enumerate(winner.fits))
        if self._hides(loser.declaration, winner.declaration):
            return False
        ranks = [0 if is_same else self._compare(winner, loser, n) for n, is_same in enumerate(same)]
        if 1 in ranks:  # `loser` cannot win, and code that compiles has no ambiguous call
            return all(is_same or fit >= Fit.YES for is_same, fit in zip(same, winner.fits, strict=True))
        return not any(rank != 0 for rank in ranks) and _tie_breakers(winner) < _tie_breakers(loser)

    def _hides(self, one: Declaration, other: Declaration) -> bool:
        """A method of a derived type hides those of its bases. An override counts as its base's."""
        mine, theirs = one.owner, other.owner
        if mine is None or theirs is None or one.has(CSharpFlag.OVERRIDE):
            return False
        whole = self._resolver.semantics.implementation_of
        distance = self._resolver.hierarchy.distance(whole(mine), whole(theirs))
        return distance is not None and (distance > 0 or other.has(CSharpFlag.OVERRIDE))

    def _compare(self, one: _Match, other: _Match, position: int) -> int | None:
        """1 if `one` takes this argument better, -1 if worse, 0 if equally; None if that cannot be told."""
        mine, theirs = one.fits[position], other.fits[position]
        argument = known_type(one.values[position])
        if mine == Fit.MAYBE:
            return None
        if (type(argument) is Closure or type(argument) is Function) and (
            rank := self._compare_delegates(one.wanted[position], other.wanted[position], argument)
        ):
            return rank
        if Fit.EXACT in (mine, theirs):
            return (mine == Fit.EXACT) - (theirs == Fit.EXACT)
        first, second = self._inferred(one, position), self._inferred(other, position)
        if first.is_known and self._is_same_type(first, second):
            return 0
        narrower = self._conversions.fit(first, second)
        names = [prelude_class_name(known_type(non_nullable(wanted))) for wanted in (first, second)]
        if narrower >= Fit.YES or (names[0].startswith("Int") and names[1].startswith("UInt")):
            return 1  # the narrower type wins, and otherwise the signed one
        if theirs == Fit.MAYBE or narrower == Fit.MAYBE:
            return None
        return -1 if self._conversions.fit(second, first) >= Fit.YES else 0

    def _inferred(self, match: _Match, position: int) -> Value:
        """A parameter's type, with free type parameters inferred from its argument. Unknown for a bare `T`."""
        wanted = match.wanted[position]
        if _is_free(wanted):
            return UNKNOWN
        known: Known = {p.name: one(p) for p in type_parameters_in(wanted) if not p.name.startswith(FREE)}
        self._resolver.types.unify(wanted, match.values[position], known)
        return substitute(wanted, known)

    def _compare_delegates(self, mine: Value, theirs: Value, callback: Closure | Function) -> int | None:
        """A callback that yields a value goes to the delegate that returns one."""
        closures = [
            atom and self._resolver.calls.as_closure(atom) for atom in (known_type(mine), known_type(theirs), callback)
        ]
        results = [known_type(closure.result) if closure else None for closure in closures]
        is_void = [prelude_class_name(result) == "Void" for result in results]
        if None in results or is_void[0] == is_void[1]:
            return None
        return 1 if is_void[0] == is_void[2] else -1


def _by_reference_count(function: Function) -> int:
    """`M(ref int)` is not `M(int)`, and only the id records the modifier."""
    signature = function.declaration.key.rpartition(".")[2]
    return sum(signature.count(f"{before}{word} ") for before in "(," for word in ("ref", "out", "in"))


def _item_type(collection: Value) -> Value:
    atom = known_type(collection)
    return atom.arguments[0] if type(atom) is Instance and len(atom.arguments) == 1 else UNKNOWN


def _is_free(value: Value) -> bool:
    return any(type(atom) is TypeParameter and atom.name.startswith(FREE) for atom in value.options)


def _tie_breakers(match: _Match) -> tuple[int, ...]:
    """Lowest first: not generic, not expanded, no default taken, more specific parameters, and the project's own."""
    atoms = [atom for value in match.declared for atom in parts(value)]
    return (
        bool(match.declaration.symbol.type_parameters),
        match.is_expanded,
        -len(match.candidate.parameters) if match.is_expanded else 0,
        match.uses_defaults,
        -sum(type(atom) is not TypeParameter for atom in atoms),
        match.declaration.is_external,
    )
