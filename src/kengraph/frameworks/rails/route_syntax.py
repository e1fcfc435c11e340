"""Read a statement of a routes file with the blocks around it, and a controller's filters."""

from __future__ import annotations

import re
from typing import Any

from tree_sitter import Node

from kengraph.code.extract.syntax import outwards
from kengraph.code.extract.terms import arguments_of, children, text_of
from kengraph.frameworks.rails import mapper
from kengraph.frameworks.rails.arguments import literal, method_called, own_option, positional, receiver_text
from kengraph.frameworks.rails.dsl import Call, decoded, encoded, words
from kengraph.model.endpoints import UNKNOWN_TEXT

_CONSTANTS = {"true": True, "false": False, "nil": None}
_FIRST_PAIR_IS_A_PATH = (*mapper.VERBS, "match", "mount")
_CODE = ("lambda", "block", "do_block")
_VARIABLE = re.compile(r"\{\?\w+\}")  # until a loop fills it in
_MAX_NESTING = 4  # of lists and hashes. No option that we read is deeper.


def route_calls(statement: Node, path: str) -> list[str]:
    """The statement after the calls whose blocks hold it, for each turn of the loops among those."""
    nodes = _blocks_around(statement, path)
    if nodes is None:
        return []
    texts = [encoded([_route_set(node) or _call(node) for node in nodes])]
    for name, items in filter(None, map(_loop, reversed(nodes))):
        texts = [text.replace(_variable(name), item) for text in texts for item in items][: mapper.MAX_SCOPES]
    return [_VARIABLE.sub(UNKNOWN_TEXT, text) for text in texts]


def _blocks_around(statement: Node, path: str) -> list[Node] | None:
    """Outermost first, and ending with the statement. None if it is not among routes."""
    calls, inner = [statement], statement
    for outer in outwards(statement):
        if outer.type in ("method", "singleton_method", "class", "lambda", "argument_list"):
            return None
        if outer.type == "call":
            if outer.child_by_field_name("block") != inner:
                return None
            calls.append(outer)
            if _route_set(outer):
                return calls[::-1]
        inner = outer
    return calls[::-1] if "/config/routes/" in f"/{path}" else None


def _route_set(call: Node) -> Call | None:
    if method_called(call) not in ("draw", "append", "prepend") or not receiver_text(call).endswith("routes"):
        return None
    return Call(mapper.ROUTE_SET, [receiver_text(call).removesuffix(".routes").removeprefix("::")])


def _loop(call: Node) -> tuple[str, list[str]] | None:
    """The variable and the words of `%w[a b].each do |word|`."""
    block = call.child_by_field_name("block") if method_called(call) == "each" else None
    names = children(block and block.child_by_field_name("parameters"))
    items = words(_value(call.child_by_field_name("receiver"))) if len(names) == 1 else []
    return (text_of(names[0]), items) if items and all(re.fullmatch(r"[\w/.-]+", item) for item in items) else None


def _variable(name: str) -> str:
    return f"{{?{name}}}"


def route_title(calls: str) -> str:
    """Of an inline handler, as far as its own file tells."""
    routes = mapper.declared(decoded(calls))
    return f"{routes[0].method} {routes[0].path}" if routes else ""


def route_target(statement: Node) -> Node | None:
    pair = _pair_with_path(statement)
    return pair.child_by_field_name("value") if pair else own_option(statement, "to")


def drawn_names(statement: Node) -> list[str]:
    """The concerns, files and engines whose routes a statement puts where it stands."""
    call = _call(statement)
    if call.name in ("resources", "resource"):
        return [f"concerns {name}" for name in words(call.options.get("concerns"))]
    if call.name == "mount":
        return [f"mount {name}" for name in words(call.arguments[:1])]
    return [f"{call.name} {name}" for name in words(call.arguments)] if call.name in ("concerns", "draw") else []


def filter_call(statement: Node) -> str:
    """A block or a lambda stands for the methods that it calls on the controller."""
    if statement.type == "identifier":
        return encoded([Call(text_of(statement))])
    call = _call(statement)
    shared = (_call(outer).options for outer in outwards(statement) if method_called(outer) == "with_options")
    options = {key: value for each in (*shared, call.options) for key, value in each.items()}
    code = [each for each in (*positional(statement), statement.child_by_field_name("block")) if each]
    called = [name for each in code if each.type in _CODE for name in _own_calls(each)]
    conditions = [own_option(statement, name) for name in ("if", "unless")]
    asked = [name for each in conditions if each and each.type == "lambda" for name in _own_calls(each)]
    given = arguments_of(statement)
    forwards = any(each.type in ("hash_splat_argument", "identifier", "forward_argument") for each in given)
    text = encoded([Call(call.name, call.arguments, options | {"runs": called + asked, "forwards": forwards})])
    return _VARIABLE.sub(UNKNOWN_TEXT, text)


def _own_calls(code: Node) -> list[str]:
    found, pending = [], [code]
    while pending:
        node = pending.pop()
        if node.type == "identifier":
            found.append(text_of(node))
        elif not node.type.endswith("parameters"):
            of_another = node.child_by_field_name("method") if receiver_text(node) not in ("", "self") else None
            pending += [child for child in node.named_children if child != of_another]
    return found


def _call(node: Node) -> Call:
    name, given = method_called(node), positional(node)
    arguments, options = [_value(each) for each in given], dict[str, Any]()
    listed = node.child_by_field_name("arguments")
    for holder in filter(None, [listed, *(each for each in children(listed) if each.type == "hash")]):
        options |= _entries(holder, 0)
    if pair := _pair_with_path(node):
        given = [pair.named_children[0]]
        arguments = [_value(given[0])]
        options["at" if name == "mount" else "to"] = _value(pair.child_by_field_name("value"))
    if name == "mount" and given:
        arguments = [text_of(given[0]).removeprefix("::")]
    return Call(name, arguments, options, bool(given) and given[0].type == "simple_symbol")


def _pair_with_path(call: Node) -> Node | None:
    """The first pair of `get "/about" => "pages#about"`."""
    first = next(iter(arguments_of(call)), None)
    is_pair = first is not None and first.type == "pair" and method_called(call) in _FIRST_PAIR_IS_A_PATH
    return first if first and is_pair and not first.named_children[0].type.endswith("symbol") else None


def _entries(holder: Node, depth: int) -> dict[str, Any]:
    entries = ((literal(each.child_by_field_name("key")), each) for each in children(holder) if each.type == "pair")
    return {key: _value(pair.child_by_field_name("value"), depth) for key, pair in entries if key}


def _value(node: Node | None, depth: int = 0) -> Any:
    if node is None or depth > _MAX_NESTING:
        return UNKNOWN_TEXT
    if node.type in ("array", "symbol_array", "string_array"):
        return [_value(item, depth + 1) for item in children(node)]
    if node.type == "hash":
        return _entries(node, depth + 1)
    if node.type in ("string", "bare_string", "delimited_symbol", "regex"):
        text = "".join(map(_part, children(node)))
        return mapper.REGEX + re.sub(r"^\\A|\\z$", "", text) if node.type == "regex" else text
    if node.type == "identifier":
        return _variable(text_of(node))
    return _CONSTANTS[node.type] if node.type in _CONSTANTS else literal(node) or UNKNOWN_TEXT


def _part(part: Node) -> str:
    if part.type != "interpolation":
        return text_of(part)
    inside = children(part)
    return _variable(text_of(inside[0])) if [each.type for each in inside] == ["identifier"] else UNKNOWN_TEXT
