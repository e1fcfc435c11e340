"""What the container binds to a string, and the project's own facades."""

from __future__ import annotations

from kengraph.code.facts import in_space, spelling
from kengraph.code.resolve.evaluation import Argument
from kengraph.code.resolve.resolver import Resolver
from kengraph.code.resolve.values import UNKNOWN, Atom, Closure, Instance, Type, Value, mapped, one, union
from kengraph.code.resolve.workspace import Declaration
from kengraph.frameworks.laravel.classes import methods

FACADES = frozenset({"Illuminate.Support.Facades.Facade", "Facade"})


def bound(resolver: Resolver, key: str, _: list[Argument]) -> Value:
    """The classes that the string stands for, so that it can be used as `Name::class` is."""
    classes = mapped(resolver.published(f"laravel binding {key}"), _class_made_by)
    return classes if classes.is_known else UNKNOWN


def facade_member(resolver: Resolver, facade: Atom, name: str) -> Value | None:
    if name != in_space(spelling(name), "call"):
        return None
    lineages = (resolver.hierarchy.lineage(each.of) for each in resolver.members.instances_behind(facade))
    keys = (f"laravel facade {of.unit.path} {of.name}" for each in lineages for of in each if type(of) is Declaration)
    roots = next((roots for roots in map(resolver.published, keys) if roots.options), UNKNOWN)
    found = [method for root in roots.of_kind(Type) for method in methods(resolver, root.of, spelling(name))]
    return union(map(one, found), inferred=True) if found else None


def _class_made_by(binding: Atom) -> Value:
    if type(binding) is Closure:
        return mapped(binding.result, _class_made_by)
    return one(Type(binding)) if type(binding) is Instance else one(binding) if type(binding) is Type else UNKNOWN
