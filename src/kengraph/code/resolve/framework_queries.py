"""Questions that many frameworks put to the resolver."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from kengraph.code.facts import Op
from kengraph.code.resolve.members import external_name
from kengraph.code.resolve.values import External, Function, Value
from kengraph.code.resolve.workspace import Declaration, Unit

if TYPE_CHECKING:
    from kengraph.code.resolve.resolver import Resolver


def own_functions(value: Value) -> list[Declaration]:
    """The project's functions among its alternatives."""
    return [function.declaration for function in value.of_kind(Function) if not function.declaration.is_external]


def external_bases(resolver: Resolver, of: Declaration | External) -> list[str]:
    """The full names of the types in its lineage that lie outside the project, nearest first."""
    return [external_name(each) for each in resolver.hierarchy.lineage(of) if each.is_external]


def declared_lineage(resolver: Resolver, of: Declaration | External) -> list[Declaration]:
    """The types in its lineage that the project or a stub declares, nearest first."""
    return [each for each in resolver.hierarchy.lineage(of) if type(each) is Declaration]


def published_tuples(resolver: Resolver, key: str) -> Iterator[tuple[Unit, tuple[int, ...]]]:
    """The items of each tuple under a key, not yet evaluated. One that was nested too deeply is no tuple."""
    for unit, published in resolver.publishers(key):
        for entry in unit.alternatives(published):
            op, _, items = unit.expressions[entry]
            if op == Op.TUPLE:
                yield unit, items
