"""Which dataset a name refers to."""

from kengraph.code.resolve.conventions import Conventions
from kengraph.code.resolve.evaluation import Argument
from kengraph.code.resolve.resolver import Resolver
from kengraph.code.resolve.values import UNKNOWN, Function, Value


def _dataset(resolver: Resolver, name: str, operands: list[Argument]) -> Value:
    datasets = resolver.published(f"dataset {name}").of_kind(Function)
    return Value(tuple(datasets), len(datasets) > 1) if datasets else UNKNOWN


CONVENTIONS = Conventions(specials={"dataset": _dataset})
