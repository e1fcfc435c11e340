"""Model factories. One that was given a count has that as its type argument, and makes a collection."""

from __future__ import annotations

import re

from kengraph.code.facts import in_space, spelling
from kengraph.code.resolve.evaluation import Argument
from kengraph.code.resolve.resolver import Resolver
from kengraph.code.resolve.values import UNKNOWN, Atom, Instance, Text, Value, class_of, one, union
from kengraph.frameworks.laravel import api
from kengraph.frameworks.laravel.classes import (
    class_named,
    declared_member,
    external_bases,
    external_method,
    full_name,
    generic,
    instance_of,
    methods,
    result_of,
)

_NAMESPACE = "Database.Factories"
_COUNTED = (one(Text("counted")),)
_ADDS_RELATED = re.compile(r"(?:has|for)[A-Z]\w*")


def factory_of(resolver: Resolver, atom: Atom) -> Value:
    """The member `factory` of a model."""
    own = class_of(atom)
    assert own is not None
    found = union(result_of(resolver, maker) for maker in methods(resolver, atom, "newFactory"))
    if not any(map(class_of, found.options)):
        name = re.sub(r"^App\.(?:Models\.)?", "", full_name(resolver, own))
        found = _stated(resolver, atom, "$factory") or resolver.types.instances(
            class_named(resolver, f"{_NAMESPACE}.{name}Factory")
        )
    return external_method(api.HAS_FACTORY, "factory", found if found.options else UNKNOWN)


def factory_member(resolver: Resolver, atom: Atom, name: str) -> Value | None:
    factory, method, own = instance_of(atom), spelling(name), class_of(atom)
    if own is None or name != in_space(method, "call"):
        return None
    if method in ("count", "times", "forEachSequence"):
        return external_method(api.FACTORY, method, one(Instance(own, _COUNTED)))
    if method in api.KEEP_THE_FACTORY or _ADDS_RELATED.fullmatch(method):
        return external_method(api.FACTORY, method, one(factory))
    if not (made := re.fullmatch(r"(?:create|make)(One|Many)?(?:Quietly)?", method)):
        return None
    model = _stated(resolver, factory, "$model") or _model_by_name(resolver, full_name(resolver, own))
    is_many = made[1] == "Many" or (not made[1] and factory == Instance(own, _COUNTED))
    return external_method(api.FACTORY, method, generic(api.COLLECTION, model) if is_many else model)


def created(resolver: Resolver, _: str, operands: list[Argument]) -> Value:
    """The result of `$factory->create()`, which an override rarely declares."""
    factories, call = (operand.value() for operand in operands)
    if any(map(class_of, call.options)):
        return call
    own = [atom for atom in factories.options if api.FACTORY in external_bases(resolver, atom)]
    makers = filter(None, (factory_member(resolver, atom, in_space("create", "call")) for atom in own))
    return resolver.calls.result(union(makers), []) if own else call


def _stated(resolver: Resolver, atom: Atom, name: str) -> Value | None:
    """An instance of the class that a property names."""
    value = resolver.types.instances(resolver.read(declared_member(resolver, atom, name)))
    return value if value.is_known else None


def _model_by_name(resolver: Resolver, factory: str) -> Value:
    name = factory.removeprefix(f"{_NAMESPACE}.").removesuffix("Factory")
    found = (class_named(resolver, each) for each in (f"App.Models.{name}", f"App.{name.rpartition('.')[2]}"))
    return resolver.types.instances(next((each for each in found if each.options), UNKNOWN))
