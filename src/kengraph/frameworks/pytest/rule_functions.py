"""The functions that pytest's rules call."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any

from tree_sitter import Node

from kengraph.code.extract.nodes import first_child
from kengraph.code.extract.syntax import outwards
from kengraph.code.extract.terms import Operand, arguments_of, children, text_of
from kengraph.code.facts import Op


def _parametrized_value(function: Node, parameter: Node) -> Operand:
    """What `parametrize` gives a parameter, on its function or on its class."""
    for call in _decorator_calls(function):
        arguments = arguments_of(call)
        if len(arguments) > 1 and text_of(call.children[0]).endswith("parametrize"):
            names = re.findall(r"\w+", text_of(arguments[0]))
            if text_of(parameter) in names:
                return _column(arguments[1], names.index(text_of(parameter)), len(names))
    return None


def _decorator_calls(function: Node) -> list[Node]:
    decorated = (outer for outer in outwards(function) if outer.type == "decorated_definition")
    decorators = (each for outer in decorated for each in children(outer) if each.type == "decorator")
    return [call for call in map(first_child, decorators) if call and call.type == "call"]


def _column(table: Node, position: int, width: int) -> Operand:
    """It is stated as a loop over the rows would be, so that the cells of one row stay together."""
    if table.type not in ("list", "tuple"):
        return table if width == 1 else None  # a list's texts are those of its items
    rows = tuple((Op.TUPLE, "", tuple(cells[:width])) for row in children(table) if (cells := _cells(row, width)))
    return (Op.PICK, str(position), ((Op.SPREAD, "", ((Op.TUPLE, "", rows),)),)) if rows else None


def _cells(row: Node, width: int) -> list[Node]:
    if row.type == "call" and text_of(row.children[0]).endswith("param"):
        return arguments_of(row)
    if width == 1:
        return [row]
    return children(row) if row.type in ("list", "tuple") else []


FUNCTIONS: dict[str, Callable[..., Any]] = {"parametrized-value": _parametrized_value}
