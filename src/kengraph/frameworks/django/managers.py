"""Managers and querysets. Each carries its model as a type argument, a custom one too."""

from __future__ import annotations

from kengraph.code.resolve.framework_queries import declared_lineage, published_tuples
from kengraph.code.resolve.memo import memoised
from kengraph.code.resolve.resolver import Resolver
from kengraph.code.resolve.values import (
    UNKNOWN,
    Atom,
    External,
    Instance,
    Super,
    Type,
    TypeParameter,
    Value,
    Variable,
    class_of,
    first_class,
    mapped,
    one,
    only,
    types_of,
)
from kengraph.code.resolve.workspace import Declaration
from kengraph.frameworks.django.classes import external_base, instance_behind, variables_of
from kengraph.frameworks.django.models import is_model

_STUB = "django.db.models"
_HOLDERS = ("Manager", "QuerySet", "ValuesQuerySet")
_MODEL = "\0model"  # the type parameter that a custom manager or queryset is given


def _view(resolver: Resolver, atom: Atom, *classes: str) -> Instance | None:
    """An instance seen as one of the stub's classes."""
    for instance in resolver.members.instances_behind(atom):
        for stub in _stub_classes(resolver, instance.of):
            if stub.name in classes:
                return resolver.hierarchy.view(instance, stub)
    return None


@memoised(())
def _stub_classes(resolver: Resolver, of: Declaration | External) -> tuple[Declaration, ...]:
    lineage = resolver.hierarchy.lineage(of)
    return tuple(own for own in lineage if type(own) is Declaration and own.unit.prelude_module == _STUB)


def model_of(resolver: Resolver, atom: Atom) -> Value | None:
    """An instance of the model that a manager or a queryset is for. None for anything else."""
    view = _view(resolver, atom, *_HOLDERS)
    if view is None:
        return None
    return view.arguments[0] if view.arguments else UNKNOWN


def for_model(resolver: Resolver, atom: Atom, model: Value) -> Atom:
    """The same manager or queryset, for that model."""
    own = class_of(atom) if type(atom) is Instance else None
    generic = model_of(resolver, resolver.hierarchy.own_instance(own)) if own else None
    if not (own and generic and type(atom) is Instance):
        return atom
    known = resolver.hierarchy.arguments_of(atom) | {each.name: model for each in generic.of_kind(TypeParameter)}
    return Instance(own, resolver.hierarchy.type_arguments(own, known))


@memoised(None)
def _first_manager(resolver: Resolver, model: Declaration | External) -> Declaration | None:
    for holder in declared_lineage(resolver, model):
        for member in variables_of(holder):
            if any(model_of(resolver, atom) for atom in resolver.result(member, 0).options):
                return member
    return None


def default_manager(resolver: Resolver, model: Atom) -> Value:
    """The first manager that the model declares. Related managers derive from it."""
    instance = instance_behind(resolver, model)
    if instance is None:
        return UNKNOWN
    if declared := _first_manager(resolver, instance.of):
        return resolver.read(one(Variable(declared, Type(model))))
    is_user = external_base(resolver, instance.of, r"django\.contrib\.auth\.models\.(Abstract)?User")
    return resolver.builtin("django.contrib.auth.models.UserManager" if is_user else f"{_STUB}.Manager", one(model))


def queryset_of(resolver: Resolver, model: Value) -> Value:
    return resolver.builtin(f"{_STUB}.QuerySet", model)


def manager_member(resolver: Resolver, atom: Atom, name: str) -> Value | None:
    """A manager passes the methods of QuerySet on to its own queryset. One from `from_queryset` passes on any."""
    manager = _view(resolver, atom, "Manager")
    if manager is None or name.startswith("__"):
        return None
    receiver = atom.receiver if type(atom) is Super else atom
    model = manager.arguments[0] if manager.arguments else UNKNOWN
    generated = _view(resolver, atom, "ManagerFromQuerySet")
    if generated and len(generated.arguments) > 1:
        base = for_model(resolver, only(generated.arguments[1]), model)
        found = resolver.hierarchy.member(base.of, name, None) if type(base) is Instance else None
        if found:
            return resolver.members.find(base, name)
    plain = queryset_of(resolver, model)
    if not generated and not resolver.members.find_in(plain, name):
        return None
    queryset = only(resolver.invoke(one(receiver), "get_queryset", []))
    is_queryset = _view(resolver, queryset, "QuerySet") is not None
    return resolver.members.find(for_model(resolver, queryset, model) if is_queryset else only(plain), name)


def model_parameter(resolver: Resolver, custom: Declaration) -> Value:
    """The type parameter of a custom manager or queryset. Its bound is the one model that uses the class."""
    models = _users(resolver, custom)
    bounds = tuple(Instance(model) for model in models if all(_derives(resolver, other, model) for other in models))
    return one(Type(TypeParameter(_MODEL, bounds[:1])))


def _derives(resolver: Resolver, model: Declaration, base: Declaration) -> bool:
    return resolver.hierarchy.distance(model, base) is not None


@memoised(())
def _users(resolver: Resolver, custom: Declaration) -> tuple[Declaration, ...]:
    """The models that use a class, directly or through a manager that names it."""
    models: list[Declaration] = []
    for unit, (used, user) in published_tuples(resolver, f"django uses {custom.name}"):
        holder = first_class(resolver.evaluate(unit, user))
        if holder is None or first_class(resolver.evaluate(unit, used)) is not custom:
            continue
        if unit.bound(holder.key, "get_queryset") is not None or "Manager" in holder.name:
            models += _users(resolver, holder)
        elif is_model(resolver, holder):
            models.append(holder)
    return tuple(dict.fromkeys(models))


def generic_base(resolver: Resolver, base: Value, parameter: Value) -> Value:
    """The base of a custom class, with the type parameter as its model."""
    model = resolver.types.instances(parameter)
    return types_of(mapped(resolver.types.instances(base), lambda atom: one(for_model(resolver, atom, model))))
