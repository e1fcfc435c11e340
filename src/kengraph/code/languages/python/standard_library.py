"""The parts of `typing` and of the builtins that cannot be written down as declarations in a prelude."""

from __future__ import annotations

import builtins
import typing

from kengraph.code.facts import SELF_TYPE
from kengraph.code.resolve.evaluation import Argument
from kengraph.code.resolve.resolver import Resolver
from kengraph.code.resolve.values import (
    NOTHING,
    UNKNOWN,
    Closure,
    Row,
    Type,
    TypeParameter,
    Value,
    bounded,
    items_of,
    one,
    types_of,
    union,
)

# Those added by `site`, by newer versions or on Windows are named, so that the Python that runs us makes no difference.
BUILTIN_NAMES = frozenset(name for name in dir(builtins) if not name.startswith("_")) | {
    *("copyright", "credits", "exit", "help", "license", "quit", "__import__"),
    *("PythonFinalizationError", "WindowsError"),
}
TYPING_NAMES = frozenset({*typing.__all__, "NoDefault", "ReadOnly", "TypeIs", "override"})
PRELUDE_OF = {"typing_extensions": "typing", "collections.abc": "typing"}
MARKER_BASES = frozenset({"builtins.object", "typing.Generic", "typing.Protocol", "abc.ABC"})
DESCRIPTORS = frozenset({"builtins.property", "functools.cached_property"})

_TRANSPARENT = frozenset(
    {f"typing.{name}" for name in ("Annotated", "ClassVar", "Final", "NotRequired", "ReadOnly", "Required")}
    | {"dataclasses.InitVar"}
)
_INSTANCES = {
    "typing.Any": UNKNOWN,
    "builtins.object": UNKNOWN,
    "builtins.type": UNKNOWN,
    "typing.Callable": one(Closure(UNKNOWN)),
    "typing.Self": one(TypeParameter(SELF_TYPE)),
    "typing.Never": NOTHING,
    "typing.NoReturn": NOTHING,
}


def canonical(name: str) -> str:
    module, _, last = name.rpartition(".")
    return f"{PRELUDE_OF[module]}.{last}" if module in PRELUDE_OF else name


def special_instance(name: str) -> Value | None:
    return _INSTANCES.get(canonical(name))


def special_form(resolver: Resolver, name: str, subscripts: list[Argument]) -> Value | None:
    """The type that `name[subscripts]` stands for, if it is not simply a generic class with its arguments."""
    name = canonical(name)
    if not subscripts:
        return None
    if name in _TRANSPARENT:
        return subscripts[0].value()
    if name in ("typing.Optional", "typing.Union"):
        return union([subscript.value() for subscript in subscripts])
    if name == "typing.Literal":
        return NOTHING
    # A type guard is taken to return the type that it tests for, which is just what narrowing needs.
    if name in ("typing.Type", "builtins.type", "typing.TypeGuard", "typing.TypeIs"):
        return types_of(types_of(resolver.types.instances(subscripts[0].value())))
    if name == "typing.Callable":
        listed = items_of(subscripts[0].value())
        result, *parameters = map(resolver.types.instances, (subscripts[-1].value(), *listed))
        return bounded(one(Type(Closure(result, tuple(parameters)))))
    if name == "builtins.tuple":
        items = resolver.type_arguments(subscripts)
        is_any_length = len(items) == 2 and not items[1].options and items[0].options  # tuple[T, ...]
        return types_of(resolver.builtin("tuple", items[0]) if is_any_length else bounded(one(Row(items))))
    return None


def special_result(resolver: Resolver, name: str, arguments: list[Argument]) -> Value | None:
    if name == "builtins.type":
        return types_of(arguments[0].value()) if len(arguments) == 1 else UNKNOWN
    if name in ("builtins.staticmethod", "builtins.classmethod") and arguments:
        return arguments[0].value()
    if name == "functools.partial" and arguments:
        return bounded(one(Closure(resolver.calls.result(arguments[0].value(), []))))
    if name == "dataclasses.field":
        for argument in arguments:
            if argument.keyword == "default_factory":
                return resolver.calls.result(argument.value(), [])
        return UNKNOWN
    return None
