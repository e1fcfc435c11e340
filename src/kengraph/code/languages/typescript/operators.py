"""Evaluate operators on values and types: `await`, `new`, `T[K]`, `ReturnType<F>` and the like."""

from __future__ import annotations

from kengraph.code.facts import in_space, spelling
from kengraph.code.languages.typescript.flags import TypeScriptFlag
from kengraph.code.resolve.evaluation import Argument, given
from kengraph.code.resolve.memo import memoised
from kengraph.code.resolve.resolver import Resolver
from kengraph.code.resolve.types import Known, type_parameters_in
from kengraph.code.resolve.values import (
    UNKNOWN,
    Atom,
    Closure,
    External,
    Function,
    Instance,
    Module,
    Row,
    Text,
    Type,
    TypeParameter,
    Value,
    Variable,
    class_of,
    is_builtin,
    one,
    parts,
    types_of,
    union,
)

_CONSTRUCT = in_space("construct_signature", "operator")


class Operators:
    def __init__(self, resolver: Resolver) -> None:
        self.memo = resolver.memo
        self._resolver = resolver

    def awaited(self, atom: Atom) -> Value:
        result = self._resolver.members.find(atom, "awaited") if type(atom) is Instance else None
        variables = result.of_kind(Variable) if result else []
        is_promise = variables and all(variable.declaration.is_external for variable in variables)
        return self._resolver.read(result) if result and is_promise else one(atom)

    def constructor(self, atom: Atom) -> Value:
        """What `new` calls."""
        if type(atom) is Function:
            return one(Type(Instance(atom.declaration)))
        if type(atom) is Instance or type(atom) is TypeParameter:
            closure = self._resolver.calls.as_closure(atom)
            return self._resolver.members.find(atom, _CONSTRUCT) or (one(closure) if closure else UNKNOWN)
        return one(Type(Instance(atom))) if type(atom) is External else one(atom)

    def instance_type(self, atom: Atom) -> Value:
        """The type of a value's instances, for a value after `extends` or `instanceof`."""
        if type(atom) is Module:  # a namespace that shares the class's name
            return Value(())
        constructor = self.constructor(atom)
        return constructor if constructor.of_kind(Type) else types_of(self._resolver.calls.result(constructor, []))

    def without_subtypes(self, types: Value) -> Value:
        """Remove from a union each type that inherits from another of its members."""
        classes = {own for atom in types.options if (own := class_of(atom))}
        is_a = self._resolver.types.is_a
        kept = [t for t in types.of_kind(Type) if not any(is_a(t.of, other) for other in classes - {class_of(t)})]
        return Value(tuple(kept), types.inferred)

    def narrow_by_discriminant(self, subject: Value, field: str, tags: Value) -> Value:
        """The members of a discriminated union whose field is one of `tags`. Unknown unless each has a literal type."""
        if len(subject.options) < 2:
            return UNKNOWN
        wanted, found = _texts_in(tags), []
        for atom in subject.options:
            own = self._resolver.read(self._resolver.members.of(one(atom), field))
            if type(atom) is not Instance or len(own.options) != 1 or not _texts_in(own):
                return UNKNOWN
            if _texts_in(own)[0] in wanted:
                found.append(Type(atom))
        return Value(tuple(found)) if found else UNKNOWN

    def props(self, component: Atom) -> Value:
        if type(component) is Type:
            return self._resolver.read(self._resolver.members.of(one(component.of), "props"))
        closure = self._resolver.calls.as_closure(component)
        return closure.parameters[0] if closure and closure.parameters else UNKNOWN

    def utility_type(self, utility: str, argument: Argument) -> Value | None:
        """Apply one of the standard utility types that are defined with `infer`. None for any other."""
        name, calls = spelling(utility), self._resolver.calls
        if name not in ("Awaited", "InstanceType", "Parameters", "ReturnType"):
            return None
        subject = self._resolver.types.instances(argument.value())
        if name == "Parameters":
            closures = filter(None, map(calls.as_closure, subject.options))
            return next((one(Type(Row(closure.parameters))) for closure in closures), UNKNOWN)
        if name == "InstanceType":
            return union(map(self.instance_type, subject.options))
        return types_of(union(map(self.awaited, subject.options)) if name == "Awaited" else calls.result(subject, []))

    def computed_member(self, atom: Atom, key: str) -> Value | None:
        """The member that is declared as `[symbol]`."""
        if (own := class_of(atom)) and own.is_external and not key.startswith("[Symbol."):
            return None
        found = self._resolver.members.find(atom, key)
        return self._resolver.read(found) if found else None

    def index_signature_type(self, atom: Atom) -> Value | None:
        """The type that an index signature gives to members of any name."""
        if type(atom) is not Instance and type(atom) is not TypeParameter:
            return None
        found = self._resolver.members.find(atom, self._resolver.semantics.index_method)
        if found and any(function.declaration.has(TypeScriptFlag.BY_NAME) for function in found.of_kind(Function)):
            return self._resolver.calls.result(found, [])
        return None

    def indexed_access(self, table: Value, key: Value) -> Value:
        """A value of the type `Table[Key]`. If it has type parameters, it is deferred until they are filled in."""
        is_deferred = table.of_kind(TypeParameter) or key.of_kind(TypeParameter) or any(map(_lookup_in, table.options))
        return self._resolver.builtin("Lookup", table, key) if is_deferred else self._item(table, key)

    def resolve_indexed_access(self, atom: Atom) -> tuple[Atom, ...]:
        """Evaluate a deferred `Table[Key]`."""
        lookup = _lookup_in(atom)
        return self._resolve_indexed_access(lookup) if lookup else ()

    @memoised((), is_open_ended=True)
    def _resolve_indexed_access(self, lookup: Instance) -> tuple[Atom, ...]:
        table, key = lookup.arguments
        tables = [inner for atom in table.options for inner in self.resolve_indexed_access(atom) or (atom,)]
        return self._item(Value(tuple(tables)), key).options if key.options else tuple(tables)

    def _item(self, table: Value, key: Value) -> Value:
        names = _texts_in(key)
        if names and not names[0].isdecimal():
            return union([self._resolver.read(self._resolver.members.of(table, name)) for name in names])
        return self._resolver.index(table, table, [given(UNKNOWN)], names[0] if names else "")

    @memoised(None, is_open_ended=True)
    def arguments_by_shape(self, pattern: Instance, atom: Atom) -> tuple[Value, ...] | None:
        """Infer a generic type's arguments structurally, from the fields of an object literal or a module."""
        resolver, wanted, offered = self._resolver, class_of(pattern), class_of(atom)
        if is_builtin(wanted, "Record"):
            return UNKNOWN, self.index_signature_type(atom) or self._any_field(atom)
        if is_builtin(wanted, "Iterable"):
            return (item,) if (item := resolver.element(one(atom))).is_known else None
        is_literal = type(atom) is Module or (
            type(atom) is Instance and offered and offered.has(TypeScriptFlag.LITERAL)
        )
        if not (wanted and is_literal and type_parameters_in(one(pattern))):
            return None
        generic = resolver.hierarchy.own_instance(wanted)
        known: Known = {}
        for name in wanted.unit.names(wanted.key):
            field = resolver.read(resolver.members.of(one(generic), name))
            # A callback's own types depend on these arguments, so it cannot be used to infer them.
            is_data = not field.of_kind(Closure) and not field.of_kind(Function)
            if is_data and type_parameters_in(field) and (found := resolver.members.find(atom, name)):
                resolver.types.unify(field, resolver.read(found), known)
        return resolver.hierarchy.type_arguments(wanted, known) if known else None

    def _any_field(self, atom: Atom) -> Value:
        own = class_of(atom) if type(atom) is Instance else None
        names = own.unit.names(own.key) if own and own.kind == "object" else ()
        fields = [self._resolver.read(self._resolver.members.of(one(atom), name)) for name in names]
        return union(fields, inferred=True) if fields else UNKNOWN


def _texts_in(value: Value) -> list[str]:
    return [atom.text for atom in parts(value) if type(atom) is Text]


def _lookup_in(atom: Atom) -> Instance | None:
    return atom if type(atom) is Instance and is_builtin(class_of(atom), "Lookup") else None
