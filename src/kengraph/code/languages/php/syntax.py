"""Read PHP's calls and literals, for the rule functions of its frameworks."""

from __future__ import annotations

from tree_sitter import Node

from kengraph.code.extract.nodes import field, field_text
from kengraph.code.extract.terms import children

CALLS = ("member_call_expression", "scoped_call_expression")
_STRINGS = ("string", "encapsed_string")


def arguments(call: Node | None) -> list[Node]:
    """The values of a call's arguments."""
    listed = next((child for child in children(call) if child.type == "arguments"), None)
    return [children(argument)[-1] for argument in children(listed) if children(argument)]


def calls_from(first: Node) -> list[Node]:
    """The calls of the chain that starts with this one."""
    calls = [first]
    while (outer := calls[-1].parent) and outer.type in CALLS and field(outer, "object") == calls[-1]:
        calls.append(outer)
    return calls


def called_name(call: Node) -> str:
    """Of a function or a method."""
    return field_text(call, "function") or field_text(call, "name")


def named_argument(call: Node, name: str) -> Node | None:
    return next((value for value in arguments(call) if field_text(value.parent, "name") == name), None)


def literal(node: Node | None) -> Node | None:
    """The content of a string that has neither variables nor escapes."""
    parts = children(node) if node and node.type in _STRINGS else []
    return parts[0] if len(parts) == 1 and parts[0].type == "string_content" else None


def entries(array: Node | None) -> list[list[Node | None]]:
    """The key, if any, and the value of each element."""
    elements = map(children, children(array)) if array and array.type == "array_creation_expression" else ()
    return [[parts[0] if len(parts) > 1 else None, parts[-1]] for parts in elements if parts]
