"""Find the pytest fixture that fills a parameter: in the class, the module, each conftest.py upwards, then plugins."""

from __future__ import annotations

from collections.abc import Iterator

from kengraph.code.facts import in_space
from kengraph.code.resolve.resolver import Resolver
from kengraph.code.resolve.values import UNKNOWN, Atom, Function, Instance, Module, Value, one
from kengraph.code.resolve.workspace import Declaration
from kengraph.model import paths


def find_fixture(resolver: Resolver, user: Declaration, name: str) -> Function | None:
    owner = user.owner
    flags = user.flags + (owner.flags if owner else ())
    if not (user.name.startswith("test") or "fixture" in user.flags) or f"parametrized {name}" in flags:
        return None
    names = [parameter.name for parameter in user.parameters if parameter.kind != "receiver"]
    if name in names[: sum(flag.startswith("patched ") for flag in flags)]:
        return None
    for place in _places(resolver, user):
        for spelled in (in_space(name, "fixture"), name):
            found = resolver.members.find(place, spelled)
            for function in found.of_kind(Function) if found else ():
                # A fixture that asks for its own name extends the one further out.
                if "fixture" in function.declaration.flags and function.declaration is not user:
                    return function
    return None


def fixture_value(resolver: Resolver, fixture: Function) -> Value:
    declaration = fixture.declaration
    value = resolver.result(declaration, 0)
    if "generator" in declaration.flags:
        iterators = [instance for instance in value.of_kind(Instance) if instance.arguments]
        return iterators[0].arguments[0] if iterators else UNKNOWN
    return value if "async" in declaration.flags else resolver.calls.result(one(fixture), [])


def _places(resolver: Resolver, user: Declaration) -> Iterator[Atom]:
    if owner := user.owner:
        yield Instance(owner)
    yield Module(user.unit.path, user.unit)
    for folder in paths.ancestors(user.unit.path):
        if conftest := resolver.workspace.unit(paths.join(folder, "conftest.py")):
            yield Module(conftest.path, conftest)
    yield from resolver.published("pytest plugins").of_kind(Module)
