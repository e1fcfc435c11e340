"""The calls of the routes DSL and of filters, as data that extraction hands to linking in a text."""

from __future__ import annotations

from typing import Any

from msgspec import Struct, json


class Call(Struct, array_like=True, frozen=True):
    """A value is a text (for a symbol and a regular expression too), a list, a dictionary, a boolean or None."""

    name: str
    arguments: list[Any] = []
    options: dict[str, Any] = {}
    takes_symbols: bool = False  # its first argument is a symbol, and not a string


def encoded(calls: list[Call]) -> str:
    return json.encode(calls).decode()


def decoded(text: str) -> list[Call]:
    return json.decode(text, type=list[Call])


def words(value: Any) -> list[str]:
    """The texts of a value that may be one text or a list."""
    if isinstance(value, list):
        return [text for item in value for text in words(item)]
    return [value] if isinstance(value, str) else []


def word(value: Any) -> str:
    return value if isinstance(value, str) else ""


def table(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}
