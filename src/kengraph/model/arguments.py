"""Hold the arguments of public calls to their annotations, so that a wrong one is named and not tripped over later.

Annotations are read as they are written: evaluating them would load the types that are imported only for checkers.
"""

from __future__ import annotations

import inspect
import os
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import fields
from functools import wraps
from typing import Any, TypeVar

from kengraph.model.errors import UsageError

T = TypeVar("T")
MAX_NUMBER = 10**9  # well within what SQLite, git and numpy count with
_LISTS = ("Collection", "Iterable", "Sequence")
_TESTS: Mapping[str, Callable[[Any], bool]] = {
    "Any": lambda _: True,
    "None": lambda value: value is None,
    "int": lambda value: isinstance(value, int) and not isinstance(value, bool),
    "float": lambda value: isinstance(value, int | float) and not isinstance(value, bool),
    "Callable": callable,
    "os.PathLike": lambda value: isinstance(value, os.PathLike) and isinstance(value.__fspath__(), str),
    **dict.fromkeys(_LISTS, lambda value: isinstance(value, Iterable)),
}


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
        setattr(instance, field.name, _accepted(field.name, str(field.type), getattr(instance, field.name)))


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

    @wraps(function)
    def call(*arguments: Any, **options: Any) -> Any:
        given = [_accepted(n, annotations.get(n, "Any"), v) for n, v in zip(positional, arguments, strict=False)]
        options = {name: _accepted(name, annotations.get(name, "Any"), value) for name, value in options.items()}
        return function(*given, *arguments[len(given) :], **options)

    return call


def _accepted(name: str, annotation: str, value: Any, subject: str = "") -> Any:
    outer, _, inner = annotation.partition("[")
    inner, _, rest = inner.rpartition("]")
    choices = (outer + rest).split(" | ")
    fitting = next((choice for choice in choices if _fits(choice, value)), None)
    if fitting is None:
        raise UsageError(f"{subject}`{name}` must be {annotation}, not {type(value).__name__}.")
    if fitting in _LISTS:
        items = [value] if isinstance(value, str) else value
        return tuple(_accepted(name, inner, item, "Each item of ") for item in items)
    if fitting == "int" and value < 0:
        raise UsageError(f"`{name}` cannot be negative.")
    if fitting in ("int", "float") and not abs(value) <= MAX_NUMBER:
        raise UsageError(f"`{name}` is out of range. Make it {MAX_NUMBER:,} or less in size.")
    if "os.PathLike" in choices and not _is_path(value):
        raise UsageError(f"`{name}` cannot be {os.fspath(value)!a}. No path has a NUL or half a character in it.")
    return value


def _fits(choice: str, value: Any) -> bool:
    if choice in _TESTS:
        return _TESTS[choice](value)
    return any(ancestor.__name__ == choice for ancestor in type(value).__mro__)


def _is_path(value: str | os.PathLike[str]) -> bool:
    try:
        return b"\0" not in os.fsencode(value)
    except UnicodeEncodeError:
        return False
