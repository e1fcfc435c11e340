"""Check the arguments of public calls against their annotations, so that a wrong one is reported by name.

An annotation is evaluated when its argument is first passed, so a parameter's type must be imported at run time or be
listed in `_LAZY_TYPES`. Return types are never evaluated.
"""

from __future__ import annotations

import inspect
import os
import sys
from collections.abc import Collection, Iterable, Sequence
from dataclasses import fields
from functools import cache, wraps
from importlib import import_module
from types import SimpleNamespace, UnionType
from typing import Any, TypeVar, Union, get_args, get_origin, get_type_hints

from kengraph.model.errors import UsageError

T = TypeVar("T")
MAX_NUMBER = 10**9  # well within what SQLite, git and numpy count with
_LISTS = (Collection, Iterable, Sequence)
# Types of parameters that are imported for type checkers only, because loading them would slow every start.
_LAZY_TYPES = {"GraphConfig": "kengraph.model.note_graph"}


def checked(public: T) -> T:
    """For a function, or for each public method that a class defines.

    An `int` is a count. A list arrives as a tuple, and one string stands for a list of one.
    """
    if not isinstance(public, type):
        return _checking(public)  # type: ignore[no-any-return]
    for name, member in list(vars(public).items()):
        if name.startswith("_") and name != "__init__":
            continue
        if isinstance(member, classmethod):
            setattr(public, name, classmethod(_checking(member.__func__)))
        elif inspect.isfunction(member):
            setattr(public, name, _checking(member))
    return public


def check_fields(instance: Any) -> None:
    """Of a dataclass that users fill in."""
    for field in fields(instance):
        annotation, value = str(field.type), getattr(instance, field.name)
        setattr(
            instance, field.name, _accepted(field.name, value, _evaluate(annotation, instance.__module__), annotation)
        )


def at_least(lowest: int, **arguments: int) -> None:
    for name, value in arguments.items():
        if value < lowest:
            raise UsageError(f"`{name}` cannot be {value}. Make it {lowest} or more.")


def one_of(valid: Collection[str], what: str, given: object) -> str:
    if not isinstance(given, str) or given not in valid:
        raise UsageError(f"`{given}` is no {what}. Use one of: {', '.join(valid)}.")
    return str(given)


def _checking(function: Any) -> Any:
    code, annotations = inspect.unwrap(function).__code__, function.__annotations__
    positional = code.co_varnames[: code.co_argcount]

    def check(name: str, value: Any) -> Any:
        if name not in annotations:
            return value
        return _accepted(name, value, _evaluate(annotations[name], function.__module__), annotations[name])

    @wraps(function)
    def call(*arguments: Any, **options: Any) -> Any:
        given = list(map(check, positional, arguments))
        options = {name: check(name, value) for name, value in options.items()}
        return function(*given, *arguments[len(given) :], **options)

    return call


@cache
def _evaluate(annotation: str, module: str) -> Any:
    holder = SimpleNamespace(__annotations__={"value": annotation})
    lazy = {name: getattr(import_module(home), name) for name, home in _LAZY_TYPES.items() if name in annotation}
    return get_type_hints(holder, vars(sys.modules[module]), lazy)["value"]


def _accepted(name: str, value: Any, hint: Any, expected: str, subject: str = "") -> Any:
    """The value to pass on. `expected` is the hint as an error message spells it."""
    members = _union_members(hint)
    matched = next((cls for cls in members if _is_instance(value, cls)), None)
    if matched is None:
        raise UsageError(f"{subject}`{name}` must be {expected}, not {type(value).__name__}.")
    if matched in _LISTS:
        (item_hint,) = get_args(members[matched])
        expected = " | ".join(cls.__name__ for cls in _union_members(item_hint))
        items = [value] if isinstance(value, str) else value
        return tuple(_accepted(name, item, item_hint, expected, "Each item of ") for item in items)
    if matched is int and value < 0:
        raise UsageError(f"`{name}` cannot be negative.")
    if matched in (int, float) and not abs(value) <= MAX_NUMBER:
        raise UsageError(f"`{name}` is out of range. Make it {MAX_NUMBER:,} or less in size.")
    if os.PathLike in members and not _is_path(value):
        raise UsageError(f"`{name}` cannot be {os.fspath(value)!a}. No path has a NUL or half a character in it.")
    return value


@cache
def _union_members(hint: Any) -> dict[Any, Any]:
    """By their classes: `Iterable[str] | None` gives `{Iterable: Iterable[str], NoneType: NoneType}`."""
    members = get_args(hint) if get_origin(hint) in (Union, UnionType) else (hint,)
    return {get_origin(member) or member: member for member in members}


def _is_instance(value: Any, cls: Any) -> bool:
    if cls in (int, float):
        return isinstance(value, int | cls) and not isinstance(value, bool)
    if cls is os.PathLike:
        return isinstance(value, os.PathLike) and isinstance(value.__fspath__(), str)
    return cls is Any or isinstance(value, Iterable if cls in _LISTS else cls)


def _is_path(value: str | os.PathLike[str]) -> bool:
    try:
        return b"\0" not in os.fsencode(value)
    except UnicodeEncodeError:
        return False
