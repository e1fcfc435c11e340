"""`ThenInclude`, whose two overloads the compiler tells apart only by the body of the lambda."""

from __future__ import annotations

from typing import TYPE_CHECKING

from kengraph.code.facts import in_space
from kengraph.code.resolve.conventions import Conventions
from kengraph.code.resolve.members import external_class_name
from kengraph.code.resolve.values import Atom, Instance, Value

if TYPE_CHECKING:
    from kengraph.code.resolve.resolver import Resolver

_NAMESPACE = "Microsoft.EntityFrameworkCore"


def _then_include(resolver: Resolver, atom: Atom, name: str) -> Value | None:
    if name != "ThenInclude" or type(atom) is not Instance or len(atom.arguments) != 2:
        return None
    if not external_class_name(atom).startswith(f"{_NAMESPACE}.IIncludableQueryable"):
        return None
    entity, navigation = atom.arguments
    item = resolver.read(resolver.members.of(resolver.invoke(navigation, "GetEnumerator", []), "Current"))
    previous = item if item.of_kind(Instance) else navigation
    chain = resolver.builtin(in_space(f"{_NAMESPACE}.EntityFrameworkQueryableExtensions", "2"), entity, previous)
    return resolver.members.find_in(chain, name)


CONVENTIONS = Conventions(missing_member=_then_include)
