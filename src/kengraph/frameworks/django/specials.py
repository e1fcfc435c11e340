"""The values of the `(special "django-...")` terms in this folder's rules."""

from __future__ import annotations

from kengraph.code.resolve.conventions import Special
from kengraph.code.resolve.evaluation import Argument, Evaluation
from kengraph.code.resolve.framework_queries import published_tuples
from kengraph.code.resolve.resolver import Resolver
from kengraph.code.resolve.values import (
    UNKNOWN,
    External,
    Function,
    Module,
    Value,
    Variable,
    class_of,
    first_class,
    mapped,
    types_of,
    union,
)
from kengraph.frameworks.django.bound_classes import REQUEST, listed_field, validators
from kengraph.frameworks.django.classes import external_base, instance_behind
from kengraph.frameworks.django.lookups import looked_up
from kengraph.frameworks.django.managers import generic_base, model_of, model_parameter
from kengraph.frameworks.django.models import is_model, model_named, user_model
from kengraph.model.paths import nearest


def _path_of(module: Argument) -> str:
    return module.value().of_kind(Module)[0].path


def _is_named(operand: Argument, *names: str) -> bool:
    return any(external.name in names for external in operand.value().of_kind(External))


def _url_patterns(resolver: Resolver, _detail: str, operands: list[Argument]) -> Value:
    """The operand is a list of URL patterns, or a module, which stands for its `urlpatterns`."""
    modules = Value(tuple(operands[0].value().of_kind(Module)))
    return resolver.members.find_in(modules, "urlpatterns") or operands[0].meaning()


def _if_from(_resolver: Resolver, prefix: str, operands: list[Argument]) -> Value:
    """The second operand, provided that the first one's full name has that prefix."""
    is_from = any(external.name.startswith(prefix) for external in operands[0].value().of_kind(External))
    return operands[1].meaning() if is_from else UNKNOWN


def _command(resolver: Resolver, name: str, operands: list[Argument]) -> Value:
    """An instance of the management command with that name. The operand is the module that asks."""
    files = [path for path in resolver.workspace.files_named(f"{name}.py") if "/management/commands/" in f"/{path}"]
    units = map(resolver.workspace.unit, nearest(_path_of(operands[0]), ((path, path) for path in files)))
    classes = resolver.members.find_in(Value(tuple(Module(unit.path, unit) for unit in units if unit)), "Command")
    return resolver.types.instances(resolver.read(classes)) if classes else UNKNOWN


def _model(resolver: Resolver, label: str, operands: list[Argument]) -> Value:
    return types_of(model_named(resolver, _path_of(operands[0]), label))


def _user_model(resolver: Resolver, _detail: str, _operands: list[Argument]) -> Value:
    return types_of(user_model(resolver))


def _model_parameter(resolver: Resolver, _detail: str, operands: list[Argument]) -> Value:
    """The operands are a class and its base, which the first is given only if the base is a manager or a queryset."""
    custom, bases = first_class(operands[0].value()), resolver.types.instances(operands[1].value())
    is_manager = any(model_of(resolver, base) for base in bases.options)
    return model_parameter(resolver, custom) if custom and is_manager else UNKNOWN


def _generated_base(resolver: Resolver, detail: str, operands: list[Argument]) -> Value:
    return generic_base(resolver, operands[1].value(), _model_parameter(resolver, detail, operands))


def _rows(resolver: Resolver, _detail: str, operands: list[Argument]) -> Value:
    """The model of a manager or a queryset."""
    return mapped(operands[0].value(), lambda atom: model_of(resolver, atom) or UNKNOWN)


def _lookup(resolver: Resolver, path: str, operands: list[Argument]) -> Value:
    return looked_up(resolver, operands[0].value(), path)


def _listed(resolver: Resolver, path: str, operands: list[Argument]) -> Value:
    """What a string in a list of fields names. The operand is the class that has the list, or whose Meta has."""
    holder = first_class(operands[0].value())
    if holder and is_model(resolver, holder):
        return looked_up(resolver, resolver.types.instances(operands[0].value()), path)
    return listed_field(resolver, holder, path) if holder else UNKNOWN


def _validators(resolver: Resolver, _detail: str, operands: list[Argument]) -> Value:
    form = operands[0].value()
    classes = filter(None, map(class_of, form.options))
    return union([validators(resolver, each) for each in classes], form.inferred)


def _settings(resolver: Resolver, name: str, operands: list[Argument]) -> Value:
    """The modules that define a setting, if the first operand is Django's `settings`."""
    if not _is_named(operands[0], "django.conf.settings"):
        return operands[0].value()
    modules = resolver.published("django settings").of_kind(Module)
    defining = [(module.path, module) for module in modules if resolver.members.find(module, name)]
    near = nearest(_path_of(operands[1]), defining)
    return Value(tuple(near), len(near) > 1) if near else operands[0].value()


def _request(resolver: Resolver, member: str, operands: list[Argument]) -> Value:
    """What an untyped parameter named `request` is, where the member is one that the project puts on Django's."""
    declared = operands[0].value()
    return REQUEST.marked() if not declared.is_known and resolver.members.find_in(REQUEST, member) else declared


def _receivers(resolver: Resolver, name: str, operands: list[Argument]) -> Value:
    """The functions that are connected to the signal."""
    signals = [variable.declaration for variable in operands[0].meaning().of_kind(Variable)]
    instances = (instance_behind(resolver, atom) for atom in operands[0].value().options)
    if not any(found and external_base(resolver, found.of, r"django\.dispatch\.[\w.]*Signal") for found in instances):
        return UNKNOWN
    found = []
    for unit, (signal, receiver) in published_tuples(resolver, f"django receiver {name}"):
        evaluation = Evaluation(resolver, unit)
        if any(variable.declaration in signals for variable in evaluation.meaning(signal).of_kind(Variable)):
            found += evaluation.value(receiver).of_kind(Function)
    return Value(tuple(found))


SPECIALS: dict[str, Special] = {
    "urls": _url_patterns,
    "django-generated-base": _generated_base,
    "django-command": _command,
    "django-if-from": _if_from,
    "django-listed": _listed,
    "django-lookup": _lookup,
    "django-model": _model,
    "django-model-parameter": _model_parameter,
    "django-receivers": _receivers,
    "django-request": _request,
    "django-rows": _rows,
    "django-settings": _settings,
    "django-user-model": _user_model,
    "django-validators": _validators,
}
