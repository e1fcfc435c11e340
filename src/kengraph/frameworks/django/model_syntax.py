"""Rule functions that read look-ups and the declarations of models."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from kengraph.code.extract.nodes import descendants
from kengraph.code.extract.syntax import outwards
from kengraph.code.extract.terms import arguments_of, children, text_of
from kengraph.code.languages.python.syntax import literal_text, string_content

# By the name of the function. An `a` starts that of an asynchronous one.
_KEYWORDS_ARE_FIELDS = re.compile(r"a?(filter|exclude|get|create|update|\w+_or_create|get_\w+_or_404)|Q|When")
_STRINGS_ARE_FIELDS = re.compile(
    r"a?(order_by|values|values_list|only|defer|\w+_related|distinct|earliest|latest|bulk_update)"
)
_FIRST_IS_FIELD = re.compile(
    r"dates|datetimes|F|Count|Sum|Avg|Min|Max|Prefetch|Lower|Upper|Length|Cast|Coalesce|Trunc\w*|Extract\w*"
)
_FIELD_LISTS = ("update_fields", "fields", "unique_fields", "defaults", "create_defaults")
_NESTING = ("binary_operator", "unary_operator", "parenthesized_expression", "list", "tuple")
_PATH = re.compile(r"([-^=@$]?)([A-Za-z]\w*)")  # the sign is for an order, or for a kind of search
_DOTTED_PATH = re.compile(r"([A-Za-z_][\w.]*)\.(\w+)")


class Lookup(NamedTuple):
    """One part of a path."""

    at: Node
    offset: int  # of the part in the node
    path: str  # up to and including the part


def last_name(node: Node | None) -> str:
    return text_of(node.child_by_field_name("attribute") or node) if node else ""


def _parts(at: Node) -> Iterator[Lookup]:
    if found := _PATH.fullmatch(text_of(at)):
        for part in re.finditer(r"(.+?)(?:__|$)", found[2]):
            yield Lookup(at, len(found[1]) + part.start(), found[2][: part.end(1)])


def listed_lookups(value: Node | None) -> list[Lookup]:
    """The paths in a string, in nested lists of strings, or in the keys of a dictionary."""
    found: list[Lookup] = []
    pending = [value]
    while pending:
        node = pending.pop()
        if node is None:
            continue
        if content := string_content(node):
            found += _parts(content)
        elif node.type in (*_NESTING, "set", "dictionary", "expression_list"):
            pending += children(node)
        elif node.type == "pair":
            pending.append(node.child_by_field_name("key"))
    return found


def call_lookups(call: Node, is_constructor: bool = False) -> list[Lookup]:
    """The paths in a call's arguments, and in the expressions such as `Q` and `F` that are nested in them."""
    name = last_name(call.child_by_field_name("function"))
    found: list[Lookup] = []
    for position, argument in enumerate(arguments_of(call)):
        value, keyword = argument, None
        if argument.type == "keyword_argument":
            keyword, value = argument.children[0], argument.children[-1]
        if keyword is None:
            if _STRINGS_ARE_FIELDS.fullmatch(name) or (position == 0 and _FIRST_IS_FIELD.fullmatch(name)):
                found += listed_lookups(value)
        elif text_of(keyword) in _FIELD_LISTS and not is_constructor:
            found += listed_lookups(value)
        elif is_constructor or (_KEYWORDS_ARE_FIELDS.fullmatch(name) and text_of(keyword) != "then"):
            found += _parts(keyword)
        found += [lookup for nested in _expressions_in(value) for lookup in call_lookups(nested)]
    return found


def _expressions_in(value: Node) -> Iterator[Node]:
    pending = [value]
    while pending:
        node = pending.pop()
        if node.type in _NESTING:
            pending += children(node)
        elif node.type == "call":
            name = last_name(node.child_by_field_name("function"))
            if name in ("Q", "When", "Case") or (name[:1].isupper() and _FIRST_IS_FIELD.fullmatch(name)):
                yield node


def classes_named_in(call: Node) -> list[Node]:
    """The classes that make a manager in `A()`, `B.as_manager()` or `A.from_queryset(B)()`."""
    callee = call.child_by_field_name("function")
    if callee is None:
        return []
    if callee.type == "call":
        return classes_named_in(callee)
    name, arguments = last_name(callee), arguments_of(call)
    if name in ("as_manager", "from_queryset"):
        return [*filter(None, [callee.child_by_field_name("object")]), *arguments[:1]]
    return [callee] if name.endswith("Manager") or not (arguments or name.endswith("Field")) else []


def assigned_text(block: Node | None, name: str, inner_class: str = "") -> str:
    """The string that a module or a class body assigns to a name, or that a class inside it does."""
    for statement in children(block):
        if inner_class:
            if statement.type == "class_definition" and last_name(statement.child_by_field_name("name")) == inner_class:
                return assigned_text(statement.child_by_field_name("body"), name)
        elif statement.type == "expression_statement":
            assignment = statement.children[0]
            if last_name(assignment.child_by_field_name("left")) == name:
                return literal_text(assignment.child_by_field_name("right"))
    return ""


def is_parameter(name: Node) -> bool:
    lists = (outer.child_by_field_name("parameters") for outer in outwards(name))
    return any(parameter.text == name.text for parameters in lists for parameter in children(parameters))


def name_offset(label: str) -> int:
    """Where the last name starts in "app.Model" or "app:view"."""
    return max(label.rfind("."), label.rfind(":")) + 1


def dotted_paths(value: Node) -> list[tuple[Node, str, str]]:
    """The strings such as "app.module.Name" anywhere in a value, each with its module and its name."""
    contents = filter(None, map(string_content, descendants(value, "string")))
    return [(each, path[1], path[2]) for each in contents if (path := _DOTTED_PATH.fullmatch(text_of(each)))]
