"""Resolve `value.name` for every kind of value."""

from __future__ import annotations

from typing import TYPE_CHECKING

from kengraph.code.facts import spelling
from kengraph.code.resolve.hierarchy import UNKNOWN_BASE
from kengraph.code.resolve.memo import memoised
from kengraph.code.resolve.values import (
    UNKNOWN,
    Atom,
    External,
    Function,
    Instance,
    Module,
    Namespace,
    Role,
    Super,
    Type,
    TypeParameter,
    Value,
    Variable,
    class_of,
    one,
    only,
    union,
)
from kengraph.code.resolve.workspace import Declaration

if TYPE_CHECKING:
    from kengraph.code.resolve.resolver import Resolver

_MAX_DELEGATION = 6  # of nested smart pointers
_MAX_EXTERNAL_NAME = 200
_ROLE_OF_MEMBER = {Role.CONTAINER: Role.EXPORT, Role.EXPORT: Role.EXPORT_MEMBER, Role.EXPORT_MEMBER: Role.GUESS}


class Members:
    def __init__(self, resolver: Resolver) -> None:
        self.memo = resolver.memo
        self._resolver = resolver
        self._semantics = resolver.semantics
        self._hierarchy = resolver.hierarchy

    def of(self, owner: Value, name: str) -> Value:
        """Never returns an empty value: a member that the project does not declare is external or unknown."""
        found = [self.find(atom, name) or self._external_member(atom, name) for atom in owner.options]
        return union(found, owner.inferred or (len(found) > 1 and UNKNOWN in found)) if found else UNKNOWN

    def find_in(self, owner: Value, name: str) -> Value | None:
        found = [member for atom in owner.options if (member := self.find(atom, name))]
        return union(found, owner.inferred) if found else None

    def find(self, atom: Atom, name: str, depth: int = 0) -> Value | None:
        """Return a member only if it is known to exist."""
        if type(atom) is Module:
            return self._of_module(atom, name)
        if type(atom) is Namespace:
            return self._of_namespace(atom, name)
        after = atom.after if type(atom) is Super else None
        for instance in self.instances_behind(atom):
            if found := self._hierarchy.member(instance.of, name, after):
                return self._semantics.visible_on(atom, _with_receiver(found, atom))
        if depth < _MAX_DELEGATION:
            for delegate in self._semantics.delegates(atom):
                if found := self.find(delegate, name, depth + 1):
                    return found
        return (
            self._from_blanket_extension(atom, name)
            or self._resolver.hooks.missing_member(self._resolver, atom, name)
            or self._semantics.missing_member(atom, name)
        )

    def instances_behind(self, atom: Atom) -> list[Instance]:
        """The instances whose members an atom has."""
        if type(atom) is Instance:
            return [atom]
        if type(atom) is Type:
            return self.instances_behind(atom.of)
        if type(atom) is Super:
            return self.instances_behind(atom.receiver)
        if type(atom) is TypeParameter:
            return [instance for bound in atom.bounds for instance in self.instances_behind(bound)]
        instance = self._resolver.types.as_instance(atom)
        return [instance] if instance else []

    @memoised(None)
    def _of_module(self, module: Module, name: str) -> Value | None:
        return self._semantics.module_member(module, name)

    @memoised(None)
    def _of_namespace(self, namespace: Namespace, name: str) -> Value | None:
        return self._semantics.namespace_member(namespace, name)

    def _from_blanket_extension(self, atom: Atom, name: str) -> Value | None:
        for block in self._hierarchy.blanket_extensions(name):
            owned = [instance.of for instance in self.instances_behind(atom)]
            parameters = self._hierarchy.extended_by(block).of_kind(TypeParameter)
            bounds = [bound.of for p in parameters for bound in p.bounds if type(bound) is Instance]
            fits = all(any(self._hierarchy.distance(of, bound) is not None for of in owned) for bound in bounds)
            if owned and fits and (found := self._resolver.bound(block.unit, block.key, name)):
                return _with_receiver(found, atom)
        return None

    def _external_member(self, atom: Atom, name: str) -> Value:
        """Return a member's external name, if exactly one external owner could have it."""
        if atom == Namespace(""):
            return self._semantics.external(spelling(name))
        if type(atom) is External or (type(atom) is Namespace and self._semantics.namespaces_are_open):
            owners, is_inherited = [atom.name], False
        elif type(atom) is Module:
            owners, is_inherited = [atom.name] if atom.unit and atom.unit.is_external else [], False
        else:
            instances = self.instances_behind(atom)
            external = [of for instance in instances for of in self._nearest_external_types(instance.of)]
            owners, is_inherited = list(map(external_name, external)), bool(external) and external[0] != instances[0].of
        if len(owners) != 1 or not 0 < len(owners[0]) < _MAX_EXTERNAL_NAME:
            return UNKNOWN
        member = self._semantics.external(f"{owners[0]}.{spelling(name)}")
        if type(found := only(member)) is External and (role := self._role_of(found.name, atom)):
            member = one(External(found.name, role))
        return member.marked(is_inherited)

    def _role_of(self, member: str, owner: Atom) -> Role:
        if type(owner) is External:
            return self._role_in_external(member, owner)
        if type(owner) is Module or type(owner) is Namespace:
            return Role.CONTAINER
        if any(found.is_guess or self._has_catch_all(found.of) for found in self.instances_behind(owner)):
            return Role.GUESS
        if type(owner) is not Type:
            return Role.VALUE
        own = class_of(owner)
        is_standard = (own is None or own.is_external) and self._is_standard(member)
        return Role.CONTAINER if is_standard or self._semantics.is_type_name(member) else Role.VALUE

    def _role_in_external(self, member: str, owner: External) -> Role:
        if owner.role >= Role.VALUE:
            return Role.GUESS
        if owner.name in self._semantics.open_objects:
            return Role.VALUE
        # The standard library's own objects, such as its output stream, are not the project's.
        if self._semantics.is_type_name(member) or self._is_standard(member):
            return Role.CONTAINER
        if self._semantics.is_type_name(owner.name):
            return Role.VALUE
        if not self._semantics.exports_may_be_objects:
            return Role.CONTAINER
        return _ROLE_OF_MEMBER[owner.role]

    def _is_standard(self, name: str) -> bool:
        return self._resolver.language.ecosystem.is_standard(name)

    def _has_catch_all(self, of: Declaration | External) -> bool:
        names = () if of.is_external else self._semantics.catch_all_methods
        return any(self._hierarchy.member(of, name, None) for name in names)

    @memoised(())
    def _nearest_external_types(self, of: Declaration | External) -> tuple[Declaration | External, ...]:
        """Return the first external type on each of a type's inheritance chains."""
        if type(of) is not Declaration or of.is_external:
            return (of,) if of == UNKNOWN_BASE or not self._semantics.is_marker(external_name(of)) else ()
        return tuple(
            {external: None for base in self._hierarchy.bases(of) for external in self._nearest_external_types(base.of)}
        )


def external_name(of: Declaration | External) -> str:
    if isinstance(of, External):
        return of.name
    return f"{of.unit.prelude_module}.{of.key.partition('(')[0].partition('~')[0]}"


def external_class_name(atom: Atom) -> str:
    """Of an instance's class, if that lies outside the project."""
    return external_name(atom.of) if type(atom) is Instance and atom.of.is_external else ""


def _with_receiver(declarations: Value, receiver: Atom) -> Value:
    members = [
        type(atom)(atom.declaration, receiver) if type(atom) is Function or type(atom) is Variable else atom
        for atom in declarations.options
    ]
    return Value(tuple(members), declarations.inferred)
