"""Functions with which the rules read the arguments of Rails' macros. Most return null when given null."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any

from tree_sitter import Node

from kengraph.code.extract.syntax import outwards
from kengraph.code.extract.terms import children, text_of
from kengraph.frameworks.rails import inflections

_SYMBOLS = ("simple_symbol", "bare_symbol")
_LISTS = ("argument_list", "array", "symbol_array")
_VISIBILITIES = ("private", "protected", "public")
_RESPONSE = re.compile(r"(render|redirect_to|redirect_back|redirect_back_or_to|head|send_data|send_file)\b")


def _literal(node: Node | None) -> str | None:
    """The text of a symbol, or of a string with no interpolation."""
    if node is None:
        return None
    if node.type in (*_SYMBOLS, "hash_key_symbol"):
        return text_of(node).removeprefix(":")
    parts = children(node) if node.type == "string" else []
    return text_of(parts[0]) if [part.type for part in parts] == ["string_content"] else None


def _symbols(node: Node | None) -> list[Node]:
    """A symbol, or the symbols in a list."""
    if node is not None and node.type in _LISTS:
        return [symbol for item in children(node) for symbol in _symbols(item)]
    return [node] if node is not None and node.type in _SYMBOLS else []


def _pairs(node: Node | None) -> list[Node]:
    """The entries with a literal key, in a hash or among arguments."""
    if node is None or node.type not in ("hash", "argument_list"):
        return []
    return [pair for pair in children(node) if pair.type == "pair" and _literal(pair.child_by_field_name("key"))]


def _pair_value(pair: Node) -> Node | None:
    return pair.child_by_field_name("value") or pair.child_by_field_name("key")


def _own_option(call: Node, name: str) -> Node | None:
    pairs = _pairs(call.child_by_field_name("arguments"))
    return next((_pair_value(pair) for pair in pairs if _literal(pair.child_by_field_name("key")) == name), None)


def _shared_option(call: Node, name: str) -> Node | None:
    """An option of a macro, or of a `with_options` block around it."""
    groups = (outer for outer in outwards(call) if _method_called(outer) == "with_options")
    return next(filter(None, (_own_option(each, name) for each in (call, *groups))), None)


def _method_called(node: Node) -> str:
    method = node.child_by_field_name("method")
    return text_of(method) if method else ""


def _has_def(body: Node, name: str) -> bool:
    statements = (child for child in body.named_children if child.type == "method")
    return any(text_of(method.child_by_field_name("name") or "") == name for method in statements)


def _renders_by_default(method: Node) -> bool:
    """Whether a public method may leave the choice of its template to Rails."""
    before = method.prev_named_sibling
    while before and not (before.type == "identifier" and text_of(before) in _VISIBILITIES):
        before = before.prev_named_sibling
    if (before and text_of(before) != "public") or "template_name" in text_of(method):
        return False
    statements = children(method.child_by_field_name("body"))
    return not any(each.type == "call" and _RESPONSE.match(text_of(each)) for each in statements)


FUNCTIONS: dict[str, Callable[..., Any]] = {
    "literal": _literal,
    "symbols": _symbols,
    "pairs": _pairs,
    "pair-value": _pair_value,
    "option": _own_option,
    "shared-option": _shared_option,
    "has-def": _has_def,
    "renders-by-default": _renders_by_default,
    "view-folder": inflections.view_folder,
    "template-name": inflections.template_name,
    "template-stem": inflections.template_stem,
}
