"""What the frameworks with single-file components share."""

from __future__ import annotations

from collections.abc import Collection

from kengraph.code.resolve.resolver import Resolver
from kengraph.code.resolve.values import Atom, Function, Instance, Module, Type, Value, class_of, is_builtin


def components_in(value: Value, suffix: str) -> Value | None:
    """The node that stands for each component: its function or class, or else its file."""
    found: list[Atom] = []
    for atom in value.options:
        if type(atom) is Instance and (own := class_of(atom)) and own.unit.path.endswith(suffix):
            found.append(Module(own.unit.path, own.unit))
        elif type(atom) in (Function, Type) or (type(atom) is Module and atom.path.endswith(suffix)):
            found.append(atom)
    return value.keeping(found)


def member_of_content(resolver: Resolver, box: Atom, name: str, classes: Collection[str]) -> Value | None:
    """A member of what a box of one of these stub classes holds, for boxes that templates open by themselves."""
    if type(box) is Instance and box.arguments and is_builtin(class_of(box), *classes):
        return resolver.members.find_in(box.arguments[0], name)
    return None
