"""Read calls, and the handlers that they are given."""

from __future__ import annotations

import re
from collections.abc import Iterator

from tree_sitter import Node

from kengraph.code.extract.nodes import field, field_text
from kengraph.code.extract.terms import FUNCTIONS as TERMS
from kengraph.code.extract.terms import Operand, Term, arguments_of, text_of
from kengraph.code.extract.titles import route_title

_MAX_WRAPPERS = 12


def last_name(node: Node | None) -> Node | None:
    """`b` in `b` or in `a.b`."""
    return node if node and node.type == "identifier" else field(node, "field")


def called_name(call: Node) -> str:
    return text_of(last_name(field(call, "function")) or "")


def next_in_chain(call: Node) -> Node | None:
    """The call of a method of this call's result."""
    selector = call.parent
    outer = selector.parent if selector and selector.type == "selector_expression" else None
    return outer if outer and outer.type == "call_expression" else None


def as_wrapper(call: Node) -> Term:
    """The function that a call names, if linking finds that it turns one handler into another."""
    callee = field(call, "function")
    term: Term = TERMS["special"]("handler-wrapper", "", callee, field(callee, "function") or callee)
    return term


def wrappers_in(handler: Operand) -> list[Term]:
    return [as_wrapper(call) for call in _nested(handler) if call.type == "call_expression" and arguments_of(call)]


def inline_handlers(handler: Operand, parameter_type: str) -> list[Node]:
    """Nodes are made before linking can tell a router from a cache, so this goes by the types of parameters."""
    functions = (node for node in _nested(handler) if node.type == "func_literal")
    return [each for each in functions if re.search(parameter_type, field_text(each, "parameters"))]


def _nested(handler: Operand, depth: int = 0) -> Iterator[Node]:
    """An argument, and what it wraps."""
    if type(handler) is Node and depth < _MAX_WRAPPERS:
        yield handler
        for argument in arguments_of(handler):
            yield from _nested(argument, depth + 1)


def title(method: Operand | str, path: Operand) -> str:
    word = re.sub(r'^"|"$|^\w+\.(Method)?', "", text_of(method)).upper() if isinstance(method, Node | str) else "ANY"
    written = re.sub(r'^["`]([^"`]*)["`]$', r"\1", text_of(path)) if type(path) is Node else ""
    own = re.match(r"(?s)([A-Z]+) (.*)", written)
    return route_title(own[1], own[2]) if own else route_title(word, written)


def listed(value: Operand) -> Operand:
    """A slice's literal as a tuple, so that its items are traced."""
    is_slice = type(value) is Node and text_of(value).startswith("[]") and value.type == "composite_literal"
    return TERMS["tuple"](field(value, "body")) if is_slice and type(value) is Node else value
