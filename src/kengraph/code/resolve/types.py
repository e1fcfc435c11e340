"""Types as values: instances of them, narrowing, and filling in type parameters."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, TypeAlias

from kengraph.code.facts import SELF_TYPE
from kengraph.code.flags import Flag
from kengraph.code.resolve.values import (
    UNKNOWN,
    Atom,
    Closure,
    External,
    Function,
    Instance,
    Row,
    Super,
    Type,
    TypeParameter,
    Unknown,
    Value,
    Variable,
    bounded,
    class_of,
    items_of,
    one,
    parts,
    types_of,
    union,
)
from kengraph.code.resolve.workspace import Declaration

if TYPE_CHECKING:
    from kengraph.code.resolve.resolver import Resolver

Known: TypeAlias = dict[str, Value]  # what type parameters stand for, by name
_MAX_UNIFICATION_DEPTH = 8


def type_parameters_in(value: Value) -> tuple[TypeParameter, ...]:
    found = {atom.name: atom for atom in parts(value) if type(atom) is TypeParameter and atom.name != SELF_TYPE}
    return tuple(found.values())


def substitute(value: Value, known: Mapping[str, Value]) -> Value:
    """Replace all type parameters at once. One that is not known becomes its bounds, or unknown."""
    if TypeParameter not in map(type, parts(value)):
        return value
    return bounded(_substitute(value, known))


def _substitute(value: Value, known: Mapping[str, Value]) -> Value:
    def replaced(atom: Atom) -> Value:
        match atom:
            case TypeParameter(name) if name in known:
                return known[name]
            case TypeParameter(name, bounds) if name != SELF_TYPE:
                return _substitute(Value(bounds), known) if bounds else UNKNOWN
            case Instance(of, arguments) if arguments:
                return one(Instance(of, tuple([_substitute(argument, known) for argument in arguments]), atom.is_guess))
            case Row(items):
                return one(Row(tuple([_substitute(item, known) for item in items])))
            case Type(of):
                return types_of(replaced(of))
            case Closure(result, parameters):
                return one(Closure(_substitute(result, known), tuple([_substitute(p, known) for p in parameters])))
        return one(atom)

    return union([replaced(atom) for atom in value.options], value.inferred)


class Types:
    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver
        self._semantics = resolver.semantics

    def instances(self, types: Value) -> Value:
        """A value of a declared type. Where a name means both a type and a value, the type is meant."""
        found = [one(atom.of) for atom in types.options if type(atom) is Type]
        found += [self._semantics.external_instance(atom.as_type()) for atom in types.options if type(atom) is External]
        if not found:
            found = [
                one(Instance(f.declaration)) for f in types.of_kind(Function) if f.declaration.has(Flag.CONSTRUCTS)
            ]
        if not found:
            return UNKNOWN if types.options else types
        if Unknown() in types.options:
            found.append(UNKNOWN)
        return Value(union(found).options)

    def as_instance(self, atom: Atom) -> Instance | None:
        if type(atom) is Row:
            tuples = self._resolver.builtin(self._semantics.tuple_class, union(atom.items)).of_kind(Instance)
            return tuples[0] if tuples else None
        return atom if type(atom) is Instance else None

    def is_a(self, atom: Atom, ancestor: Declaration | External) -> bool:
        instances = [] if type(atom) is Type else self._resolver.members.instances_behind(atom)
        return any(self._resolver.hierarchy.distance(instance.of, ancestor) is not None for instance in instances)

    def narrowed(self, value: Value, tested: Value, passed: bool) -> Value:
        """Narrow a value by a test for one or more types, which it `passed` or failed."""
        listed = items_of(tested)
        wanted = self.instances(union(listed) if listed else tested)
        classes = wanted.of_kind(Instance)
        if not passed:
            kept = [atom for atom in value.options if not any(self.is_a(atom, c.of) for c in classes)]
            return Value(tuple(kept), value.inferred)
        if not classes:
            return wanted if wanted.is_known else value
        found = [[atom for atom in value.options if self.is_a(atom, c.of)] or [c] for c in classes]
        return union([one(atom) for atoms in found for atom in atoms])

    def assigned(self, value: Value, declared: Value) -> Value:
        """Return a declared variable's value after an assignment: the assigned value, unless its type is vaguer."""

        def refined(atom: Atom) -> Value:
            own = class_of(atom)
            same = [d for d in declared.of_kind(Instance) if type(atom) is Instance and d.of == atom.of]
            if same or (atom in declared.options and type(atom) is not Unknown):
                return Value(tuple(same) or (atom,))
            if (own and not own.is_external) or type(atom) is Function or not declared.is_known:
                return Value((atom,), value.inferred)
            return declared

        return union([refined(atom) for atom in value.options]) if value.options else declared

    def filled_in(self, value: Value, instance: Instance) -> Value:
        """Substitute an instance's type arguments into a type that is written inside its class."""
        return substitute(value, self._resolver.hierarchy.arguments_of(instance))

    def known_from_receiver(self, member: Function | Variable) -> Known:
        """Return the type arguments of a member's class, from its receiver, plus the member's own explicit ones."""
        known = self._known_from_class(member)
        if type(member) is Function and member.arguments:
            names = self._resolver.hierarchy.type_parameters(member.declaration)
            known |= {name.name: value for name, value in zip(names, member.arguments, strict=False)}
        return known

    def _known_from_class(self, member: Function | Variable) -> Known:
        receiver, owner = member.receiver, member.declaration.owner
        while type(receiver) is Super or type(receiver) is Type:
            receiver = receiver.receiver if type(receiver) is Super else receiver.of  # type: ignore[union-attr]
        if receiver is None or owner is None:
            return {}
        known = {SELF_TYPE: one(receiver)}
        if owner.kind == "extension":
            return known | self.known_from_extension(owner, receiver)
        if self._resolver.hierarchy.type_parameters(owner):
            for instance in self._resolver.members.instances_behind(receiver):
                if view := self._resolver.hierarchy.view(instance, self._semantics.implementation_of(owner)):
                    return known | self._resolver.hierarchy.arguments_of(view)
        return known

    def known_from_extension(self, extension: Declaration, receiver: Atom) -> Known:
        known: Known = {}
        if extension.symbol.type_parameters:
            self.unify(self._resolver.hierarchy.extended_by(extension), one(receiver), known)
        return known

    def unify(self, pattern: Value, value: Value, known: Known, depth: int = 0) -> None:
        """Add to `known` what the type parameters in `pattern` must be for `value` to fit it."""
        if depth > _MAX_UNIFICATION_DEPTH or not value.is_known:
            return
        shaped = [atom for atom in pattern.options if type(atom) is not TypeParameter]
        rest = []
        for atom in value.options:
            matches = [self._match(shape, atom, known, depth + 1) for shape in shaped]  # all run: each adds to `known`
            if not any(matches):
                rest.append(atom)
        for parameter in pattern.of_kind(TypeParameter) if rest else ():
            if parameter.name not in known or not known[parameter.name].is_known:
                known[parameter.name] = Value(tuple(rest), value.inferred)
                self.unify(Value(parameter.bounds), known[parameter.name], known, depth + 1)

    def _match(self, pattern: Atom, atom: Atom, known: Known, depth: int) -> bool:
        pairs = self._corresponding(pattern, atom)
        for inner_pattern, inner in pairs or ():
            self.unify(inner_pattern, inner, known, depth)
        return pairs is not None

    def _corresponding(self, pattern: Atom, atom: Atom, depth_left: int = 3) -> list[tuple[Value, Value]] | None:
        """Pair each part of the pattern with the matching part of the value. Return None if their shapes differ."""
        resolver = self._resolver
        if type(pattern) is Type:
            return [(one(pattern.of), self.instances(one(atom)))] if type(atom) in (Type, External) else None
        if type(pattern) is Row:
            return list(zip(pattern.items, atom.items, strict=False)) if type(atom) is Row else None
        if type(pattern) is Instance and type(atom) is not Type:
            for instance in resolver.members.instances_behind(atom):
                if view := resolver.hierarchy.view(instance, pattern.of):
                    return list(zip(pattern.arguments, view.arguments, strict=False))
            if (arguments := self._semantics.structural_arguments(pattern, atom)) is not None:
                return list(zip(pattern.arguments, arguments, strict=False))
            if type(atom) is Instance and (inner := next(iter(self._semantics.delegates(atom)), None)) and depth_left:
                return self._corresponding(pattern, inner, depth_left - 1)
        wanted = resolver.calls.as_closure(pattern)
        if wanted and (offered := resolver.calls.as_closure(atom)):
            return [(wanted.result, offered.result), *zip(wanted.parameters, offered.parameters, strict=False)]
        return None
