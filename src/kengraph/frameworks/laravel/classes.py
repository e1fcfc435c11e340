"""Find the project's classes and members, and describe those of Laravel, which are not read."""

from __future__ import annotations

from kengraph.code.facts import in_space, namespace_key
from kengraph.code.resolve.resolver import Resolver
from kengraph.code.resolve.values import (
    NOTHING,
    Atom,
    Closure,
    External,
    Function,
    Instance,
    Role,
    Super,
    Type,
    Value,
    Variable,
    bounded,
    class_of,
    methods_on,
    one,
)
from kengraph.code.resolve.workspace import Declaration


def class_named(resolver: Resolver, name: str) -> Value:
    """The project's class of that dotted name. Empty if there is none."""
    namespace, _, short = name.rpartition(".")
    return resolver.published(namespace_key(namespace, short))


def full_name(resolver: Resolver, declaration: Declaration) -> str:
    return f"{resolver.semantics.module_name(declaration.unit)}.{declaration.name}".lstrip(".")


def external_bases(resolver: Resolver, atom: Atom) -> set[str]:
    """The names of the classes and traits outside the project that a class or an instance is."""
    lineages = (resolver.hierarchy.lineage(instance.of) for instance in resolver.members.instances_behind(atom))
    return {of.name for lineage in lineages for of in lineage if type(of) is External}


def declared_member(resolver: Resolver, atom: Atom, name: str) -> Value:
    """Unlike `Members.find`, this does not ask for generated members."""
    own = class_of(atom)
    return (own and resolver.hierarchy.member(own, name, None)) or NOTHING


def methods(resolver: Resolver, atom: Atom, name: str) -> list[Function]:
    return methods_on(atom, declared_member(resolver, atom, in_space(name, "call")))


def as_property(functions: list[Function]) -> Value | None:
    """Methods that are used without a call: naming one refers to it, and yields what it returns."""
    return NOTHING.keeping(Variable(function.declaration, function.receiver) for function in functions)


def result_of(resolver: Resolver, function: Function) -> Value:
    return resolver.calls.result(one(function), [])


def instance_of(atom: Atom) -> Atom:
    """The object that a static call, or one through `parent`, works on."""
    while type(atom) is Type or type(atom) is Super:
        atom = atom.of if isinstance(atom, Type) else atom.receiver
    return atom


def generic(name: str, items: Value) -> Value:
    return bounded(one(Instance(External(name), (items,))))


def external_method(owner: str, name: str, result: Value) -> Value:
    """A method of Laravel's. The name gets the edge, and the closure gives the result."""
    return Value((External(f"{owner}.{name}", Role.VALUE), Closure(result)))


def external_names(value: Value) -> set[str]:
    return {atom.name for atom in value.of_kind(External)}


def without_empty(value: Value) -> Value | None:
    return value if value.options else None
