"""The members that Django adds to models, and what reading a field or a manager yields."""

from __future__ import annotations

import re

from kengraph.code.flags import Flag
from kengraph.code.resolve.resolver import Resolver
from kengraph.code.resolve.values import Atom, Instance, Super, Type, Value, Variable, mapped, one
from kengraph.frameworks.django.classes import instance_behind, is_class
from kengraph.frameworks.django.lookups import field_named, key_field, relation_in
from kengraph.frameworks.django.managers import default_manager, for_model, model_of
from kengraph.frameworks.django.models import is_model
from kengraph.frameworks.django.relations import reverse_relation

_DISPLAY_METHOD = re.compile(r"get_(\w+)_display")
_MANAGERS = ("objects", "_default_manager")


def model_member(resolver: Resolver, atom: Atom, model: Instance, name: str) -> Value | None:
    if is_class(atom):
        return default_manager(resolver, atom.of if type(atom) is Type else model) if name in _MANAGERS else None
    displayed = _DISPLAY_METHOD.fullmatch(name)
    field = field_named(resolver, model.of, displayed[1]) if displayed else key_field(resolver, model.of, name)
    if field:
        return one(Variable(field))  # with no receiver, so that reading it does not follow the relation
    reverse = reverse_relation(resolver, model.of, name, False)
    return reverse and (reverse.model if reverse.is_single else _related_manager(resolver, reverse.model))


def held_by_model(resolver: Resolver, variable: Variable, held: Value) -> Value | None:
    field, receiver = variable.declaration, variable.receiver
    receiver = receiver.receiver if type(receiver) is Super else receiver
    if receiver is None or field.is_external or field.has(Flag.FIELD):
        return None
    if type(receiver) is not Type:
        relation = None if field.has(Flag.DECLARED) and _is_plain(resolver, held) else relation_in(resolver, field)
        if relation and relation.kind == "ManyToManyField":
            return _related_manager(resolver, relation.target)
        return relation and relation.target
    model = instance_behind(resolver, receiver)
    if model and any(model_of(resolver, atom) for atom in held.options) and is_model(resolver, model.of):
        return Value(tuple(for_model(resolver, atom, one(receiver.of)) for atom in held.options))
    return None


def _is_plain(resolver: Resolver, declared: Value) -> bool:
    """Whether an annotation gives the related model itself, and not the field's class."""
    return any(is_model(resolver, instance.of) for instance in declared.of_kind(Instance))


def _related_manager(resolver: Resolver, models: Value) -> Value:
    return mapped(models, lambda model: default_manager(resolver, model))
