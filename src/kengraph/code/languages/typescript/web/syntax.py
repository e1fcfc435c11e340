"""Functions for the rules of web frameworks: literals that can be traced, inline handlers, parameters and exports."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from typing import Any

from tree_sitter import Node

from kengraph.code.extract.nodes import field, field_text
from kengraph.code.extract.syntax import outwards
from kengraph.code.extract.terms import Form, Operand, Term, arguments_of, children, text_of
from kengraph.code.extract.titles import route_title
from kengraph.code.facts import Op

OBJECT = "object"  # the text of a tuple of keywords that stands for an object literal
_FUNCTIONS = (
    "arrow_function",
    "function_expression",
    "generator_function",
    "function_declaration",
    "method_definition",
)
_WRAPPERS = ("parenthesized_expression", "as_expression", "satisfies_expression", "non_null_expression")
_MAX_NESTING = 12


def unwrapped(node: Node) -> Node:
    while node.type in _WRAPPERS and children(node):
        node = children(node)[0]
    return node


def unquoted(node: Node) -> str:
    return text_of(node)[1:-1] if node.type in ("string", "template_string") else text_of(node)


def members_of(literal: Node | None) -> dict[str, Node]:
    """An object literal's values by their keys. A method is its own value."""
    found = {}
    for member in children(unwrapped(literal)) if literal and unwrapped(literal).type == "object" else ():
        if member.type == "shorthand_property_identifier":
            found[text_of(member)] = member
        elif key := member.child_by_field_name("key") or member.child_by_field_name("name"):
            found[unquoted(key)] = member.child_by_field_name("value") or member
    return found


def spelled_out(node: Node | None, depth: int = 0) -> Operand:
    """Turn arrays and object literals into tuples, also behind the file's constants, so that all of them is traced."""
    if node is None:
        return Op.NOTHING, "", ()
    literal = unwrapped(_constant(node) or node)
    if depth > _MAX_NESTING:
        return node
    if literal.type == "spread_element" and children(literal):
        return spelled_out(children(literal)[0], depth + 1)
    if literal.type in ("array", "arguments"):
        return Op.TUPLE, "", tuple(spelled_out(item, depth + 1) for item in children(literal))
    if literal.type in ("true", "false"):
        return Op.TEXT, literal.type, ()
    if literal.type != "object":
        return node
    keywords = []
    for key, value in members_of(literal).items():
        is_method = value.type == "method_definition"
        keywords.append(
            (Op.KEYWORD, key, ((Op.MEMBER, key, (literal,)) if is_method else spelled_out(value, depth + 1),))
        )
    return Op.TUPLE, OBJECT, tuple(keywords)


def _constant(name: Node) -> Node | None:
    """The array or object that the nearest `const` of this name is given."""
    if name.type not in ("identifier", "shorthand_property_identifier"):
        return None
    for scope in outwards(name):
        if text_of(name) in parameter_names(scope):
            return None
        for statement in children(scope) if scope.type in ("program", "statement_block") else ():
            declaration = statement.child_by_field_name("declaration") or statement
            for variable in children(declaration) if declaration.type == "lexical_declaration" else ():
                value, declared = variable.child_by_field_name("value"), variable.child_by_field_name("name")
                if declared and declared.text == name.text:
                    return value if value and unwrapped(value).type in ("array", "object") else None
    return None


def receiver_of(call: Node) -> Node | None:
    return field(field(call, "function"), "object")


def method_name(call: Node) -> str:
    return field_text(field(call, "function"), "property")


def parameter_names(function: Node) -> list[str]:
    if function.type not in _FUNCTIONS:
        return []
    if only := function.child_by_field_name("parameter"):
        return [text_of(only)]
    listed = children(function.child_by_field_name("parameters"))
    return [name for each in listed if (name := text_of(each.child_by_field_name("pattern") or each)) != "this"]


def function_taking(name: Node | None, position: int) -> Node | None:
    """The function that has this name as its parameter at this position."""
    if name is None or name.type != "identifier":
        return None
    owner = next((outer for outer in outwards(name) if text_of(name) in parameter_names(outer)), None)
    return owner if owner and parameter_names(owner).index(text_of(name)) == position else None


def inline_functions(argument: Node | None, depth: int = 0) -> list[Node]:
    """The anonymous functions that an argument is, lists or wraps, as `catching(async () => ...)` does."""
    if argument is None or depth > _MAX_NESTING:
        return []
    node = unwrapped(argument)
    if node.type in ("arrow_function", "function_expression", "generator_function"):
        return [] if node.child_by_field_name("name") else [node]
    inside = children(node) if node.type == "array" else arguments_of(node)[-1:] if is_wrapper(node) else []
    return [function for each in inside for function in inline_functions(each, depth + 1)]


def is_wrapper(node: Node) -> bool:
    """A method of what a call returns is no wrapper: `body("name").custom(() => ...)`."""
    callee = node.child_by_field_name("function") if node.type == "call_expression" else None
    return callee is not None and (callee.type != "member_expression" or "(" not in text_of(callee))


def title(word: str | Node, path: Node | None) -> str:
    return route_title(text_of(word), unquoted(path) if path else "")


def exports_of(statement: Node, wanted: str) -> list[list[Any]]:
    """The name, place and value of each thing that a statement exports under a name that matches a pattern."""
    return [[name, at, value] for name, at, value in _exports(statement) if re.fullmatch(wanted, name)]


def _exports(statement: Node) -> Iterator[tuple[str, Node, Operand]]:
    is_default = any(child.type == "default" for child in statement.children)
    if value := statement.child_by_field_name("value"):
        yield "default", value, value
    elif declaration := statement.child_by_field_name("declaration"):
        is_list = declaration.type in ("lexical_declaration", "variable_declaration")
        for declared in children(declaration) if is_list else [declaration]:
            name = declared.child_by_field_name("name")
            for part in children(name) if name and name.type == "object_pattern" else filter(None, [name]):
                bound = part.child_by_field_name("value") or part
                yield "default" if is_default else text_of(bound), bound, _named(bound)
    source = statement.child_by_field_name("source")
    for clause in (child for child in children(statement) if child.type == "export_clause"):
        for specifier in children(clause):
            name = specifier.child_by_field_name("name") or specifier
            public = specifier.child_by_field_name("alias") or name
            taken = source and (Op.MEMBER, text_of(name), ((Op.IMPORT, unquoted(source), ()),))
            yield unquoted(public), public, taken or _named(name)


def _named(name: Node) -> Term:
    return Form.NAME, text_of(name), ()


FUNCTIONS: dict[str, Callable[..., Any]] = {
    "exports-of": exports_of,
    "function-taking": function_taking,
    "inline-functions": inline_functions,
    "route-title": title,
    "spelled-out": spelled_out,
    "value-under": lambda literal, key: members_of(literal).get(key),
}
