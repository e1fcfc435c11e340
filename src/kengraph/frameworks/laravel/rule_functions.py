"""Functions for Laravel's rules, for syntax that nests too freely for a pattern."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any

from tree_sitter import Node

from kengraph.code.casing import camel_case
from kengraph.code.extract.nodes import descendants, field_text
from kengraph.code.extract.syntax import comments_before, outwards
from kengraph.code.extract.terms import Form, Operand, children, text_of
from kengraph.code.languages.php.syntax import arguments, entries, literal, named_argument
from kengraph.frameworks.laravel import route_syntax

_OWN_VARIABLES = ("anonymous_function", "function_definition", "anonymous_class", "class_declaration")
_ITEM_TYPE = r"(?:[\w\\]+\|)?\??(?:[\w\\]+(?P<arguments><[^\n]*>)|(?P<item>[\w\\]+)\[\])"


def _names_listed(values: list[Node]) -> list[Node]:
    """The strings among some values, and the keys or items of the arrays among them."""
    inner = [key or item for value in values for key, item in entries(value)]
    return list(filter(None, map(literal, [*values, *inner])))


def _inside(node: Node, kind: str) -> Iterator[Node]:
    """The nodes of one type, apart from those in inner functions and classes."""
    return descendants(node, kind, skipping=(*_OWN_VARIABLES, kind))


def _declared_by(type_: Node) -> Node | None:
    owner = type_.parent
    return owner.parent if owner and owner.type == "optional_type" else owner


def _returned_as(type_: Node) -> list[Node]:
    """What a function returns, given the node of its return type."""
    body = (owner := _declared_by(type_)) and owner.child_by_field_name("body")
    if body is None or body.type != "compound_statement":
        return [body] if body else []
    return [value for statement in _inside(body, "return_statement") for value in children(statement)[:1]]


def _documented_array(type_: Node) -> str:
    """An array type with the items that a docblock gives a declared collection."""
    owner, pattern = _declared_by(type_), rf"@(?:return|var)\s+{_ITEM_TYPE}"
    if owner and owner.type.endswith("parameter") and owner.parent and (name := owner.child_by_field_name("name")):
        owner, pattern = owner.parent.parent, rf"@param\s+{_ITEM_TYPE}\S*\s+{re.escape(text_of(name))}\b"
    found = re.search(pattern, (owner and comments_before(owner)) or "")
    return "" if found is None else f"{found['item']}[]" if found["item"] else f"array{found['arguments']}"


def _view_data(data: Node | None) -> list[list[Operand | str]]:
    """The name and the value of each variable in an array, a `compact()` or an `array_merge()` of those."""
    function = field_text(data, "function")
    if function == "compact":
        names = [f"${text_of(name)}" for name in _names_listed(arguments(data))]
        return [[name, (Form.NAME, name, ())] for name in names]
    arrays = arguments(data) if function == "array_merge" else []
    merged = [pair for array in arrays if array.type != "variadic_unpacking" for pair in _view_data(array)]
    return merged + [[f"${text_of(name)}", value] for key, value in entries(data) if (name := literal(key))]


def _chained_data(call: Node) -> list[list[Operand | str]]:
    """The variables that `->with(...)` adds to the result of a call."""
    found: list[list[Operand | str]] = []
    while (outer := call.parent) and outer.child_by_field_name("object") == call:
        method, given, call = field_text(outer, "name"), arguments(outer), outer
        if method == "with" and len(given) == 2 and (name := literal(given[0])):
            found.append([f"${text_of(name)}", given[1]])
        elif method.startswith("with") and len(given) == 1:
            found += _view_data(given[0]) if method == "with" else [[f"${camel_case(method[4:])}", given[0]]]
    return found


def _passed_to(closure: Node) -> list[Node | None] | None:
    """The call that is given a closure, and the string that it goes with: its key, or else the first argument."""
    holder, key = closure.parent, None
    if holder and holder.type == "array_element_initializer" and holder.parent:
        holder, key = holder.parent.parent, children(holder)[0]
    call = holder.parent.parent if holder and holder.type == "argument" and holder.parent else None
    return call and [call, literal(key or next(iter(arguments(call)), None))]


def _is_attribute_name(variable: Node) -> bool:
    """Whether it is the `$prop` of `-['name', $prop[VALUE]]`, which is how blade.py writes a component's tag."""
    outer = list(islice(outwards(variable), 4))
    kinds = ["subscript_expression", "array_element_initializer", "array_creation_expression", "unary_op_expression"]
    is_tag = [node.type for node in outer] == kinds and outer[3].children[0].type in ("-", "~")
    return is_tag and outer[0].start_byte == variable.start_byte


def _first_token(node: Node) -> Node:
    while node.child_count:
        node = node.children[0]
    return node


FUNCTIONS: dict[str, Callable[..., Any]] = {
    "arguments": arguments,
    "named-argument": named_argument,
    "literal": literal,
    "entries": entries,
    "names-listed": _names_listed,
    "returned-as": _returned_as,
    "documented-array": _documented_array,
    "view-data": _view_data,
    "chained-data": _chained_data,
    "passed-to": _passed_to,
    "is-attribute-name": _is_attribute_name,
    "not-in": lambda data, names: [name for name in names if all(name != given for given, _ in data)],
    "chain": route_syntax.chain,
    "route-statement": route_syntax.route_statement,
    "loaded-routes": route_syntax.loaded_routes,
    "listed-middleware": route_syntax.listed_middleware,
    "kernel-setting": route_syntax.kernel_setting,
    "first-token": _first_token,
    "variables-in": lambda node: list(dict.fromkeys(map(text_of, _inside(node, "variable_name")))),
}
