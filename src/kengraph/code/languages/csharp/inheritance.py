"""Which members hide, override and implement which."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from kengraph.code.facts import EXPORTS
from kengraph.code.flags import Flag
from kengraph.code.languages.csharp.flags import CSharpFlag, CSharpTag
from kengraph.code.languages.csharp.overloads import CSharpOverloads
from kengraph.code.resolve.memo import memoised
from kengraph.code.resolve.values import (
    NOTHING,
    Atom,
    Function,
    Instance,
    Super,
    Type,
    Value,
    methods_on,
)
from kengraph.code.resolve.workspace import Declaration

if TYPE_CHECKING:
    from kengraph.code.resolve.resolver import Resolver


class Inheritance:
    def __init__(self, resolver: Resolver, overloads: CSharpOverloads) -> None:
        self.memo = resolver.memo
        self._resolver = resolver
        self._overloads = overloads

    @memoised(None)
    def visible(self, receiver: Atom, members: Value) -> Value | None:
        """Filter the members of one name, from the whole inheritance chain, to those that the receiver can use."""
        instances = self._resolver.members.instances_behind(receiver)
        is_class = all(instance.of.kind != "interface" for instance in instances)
        kept: list[Atom] = []
        for atom in members.options:
            if type(atom) is not Function:
                kept.append(atom)
                continue
            method, owner = atom.declaration, atom.declaration.owner
            if is_class and owner and owner.kind == "interface" and not owner.is_external:
                continue  # reached only through the interface
            is_static = method.has(Flag.STATIC) or owner is None
            if method.has(Flag.PROPERTY):
                return Value(tuple(kept) or (Function(method, receiver.of if type(receiver) is Type else receiver),))
            if is_static and type(receiver) is not Type:
                atom = Function(method, Type(receiver.receiver if type(receiver) is Super else receiver))
            elif not is_static and type(receiver) is Type and not method.is_external:
                continue
            hiding = next((f for f in kept if type(f) is Function and self._hides(f, atom)), None)
            if hiding is None:
                kept.append(atom)
            elif hiding.declaration.has(CSharpFlag.BODILESS) and self._owner_type(
                hiding.declaration
            ) is self._owner_type(method):
                kept[kept.index(hiding)] = atom  # the half of a partial method that has the body
        return members.keeping(kept)

    def _hides(self, nearer: Function, other: Function) -> bool:
        """Types outside the project lose their `?`, so two members of one type also have to be spelled alike."""
        if not self._overloads.have_same_signature(nearer, other):
            return False
        is_sibling = self._owner_type(nearer.declaration) is self._owner_type(other.declaration)
        return not is_sibling or _written_signature(nearer.declaration) == _written_signature(other.declaration)

    def _owner_type(self, member: Declaration) -> Declaration | None:
        return member.owner and self._resolver.semantics.implementation_of(member.owner)

    def overridden(self, member: Declaration) -> Iterator[Declaration]:
        """The nearest member of a base class that it overrides, and the members of interfaces that it implements."""
        owner = self._owner_type(member)
        if owner is None:
            return
        own = self._resolver.hierarchy.own_instance(owner)
        ancestors = self._resolver.hierarchy.ancestors_of(own)
        if member.has(CSharpFlag.EXPLICIT):
            yield from self._first_match(member, own, self._named_interface(member))
            return
        if member.has(CSharpFlag.OVERRIDE):
            yield from self._first_match(member, own, [a for a in ancestors if not _is_interface(a)])
        if member.has(CSharpFlag.PUBLIC) and owner.kind != "interface":
            explicit = {d for f in self._members(own, "<explicit>") for d in self.overridden(f.declaration)}
            for interface in self._listed_interfaces(own):
                yield from (found for found in self._first_match(member, own, [interface]) if found not in explicit)

    def _listed_interfaces(self, own: Instance) -> list[Instance]:
        """The interfaces in the type's own base list, and their bases. Those of a base class are mapped there."""
        hierarchy = self._resolver.hierarchy
        direct = [base for base in hierarchy.bases(own.of) if _is_interface(base)]
        found = [interface for base in direct for interface in hierarchy.views(base)]
        return list(dict.fromkeys(filter(_is_interface, found)))

    def _named_interface(self, member: Declaration) -> list[Instance]:
        written = member.unit.bound(EXPORTS, member.tag(CSharpTag.INTERFACE_KEY) or "")
        named = NOTHING if written is None else self._resolver.evaluate(member.unit, written)
        return self._resolver.types.instances(named).of_kind(Instance)

    def _members(self, instance: Instance, name: str) -> list[Function]:
        return methods_on(instance, self._resolver.hierarchy.own_member(instance.of, name))

    def _first_match(self, member: Declaration, own: Instance, bases: list[Instance]) -> list[Declaration]:
        for base in bases:
            inherited = self._members(base, member.name)
            same = [f.declaration for f in inherited if self._overloads.have_same_signature(Function(member, own), f)]
            if same:
                return [
                    found for found in same if len(same) == 1 or _written_signature(found) == _written_signature(member)
                ]
        return []


def _is_interface(instance: Instance) -> bool:
    return instance.of.kind == "interface"


def _written_signature(member: Declaration) -> str:
    return member.key.rpartition(".")[2].partition("~")[0]
