"""Read the traced attributes of a class or a method."""

from __future__ import annotations

from collections.abc import Iterable

from kengraph.code.facts import Op
from kengraph.code.resolve.entities.spots import Spot
from kengraph.code.resolve.entities.tracer import Tracer
from kengraph.code.resolve.framework_queries import external_bases
from kengraph.code.resolve.values import class_of


def kinds_of(tracer: Tracer, attribute: Spot) -> list[str]:
    """The short names of its class and of that one's bases, among those from outside the project."""
    atoms = tracer.value(attribute.operands[0]).options if attribute.op == Op.CALL else ()
    types = (instance.of for atom in atoms for instance in tracer.resolver.members.instances_behind(atom))
    names = (name for of in types for name in external_bases(tracer.resolver, of))
    return [name.rpartition(".")[2].removesuffix("Attribute") for name in names]


def is_own(tracer: Tracer, attribute: Spot) -> bool:
    classes = map(class_of, tracer.value(attribute.operands[0]).options)
    return any(own and not own.is_external for own in classes)


def having(tracer: Tracer, attributes: Iterable[Spot], *kinds: str) -> list[Spot]:
    return [each for each in attributes if not set(kinds).isdisjoint(kinds_of(tracer, each))]


def first_text(tracer: Tracer, attributes: Iterable[Spot], kind: str) -> str:
    """The text in an attribute such as `[Area("Admin")]`."""
    given = (each.argument(0) for each in having(tracer, attributes, kind))
    return next((text for each in given if each for text in tracer.texts(each)), "")
