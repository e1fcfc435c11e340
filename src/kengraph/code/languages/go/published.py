"""Read all that was published under a key, however much of it one file holds."""

from __future__ import annotations

from kengraph.code.facts import Op
from kengraph.code.resolve.resolver import Resolver
from kengraph.code.resolve.values import Atom, Value


def all_published(resolver: Resolver, key: str) -> Value:
    """`Resolver.published` gives up on a file with dozens of entries, as the methods of one type can be."""
    atoms: list[Atom] = []
    for unit, at in resolver.workspace.published(resolver.language.family, key):
        op, _, operands = unit.expressions[at]
        for entry in operands if op == Op.UNION else (at,):
            atoms += resolver.evaluate(unit, entry).options
    return Value(tuple(dict.fromkeys(atoms)))
