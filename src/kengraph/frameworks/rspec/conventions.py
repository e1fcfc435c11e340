"""Which shared group a title refers to."""

from kengraph.code.resolve.conventions import Conventions
from kengraph.code.resolve.evaluation import Argument
from kengraph.code.resolve.resolver import Resolver
from kengraph.code.resolve.values import UNKNOWN, Function, Value


def _shared_group(resolver: Resolver, path_and_title: str, operands: list[Argument]) -> Value:
    """A group that is nested in the same file hides one at the top level of any file."""
    path, _, title = path_and_title.partition("\n")
    for file in (path, ""):
        if groups := resolver.published(f"shared group {file}\n{title}").of_kind(Function):
            return Value(tuple(groups), len(groups) > 1)
    return UNKNOWN


CONVENTIONS = Conventions(specials={"shared-group": _shared_group})
