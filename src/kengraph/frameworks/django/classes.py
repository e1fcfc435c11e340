"""Recognise Django's classes, and the project's subclasses of them."""

from __future__ import annotations

import re

from kengraph.code.flags import Flag
from kengraph.code.resolve.framework_queries import external_bases
from kengraph.code.resolve.memo import memoised
from kengraph.code.resolve.resolver import Resolver
from kengraph.code.resolve.values import Atom, Closure, External, Instance, Super, Type, Value
from kengraph.code.resolve.workspace import Declaration

Class = Declaration | External


@memoised(False)
def is_used(resolver: Resolver) -> bool:
    return resolver.workspace.is_published(resolver.language.family, "django")


@memoised("")
def external_base(resolver: Resolver, of: Class, pattern: str) -> str:
    """The full name of the first class in its lineage that is a dependency's and matches the pattern."""
    return next(filter(re.compile(pattern).fullmatch, external_bases(resolver, of)), "")


def instance_behind(resolver: Resolver, atom: Atom) -> Instance | None:
    if type(atom) is External:
        return Instance(atom.as_type()) if resolver.semantics.is_type_name(atom.name) else None
    return next(iter(resolver.members.instances_behind(atom)), None)


def is_class(atom: Atom) -> bool:
    return type(atom) in (Type, External) or (type(atom) is Super and type(atom.receiver) is Type)


def member_value(resolver: Resolver, owner: Class, name: str) -> Value | None:
    """The value of a class attribute that the project declares."""
    found = resolver.hierarchy.member(owner, name, None)
    return resolver.read(found) if found else None


def variables_of(holder: Declaration) -> list[Declaration]:
    """Those in a class's own body, in the order written."""
    members = (holder.unit.declaration(f"{holder.key}.{name}") for name in holder.unit.names(holder.key))
    return [member for member in members if member and member.kind == "variable" and not member.has(Flag.FIELD)]


def method_returning(full_name: str, result: Value) -> Value:
    """A method of Django's whose result only the project's declarations tell."""
    return Value((Closure(result), External(full_name)))
