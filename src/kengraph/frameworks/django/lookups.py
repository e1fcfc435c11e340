"""Paths through fields, such as `owner__name__startswith`."""

from __future__ import annotations

from kengraph.code.flags import Flag
from kengraph.code.resolve.resolver import Resolver
from kengraph.code.resolve.values import UNKNOWN, Atom, Value, Variable, mapped, one
from kengraph.code.resolve.workspace import Declaration
from kengraph.frameworks.django.classes import Class, instance_behind
from kengraph.frameworks.django.models import is_model
from kengraph.frameworks.django.relations import Relation, relation_of, reverse_relation


def field_named(resolver: Resolver, model: Class, name: str) -> Declaration | None:
    """A variable in the body of the model or of a base."""
    found = resolver.hierarchy.member(model, name, None)
    variables = [variable.declaration for variable in found.of_kind(Variable)] if found else []
    return next((variable for variable in variables if not variable.has(Flag.FIELD)), None)


def relation_in(resolver: Resolver, field: Declaration) -> Relation | None:
    return relation_of(resolver, owner, field.name) if (owner := field.owner) else None


def key_field(resolver: Resolver, model: Class, name: str) -> Declaration | None:
    """The relation whose column is `name`, as `owner_id` is that of `owner`."""
    field = field_named(resolver, model, name.removesuffix("_id")) if name.endswith("_id") else None
    return field if field and relation_in(resolver, field) else None


def looked_up(resolver: Resolver, models: Value, path: str) -> Value:
    """The field that the path's last part names, starting from instances of models."""
    *steps, last = path.split("__")
    for step in steps:
        models = _followed(resolver, models, step)

    def field_of(atom: Atom) -> Value:
        model = _model(resolver, atom)
        field = model and (field_named(resolver, model, last) or key_field(resolver, model, last))
        return one(Variable(field)) if field else UNKNOWN

    return mapped(models, field_of)


def _followed(resolver: Resolver, models: Value, name: str) -> Value:
    def target(atom: Atom) -> Value:
        if (model := _model(resolver, atom)) is None:
            return UNKNOWN
        if field := field_named(resolver, model, name):
            return relation.target if (relation := relation_in(resolver, field)) else UNKNOWN
        reverse = reverse_relation(resolver, model, name, True) or reverse_relation(resolver, model, name, False)
        return reverse.model if reverse else UNKNOWN  # the second is for `prefetch_related`, which names attributes

    return mapped(models, target)


def _model(resolver: Resolver, atom: Atom) -> Class | None:
    instance = instance_behind(resolver, atom)
    return instance.of if instance and is_model(resolver, instance.of) else None
