"""What a call reaches, and what it returns."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from kengraph.code.facts import SELF_TYPE
from kengraph.code.flags import Flag
from kengraph.code.resolve.evaluation import Argument
from kengraph.code.resolve.memo import memoised
from kengraph.code.resolve.overloads import Candidate, paired
from kengraph.code.resolve.types import Known, substitute, type_parameters_in
from kengraph.code.resolve.values import (
    UNKNOWN,
    Atom,
    Closure,
    External,
    Function,
    Instance,
    Super,
    Type,
    TypeParameter,
    Value,
    class_of,
    methods_on,
    one,
    union,
)
from kengraph.code.resolve.workspace import Declaration

if TYPE_CHECKING:
    from kengraph.code.resolve.resolver import Resolver


class Calls:
    def __init__(self, resolver: Resolver) -> None:
        self.memo = resolver.memo
        self._resolver = resolver
        self._semantics = resolver.semantics
        self.overloads = resolver.semantics.overloads()

    @memoised(())
    def parameters(self, function: Declaration, signature: int) -> tuple[Value, ...]:
        declared = function.symbol.signatures[signature].parameters
        return tuple(self._resolver.evaluate(function.unit, parameter.value) for parameter in declared)

    def constructors(self, type_: Type) -> list[Function]:
        for name in self._semantics.constructor_names:
            for instance in self._resolver.members.instances_behind(type_):
                if self._semantics.inherits_constructors:
                    found = self._resolver.hierarchy.member(instance.of, name, None)
                else:
                    found = self._resolver.hierarchy.own_member(instance.of, name)
                if functions := methods_on(type_.of, found):
                    return functions
        return []

    def is_constructor_inferred(self, type_: Type) -> bool:
        """Whether an external base, which may have its own constructor, comes before the base that has one."""
        own, names = class_of(type_), self._semantics.constructor_names
        if own is None or not names or not self._semantics.inherits_constructors:
            return False
        found = self._resolver.hierarchy.member(own, names[0], None)
        return found is not None and found.inferred

    def call_operators(self, atom: Atom) -> list[Function]:
        """The methods that run when an instance is called."""
        if type(atom) is not Instance and type(atom) is not TypeParameter:
            return []
        found = self._semantics.call_operator(atom)
        return found.of_kind(Function) if found else []

    def result(self, callee: Value, arguments: list[Argument]) -> Value:
        functions = callee.of_kind(Function)
        results = [self._result(atom, arguments) for atom in callee.options if type(atom) is not Function]
        if functions:
            results.append(self._returned(functions, arguments))
        return union(results, callee.inferred) if results else UNKNOWN

    def _result(self, atom: Atom, arguments: list[Argument]) -> Value:
        match atom:
            case External():
                by_framework = self._resolver.hooks.external_result(self._resolver, atom, arguments)
                return by_framework or self._semantics.external_result(atom, arguments)
            case Type():
                return self._constructed(atom, arguments)
            case Closure(result):
                return result
            case TypeParameter(_, bounds) if bounds and type(bounds[0]) is Closure:
                return bounds[0].result
        operators = self.call_operators(atom)
        if operators:
            return self._returned(operators, arguments)
        closure = self._delegated_closure(atom)
        return closure.result if closure else UNKNOWN

    def _delegated_closure(self, atom: Atom) -> Closure | None:
        """Find the closure behind a named function type or a function pointer."""
        return next((inner for inner in self._semantics.delegates(atom) if type(inner) is Closure), None)

    def _returned(self, functions: list[Function], arguments: list[Argument]) -> Value:
        results = [self._returned_by(chosen, arguments) for chosen in self.overloads.choose(functions, arguments)]
        if self._semantics.has_overloads and len(set(results)) != 1:
            return UNKNOWN
        return union(results) if results else UNKNOWN

    def _returned_by(self, candidate: Candidate, arguments: list[Argument]) -> Value:
        function, signature = candidate
        result = self._semantics.returned(function, self._resolver.result(function.declaration, signature))
        known = self._resolver.types.known_from_receiver(function)
        if any(not known.get(parameter.name, UNKNOWN).is_known for parameter in type_parameters_in(result)):
            self._infer_type_arguments(candidate, arguments, known)
        return substitute(result, known)

    def _constructed(self, type_: Type, arguments: list[Argument]) -> Value:
        own = class_of(type_)
        names = self._resolver.hierarchy.type_parameters(own) if own else ()
        if not (own and names and arguments and type_.of == Instance(own)):
            return one(type_.of)
        known: Known = {}
        for candidate in self.overloads.choose(self.constructors(type_), arguments)[:1]:
            if candidate.function.declaration.owner is own:
                self._infer_type_arguments(candidate, arguments, known)
        return substitute(one(Instance(own, tuple(map(one, names)))), known)

    def _infer_type_arguments(self, candidate: Candidate, arguments: list[Argument], known: Known) -> None:
        """Infer type parameters from the arguments, and add them to `known`."""
        function, signature = candidate
        wanted = self.parameters(function.declaration, signature)
        if wanted and candidate.takes_receiver and SELF_TYPE in known:
            is_on_type = function.declaration.has(Flag.CLASS_METHOD)
            receiver = known[SELF_TYPE].options[0]
            self._resolver.types.unify(wanted[0], one(Type(receiver) if is_on_type else receiver), known)
        for position, argument in paired(candidate, arguments) or ():
            if position < len(wanted) and type_parameters_in(wanted[position]):
                self._resolver.types.unify(wanted[position], argument.value(), known)

    def expected(self, callee: Value, arguments: list[Argument], position: int) -> Value:
        """A value of the type that the callee wants for one of its arguments."""
        closures = [c for c in callee.of_kind(Closure) if position < len(c.parameters)]
        found = [closure.parameters[position] for closure in closures]
        for candidate in self.overloads.choose(list(self._functions_in(callee)), arguments):
            wanted = self.parameters(candidate.function.declaration, candidate.signature)
            known = self._resolver.types.known_from_receiver(candidate.function)
            for index, argument in paired(candidate, arguments) or ():
                if argument is arguments[position] and index < len(wanted):
                    self._infer_type_arguments(candidate, arguments, known)
                    for parameter in wanted[index].of_kind(TypeParameter):
                        if self.as_closure(parameter):  # use its bound, since the callback cannot give its own type
                            known.pop(parameter.name, None)
                    found.append(substitute(wanted[index], known))
        return union(found, callee.inferred) if found else UNKNOWN

    def _functions_in(self, callee: Value) -> Iterator[Function]:
        for atom in callee.options:
            if type(atom) is Function:
                yield atom
            else:
                yield from self.constructors(atom) if type(atom) is Type else self.call_operators(atom)

    def as_closure(self, atom: Atom) -> Closure | None:
        """Return the parameter types and result of anything callable."""
        match atom:
            case Closure():
                return atom
            case Type(of):
                return Closure(one(of))
            case TypeParameter(_, bounds):
                return next(filter(None, map(self.as_closure, bounds)), None)
        functions = [atom] if type(atom) is Function else self.call_operators(atom)
        if not functions:
            return self._delegated_closure(atom)
        candidate = Candidate(functions[0], len(functions[0].declaration.symbol.signatures) - 1)
        declaration, known = functions[0].declaration, self._resolver.types.known_from_receiver(functions[0])
        result = self._semantics.returned(functions[0], self._resolver.result(declaration, candidate.signature))
        parameters = self.parameters(declaration, candidate.signature)
        if candidate.takes_receiver:
            parameters = parameters[1:]
        return Closure(substitute(result, known), tuple(substitute(value, known) for value in parameters))


def dispatches_on(function: Function) -> Declaration | None:
    """The class on which a method is looked up at run time, so that a subclass's override may be what runs."""
    receiver = function.receiver
    if type(receiver) is Super or (type(receiver) is Type and type(receiver.of) is Instance):
        return None
    return class_of(receiver)
