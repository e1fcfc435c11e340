"""Read the calls, attributes and constants of C#."""

from __future__ import annotations

import re

from tree_sitter import Node

from kengraph.code.extract.nodes import field, field_text, first_child
from kengraph.code.extract.syntax import around
from kengraph.code.extract.terms import children, text_of

_NAMEOF = re.compile(r"nameof\s*\((?:.*\.)?(\w+)\)")
_STRING = re.compile(r'@?"([^"\\]*)"')


def called_name(call: Node) -> str:
    callee = field(call, "function")
    return text_of(field(callee, "name") or callee or "").partition("<")[0]


def receiver_of(call: Node) -> Node | None:
    return field(field(call, "function"), "expression")


def given_argument(arguments: Node, position: int, *keywords: str) -> Node | None:
    for at, argument in enumerate(children(arguments)):
        keyword = field_text(argument, "name")
        if keyword in keywords or (not keyword and at == position):
            return next(reversed(children(argument)), None)
    return None


def attributes_of(declaration: Node | None) -> list[Node]:
    lists = (part for part in children(declaration) if part.type == "attribute_list")
    return [each for part in lists for each in children(part) if each.type == "attribute"]


def constant_text(value: Node | None) -> str | None:
    """Of a string literal or a `nameof`."""
    text = text_of(value or "")
    found = _STRING.fullmatch(text) or _NAMEOF.fullmatch(text)
    return found[1] if found else None


def attribute_text(declaration: Node | None, name: str) -> str | None:
    """The text in an attribute such as `[Area("Admin")]`."""
    for attribute in attributes_of(declaration):
        named, *arguments = children(attribute) or [attribute]
        if text_of(named).removesuffix("Attribute") == name and arguments:
            return constant_text(first_child(arguments[0]))
    return None


def modifiers_of(declaration: Node) -> set[str]:
    return {text_of(part) for part in children(declaration) if part.type == "modifier"}


def action_name(call: Node) -> str:
    """Empty outside an action, since a helper's view is named for whichever action calls it."""
    method = around(call, "method_declaration")
    if method is None or "public" not in modifiers_of(method):
        return ""
    written = field_text(method, "name")
    return attribute_text(method, "ActionName") or written.removesuffix("Async")
