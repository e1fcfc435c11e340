"""Which dataset a name refers to, and which members `$this` has in a test."""

from kengraph.code.resolve.conventions import Conventions
from kengraph.code.resolve.evaluation import Argument
from kengraph.code.resolve.resolver import Resolver
from kengraph.code.resolve.values import UNKNOWN, Atom, External, Function, Instance, Value, one, union
from kengraph.model import paths

# Pest makes a class for each file, from a test case and traits. They are the type argument of this stand-in.
_GENERATED_CLASS = External("Pest.TestCase")


def _dataset(resolver: Resolver, name: str, operands: list[Argument]) -> Value:
    datasets = resolver.published(f"dataset {name}").of_kind(Function)
    return Value(tuple(datasets), len(datasets) > 1) if datasets else UNKNOWN


def _test_case(resolver: Resolver, path: str, _: list[Argument]) -> Value:
    used = union(resolver.published(f"pest uses {each}") for each in (path, *paths.ancestors(path)))
    return one(Instance(_GENERATED_CLASS, (used,), is_guess=True)) if used.options else UNKNOWN


def _missing_member(resolver: Resolver, atom: Atom, name: str) -> Value | None:
    if type(atom) is Instance and atom.of == _GENERATED_CLASS and atom.arguments:
        return resolver.members.find_in(atom.arguments[0], name)
    return None


CONVENTIONS = Conventions(specials={"dataset": _dataset, "pest-test-case": _test_case}, missing_member=_missing_member)
