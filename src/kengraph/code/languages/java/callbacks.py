"""Functional interfaces, and the target typing of lambdas and method references."""

from __future__ import annotations

from kengraph.code.facts import in_space
from kengraph.code.flags import Flag
from kengraph.code.languages.java.conversions import OBJECT
from kengraph.code.languages.java.overloads import needs_receiver
from kengraph.code.resolve.evaluation import given
from kengraph.code.resolve.members import external_class_name
from kengraph.code.resolve.memo import memoised
from kengraph.code.resolve.overloads import Candidate
from kengraph.code.resolve.resolver import Resolver
from kengraph.code.resolve.types import Known
from kengraph.code.resolve.values import NOTHING, UNKNOWN, Atom, Function, Value, class_of, items_of, one, only
from kengraph.code.resolve.workspace import Declaration

_OBJECT_METHODS = frozenset(in_space(name, "call") for name in ("equals", "hashCode", "toString"))


class Callbacks:
    def __init__(self, resolver: Resolver) -> None:
        self.memo = resolver.memo
        self._resolver = resolver

    def abstract_method(self, atom: Atom) -> Value | None:
        """The single abstract method of a functional interface."""
        own = class_of(atom)
        name = self._only_abstract_name(own) if own and own.kind == "interface" else None
        found = self._resolver.members.find(atom, name) if name else None
        return Value(tuple(filter(_is_abstract, found.of_kind(Function)))[:1]) if found else None

    @memoised(None)
    def _only_abstract_name(self, interface: Declaration) -> str | None:
        hierarchy = self._resolver.hierarchy
        is_abstract: dict[tuple[str, int], bool] = {}
        for of in hierarchy.lineage(interface):
            for name in of.unit.names(of.key) if isinstance(of, Declaration) else ():
                for method in (hierarchy.own_member(of, name) or NOTHING).of_kind(Function):
                    arity = len(method.declaration.parameters)
                    is_abstract.setdefault((name, arity), _is_abstract(method))
        names = [name for (name, _), abstract in is_abstract.items() if abstract and name not in _OBJECT_METHODS]
        return names[0] if len(names) == 1 else None

    def resolve_method_reference(self, methods: Value, expected: Value) -> Value:
        """Of the overloads that a method reference names, the one that takes what the interface passes."""
        functions, choose = methods.of_kind(Function), self._resolver.calls.overloads.choose
        if len(functions) <= 1:
            return methods
        if interface := self._resolver.calls.as_closure(only(expected)):
            passed = list(map(given, interface.parameters))
            chosen = choose([function for function in functions if not needs_receiver(function)], passed)
            chosen += choose(list(filter(needs_receiver, functions)), passed[1:]) if passed else []
            functions = [candidate.function for candidate in chosen]
        else:
            erased_parameters = self._resolver.calls.overloads.erased_parameters
            functions = list(
                {erased_parameters(Candidate(function, 0)): function for function in reversed(functions)}.values()
            )
        return one(functions[0]).marked(methods.inferred) if len(functions) == 1 else UNKNOWN

    def infer_from_target(self, callee: Value, expected: Value, leading: Value) -> Value:
        """A generic method, with the type arguments that make its result match the target type.

        `leading` is a tuple of the arguments before its first callback, which take priority in inference.
        """
        type_arguments = self._resolver.hierarchy.type_arguments

        def with_type_arguments(atom: Atom) -> Atom:
            if type(atom) is not Function or atom.arguments or not atom.declaration.symbol.type_parameters:
                return atom
            from_arguments: Known = {}
            known: Known = {}
            values = items_of(leading)
            for parameter, value in zip(self._resolver.calls.parameters(atom.declaration, 0), values, strict=False):
                self._resolver.types.unify(parameter, value, from_arguments)
            self._resolver.types.unify(self._resolver.result(atom.declaration, 0), expected, known)
            known = {
                n: v for n, v in known.items() if n not in from_arguments and external_class_name(only(v)) != OBJECT
            }
            return Function(atom.declaration, atom.receiver, type_arguments(atom.declaration, known))

        return Value(tuple(map(with_type_arguments, callee.options)), callee.inferred)


def _is_abstract(method: Function) -> bool:
    return method.declaration.has(Flag.ABSTRACT)
