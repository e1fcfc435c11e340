"""Read the arguments of Rails' macros. Most of these functions return None when given None."""

from __future__ import annotations

from tree_sitter import Node

from kengraph.code.extract.nodes import field_text
from kengraph.code.extract.syntax import outwards
from kengraph.code.extract.terms import arguments_of, children, text_of

_SYMBOLS = ("simple_symbol", "bare_symbol")
_LISTS = ("argument_list", "array", "symbol_array")


def literal(node: Node | None) -> str | None:
    """The text of a symbol, or of a string with no interpolation."""
    if node is None:
        return None
    if node.type in (*_SYMBOLS, "hash_key_symbol"):
        return text_of(node).removeprefix(":")
    parts = children(node) if node.type == "string" else []
    return text_of(parts[0]) if [part.type for part in parts] == ["string_content"] else None


def symbols(node: Node | None) -> list[Node]:
    """A symbol, or the symbols in a list."""
    if node is not None and node.type in _LISTS:
        return [symbol for item in children(node) for symbol in symbols(item)]
    return [node] if node is not None and node.type in _SYMBOLS else []


def pairs(node: Node | None) -> list[Node]:
    """The entries with a literal key, in a hash or among arguments."""
    if node is None or node.type not in ("hash", "argument_list"):
        return []
    return [pair for pair in children(node) if pair.type == "pair" and literal(pair.child_by_field_name("key"))]


def pair_value(pair: Node) -> Node | None:
    return pair.child_by_field_name("value") or pair.child_by_field_name("key")


def own_option(call: Node, name: str) -> Node | None:
    given = pairs(call.child_by_field_name("arguments"))
    return next((pair_value(pair) for pair in given if literal(pair.child_by_field_name("key")) == name), None)


def shared_option(call: Node, name: str) -> Node | None:
    """An option of a macro, or of a `with_options` block around it."""
    groups = (outer for outer in outwards(call) if method_called(outer) == "with_options")
    return next(filter(None, (own_option(each, name) for each in (call, *groups))), None)


def method_called(node: Node) -> str:
    return field_text(node, "method")


def positional(call: Node) -> list[Node]:
    given = arguments_of(call)
    return [each for each in given if each.type not in ("pair", "hash", "hash_splat_argument", "block_argument")]


def receiver_text(call: Node) -> str:
    return field_text(call, "receiver")
