"""Foreign keys, one-to-one and many-to-many fields, in both directions."""

from __future__ import annotations

import re
from typing import NamedTuple

from kengraph.code.facts import in_space, spelling
from kengraph.code.resolve.memo import memoised
from kengraph.code.resolve.resolver import Resolver
from kengraph.code.resolve.values import Instance, Row, Value, class_of, one, only
from kengraph.code.resolve.workspace import Declaration
from kengraph.frameworks.django.classes import Class, external_base, instance_behind
from kengraph.frameworks.django.models import app_folder, classes_named, published_classes
from kengraph.model import paths

_RELATIONS = r"django\.(contrib\.gis\.)?db\.models\.(\w+\.)*(ForeignKey|OneToOneField|ManyToManyField)"
_PLACEHOLDER = re.compile(r"%\((\w+)\)s")


class Relation(NamedTuple):
    kind: str  # the name of Django's field class
    target: Value  # an instance of the other model
    related_name: str
    query_name: str


class Reverse(NamedTuple):
    model: Value  # an instance of the model that has the field
    is_single: bool


def relation_of(resolver: Resolver, holder: Declaration, field: str) -> Relation | None:
    """The relation that a class declares under that name, as python.models.tsg recorded it."""
    stated = resolver.bound(holder.unit, holder.key, in_space(field, "relation"))
    if stated is None or type(row := only(stated)) is not Row:
        return None
    field_class, target, related_name, query_name = row.items
    instance = instance_behind(resolver, only(field_class))
    kind = external_base(resolver, instance.of, _RELATIONS).rpartition(".")[2] if instance else ""
    if not kind:
        return None
    return Relation(kind, resolver.types.instances(target), "".join(related_name.texts), "".join(query_name.texts))


@memoised(None)
def reverse_relation(resolver: Resolver, model: Class, name: str, in_query: bool) -> Reverse | None:
    """What a name that another model's field adds to this one leads to, as an attribute or in a look-up."""
    lineage = resolver.hierarchy.lineage(model)
    found = [
        Reverse(one(Instance(source)), relation.kind == "OneToOneField")
        for source in _sources(resolver, name)
        for relation in _relations(resolver, source)
        if _reverse_name(source, relation, in_query) == name
        and any(target.of in lineage for target in relation.target.of_kind(Instance))
    ]
    return found[0] if len(set(found)) == 1 else None


def _sources(resolver: Resolver, name: str) -> list[Declaration]:
    """The models whose fields may add that name."""
    names = [name.removesuffix("_set")]
    for pattern in resolver.published("django related patterns").texts:
        before, _, after = (".*?".join(map(re.escape, _PLACEHOLDER.split(p)[::2])) for p in _around_class(pattern))
        names += re.findall(f"^{before}([a-z0-9]+){after}$", name)
    named = [model for each in names for model in classes_named(resolver, each)]
    return list(dict.fromkeys([*published_classes(resolver, f"django related {name}"), *named]))


def _around_class(pattern: str) -> tuple[str, str, str]:
    return pattern.replace("%(model_name)s", "%(class)s").partition("%(class)s")


@memoised(())
def _relations(resolver: Resolver, model: Declaration) -> tuple[Relation, ...]:
    """Its own, and those that it copies from abstract bases. A concrete base keeps the reverse names to itself."""
    bases = (class_of(base) for base in resolver.hierarchy.ancestors(model))
    holders = [model, *(base for base in bases if base and _is_abstract(base))]
    fields = [(h, spelling(name)) for h in holders for name in h.unit.names(h.key) if name != spelling(name)]
    return tuple(filter(None, (relation_of(resolver, holder, field) for holder, field in dict.fromkeys(fields))))


def _is_abstract(model: Declaration) -> bool:
    return model.unit.bound(f"{model.key}.Meta", "abstract") is not None


def _reverse_name(source: Declaration, relation: Relation, in_query: bool) -> str:
    own = source.name.lower()
    default = own if in_query or relation.kind == "OneToOneField" else f"{own}_set"
    name = (in_query and relation.query_name) or relation.related_name or default
    app = paths.base_name(app_folder(source.unit.path)).lower()
    return _PLACEHOLDER.sub(lambda found: app if found[1] == "app_label" else own, name)
