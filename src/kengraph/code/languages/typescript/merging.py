"""Declaration merging, and bases that are intersection types."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import count

from kengraph.code.resolve.resolver import Resolver
from kengraph.code.resolve.values import Instance, Type, Value, class_of
from kengraph.code.resolve.workspace import Declaration


def without_merged(declarations: Value) -> Value:
    """Keep only the first of the declarations that merge, since it has the others as its bases."""
    if len(types := declarations.of_kind(Type)) < 2:
        return declarations
    owners = {atom: own for atom in types if (own := class_of(atom))}
    hidden = [
        atom
        for atom, own in owners.items()
        if (main := _merged_declarations(own)[0]) is not own and main in owners.values()
    ]
    return Value(tuple(atom for atom in declarations.options if atom not in hidden), declarations.inferred)


def merged_as_bases(resolver: Resolver, of: Declaration) -> list[Instance]:
    main, *others = _merged_declarations(of)
    if main is not of or not others:
        return []
    arguments = resolver.hierarchy.own_instance(of).arguments
    return [Instance(implementation, arguments) for implementation in others]


def rest_of_intersections(resolver: Resolver, of: Declaration) -> Iterator[Instance]:
    """A base `A & B` counts as two bases. Shared code takes only the first, so these are the others."""
    for base in of.symbol.bases:
        yield from resolver.types.instances(resolver.evaluate(of.unit, base)).of_kind(Instance)[1:]


def _merged_declarations(declaration: Declaration) -> list[Declaration]:
    """The class and the interfaces of its name, the class first. Their ids differ only in the `~2` suffix."""
    if declaration.kind not in ("class", "interface") or declaration.is_external:
        return [declaration]
    stem, _, number = declaration.key.rpartition("~")
    stem, repeats = stem if number.isdecimal() else declaration.key, []
    for repeat in count(1):
        if (found := declaration.unit.declaration(stem if repeat == 1 else f"{stem}~{repeat}")) is None:
            break
        repeats.append(found)
    merging = [d for d in repeats if d.kind == "class"][:1] + [d for d in repeats if d.kind == "interface"]
    return merging if declaration in merging else [declaration]
