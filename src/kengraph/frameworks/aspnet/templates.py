"""What the names in a template mean: its base class, what is injected into it, components and their parameters."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from kengraph.code.facts import in_space
from kengraph.code.languages.csharp.conversions import known_type, prelude_class_name
from kengraph.code.resolve.types import substitute
from kengraph.code.resolve.values import UNKNOWN, Function, Module, Type, Value, class_of, one, types_of
from kengraph.code.resolve.workspace import Declaration, Unit
from kengraph.frameworks.aspnet.template_files import imports_files, is_component, stated

if TYPE_CHECKING:
    from kengraph.code.resolve.evaluation import Argument
    from kengraph.code.resolve.resolver import Resolver

_COMPONENT_BASE = re.compile(r"Component|^Input")
_TYPE_ARGUMENT = re.compile(r"T(?:[A-Z].*)?")
_CALLBACK = re.compile(r"On[A-Z].*|.+Changed")


def file_of(module: Argument) -> Unit:
    unit = module.value().of_kind(Module)[0].unit
    assert unit is not None
    return unit


def base_class(resolver: Resolver, _: str, operands: list[Argument]) -> Value:
    unit = file_of(operands[0])
    model = resolver.types.instances(stated(resolver, unit, "model") or UNKNOWN)
    for other in (unit, *imports_files(resolver, unit)):
        if inherited := stated(resolver, other, "base"):
            return substitute(inherited, {"TModel": model})
    page = in_space("Microsoft.AspNetCore.Mvc.Razor.RazorPage", "1")
    return types_of(resolver.builtin("Object") if is_component(unit) else resolver.builtin(page, model))


def own_class(resolver: Resolver, _: str, operands: list[Argument]) -> Value:
    return stated(resolver, file_of(operands[0]), "class") or UNKNOWN


def imports_class(resolver: Resolver, _: str, operands: list[Argument]) -> Value:
    """The class of the nearest imports file. It has what that file injects, and inherits from the next one's."""
    found = (stated(resolver, other, "class") for other in imports_files(resolver, file_of(operands[0])))
    return next(filter(None, found), types_of(resolver.builtin("Object")))


def component(resolver: Resolver, _: str, operands: list[Argument]) -> Value:
    """The first operand is the parent's parameter of the tag's name, which wins. The others are types of that name."""
    if _declared(operands[0].meaning()):
        return UNKNOWN
    types = (atom for operand in operands[1:] for atom in operand.value().of_kind(Type))
    return next((one(atom) for atom in types if (own := class_of(atom)) and _is_component(resolver, own)), UNKNOWN)


def _is_component(resolver: Resolver, own: Declaration) -> bool:
    return any(
        _COMPONENT_BASE.search(of.name) if of.is_external else type(of) is Declaration and is_component(of.unit)
        for of in resolver.hierarchy.lineage(own)
    )


def _declared(meaning: Value) -> bool:
    return bool(meaning.of_kind(Function))


def plain_value(resolver: Resolver, detail: str, operands: list[Argument]) -> Value:
    """The first name in a parameter's value that has no `@`. The value is C# unless the parameter is a string."""
    parameter, named = operands[0], operands[1].meaning()
    if _declared(parameter.meaning()):
        return UNKNOWN if prelude_class_name(known_type(parameter.value())) == "String" else named
    # We cannot see the parameters of a dependency's component, so accept only what would make no sense as text.
    attribute, _, written = detail.partition(" ")
    if _TYPE_ARGUMENT.fullmatch(attribute) and named.of_kind(Type):
        return named
    is_method = bool(operands[1].value().of_kind(Function))
    is_code = not written.isalnum() or (is_method and _CALLBACK.fullmatch(attribute))
    return named.marked() if is_code else UNKNOWN
