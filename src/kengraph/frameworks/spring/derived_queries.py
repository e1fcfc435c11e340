"""The fields that the name of a Spring Data query method stands for, as in `findByEmailAndOwnerName`."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from kengraph.code.casing import lower_first
from kengraph.code.flags import Flag
from kengraph.code.resolve.evaluation import Argument
from kengraph.code.resolve.framework_queries import declared_lineage
from kengraph.code.resolve.members import external_class_name
from kengraph.code.resolve.values import NOTHING, Instance, Value, Variable, class_of, first_class
from kengraph.code.resolve.workspace import Declaration

if TYPE_CHECKING:
    from kengraph.code.resolve.resolver import Resolver

_SUBJECT = re.compile(r"(?:find|read|get|query|search|stream|count|exists|delete|remove)(?:[A-Z]\w*?)??By")
_REPOSITORY = re.compile(r"org\.springframework\.data\.[\w.]*Repository")
_CONJUNCTION = re.compile(r"(?:And|Or)(?=[A-Z_])")
_OPERATOR = re.compile(
    r"(?<=.)(?:(?:Is)?(?:Between|(?:Not)?(?:Null|Like|Empty|Containing|In)|(?:Less|Greater)Than(?:Equal)?|Before|After"
    r"|(?:Start|End)ingWith|Near|Within|True|False|Not)|(?:Starts|Ends)With|(?:Not)?Contains|Matches|(?:Matches)?Regex"
    r"|Exists|Equals|Is)$"
)
_MAX_NAME = 500


def queried_fields(resolver: Resolver, method: str, operands: list[Argument]) -> Value:
    """The operand is the interface that declares the method."""
    subject, repository = _SUBJECT.match(method), first_class(operands[0].value())
    entity = _entity_of(resolver, repository) if subject and repository and len(method) <= _MAX_NAME else None
    if subject is None or entity is None:
        return NOTHING
    fields = [field for path in _paths(method[subject.end() :]) for field in _along(resolver, entity, path)]
    return Value(tuple(map(Variable, dict.fromkeys(fields))))


def _entity_of(resolver: Resolver, repository: Declaration) -> Declaration | None:
    for ancestor in resolver.hierarchy.ancestors(repository):
        if ancestor.arguments and _REPOSITORY.fullmatch(external_class_name(ancestor)):
            return first_class(ancestor.arguments[0])
    return None


def _paths(predicate: str) -> Iterator[str]:
    criteria, _, order = re.sub("AllIgnor(?:e|ing)Case", "", predicate).partition("OrderBy")
    for criterion in _CONJUNCTION.split(criteria):
        yield _OPERATOR.sub("", re.sub("Ignor(?:e|ing)Case", "", criterion))
    yield from re.split(r"(?:Asc|Desc)(?=[A-Z]|$)", order)


def _along(resolver: Resolver, entity: Declaration, path: str) -> list[Declaration]:
    """The longest start of the path that is a field wins, and the rest is looked for in that field's type."""
    ends = [len(path.partition("_")[0])]
    ends += [at for at in range(ends[0] - 1, 0, -1) if path[at].isupper()]
    for end in ends:
        if field := _field(resolver, entity, path[:end]):
            rest = path[end:].removeprefix("_")
            inner = _held_class(resolver, field) if rest else None
            return [field, *(_along(resolver, inner, rest) if inner else ())]
    return []


def _field(resolver: Resolver, entity: Declaration, word: str) -> Declaration | None:
    """Private fields count, so each class is read in its own language."""
    names = (lower_first(word), word) if word else ()
    owners = [of for of in declared_lineage(resolver, entity) if not of.is_external]
    for owner in owners:
        for name in names:
            found = resolver.home_of(owner.unit).bound(owner.unit, owner.key, name) or NOTHING
            for variable in found.of_kind(Variable):
                if not variable.declaration.has(Flag.STATIC):
                    return variable.declaration
    return None


def _held_class(resolver: Resolver, field: Declaration) -> Declaration | None:
    """A path goes on in the items of a collection, and in the values of a map."""
    for held in resolver.result(field, 0).of_kind(Instance):
        return first_class(held.arguments[-1]) if held.of.is_external and held.arguments else class_of(held)
    return None
