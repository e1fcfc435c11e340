"""Rule functions for lists of URL patterns, which nest too freely for a query."""

from __future__ import annotations

from collections.abc import Iterator

from tree_sitter import Node

from kengraph.code.extract.nodes import root_of
from kengraph.code.extract.terms import arguments_of, children, text_of

_SCOPES = ("function_definition", "class_definition", "lambda")


def is_include(node: Node | None) -> bool:
    callee = node.child_by_field_name("function") if node and node.type == "call" else None
    return callee is not None and text_of(callee).rpartition(".")[2] == "include"


def listed_in(pattern: Node) -> Node | None:
    """The `include(...)` around a URL pattern, or else the `holder_of` the module's variable that it is put in."""
    holder, around = None, pattern.parent
    while around is not None:
        if around.type in _SCOPES:
            return None
        if holder is None:
            if is_include(around):
                return around
            holder = _variable_filled_by(around)
        around = around.parent
    return holder and holder_of(holder)


def holder_of(variable: Node) -> Node:
    """What is put in a list before `urlpatterns = [path("", include(urlpatterns))]` is inside that `include`."""
    later = (include for include, assignment in _wrappers(variable) if assignment.start_byte > variable.start_byte)
    return next(later, variable)


def wrapping_of(variable: Node, include: Node) -> str:
    """Whether an `include` replaces the variable that it takes: `always`, `maybe` or `never`."""
    for each, assignment in _wrappers(variable):
        if each == include:
            return "always" if assignment.parent and assignment.parent.parent == root_of(variable) else "maybe"
    return "never"


def _wrappers(variable: Node) -> Iterator[tuple[Node, Node]]:
    """Each `include` that takes a module's variable and is assigned to it, with that assignment."""
    name, pending = text_of(variable), children(root_of(variable))[::-1]
    while pending:
        node = pending.pop()
        if node.type in ("expression_statement", "if_statement", "block"):
            pending += children(node)[::-1]
        elif node.type == "assignment" and text_of(node.children[0]) == name:
            if text_of(node).count(name) == 1:  # the usual case, and this runs for each pattern of the list
                continue
            patterns = children(node.child_by_field_name("right"))
            views = (each for pattern in patterns for each in arguments_of(pattern))
            yield from ((view, node) for view in views if is_include(view) and _included_by(view) == name)


def _included_by(include: Node) -> str:
    given = arguments_of(include)[:1]
    inner = children(given[0])[:1] if given and given[0].type == "tuple" else given
    return text_of(inner[0]) if inner else ""


def _variable_filled_by(node: Node) -> Node | None:
    callee = node.child_by_field_name("function")
    if callee and text_of(callee).endswith((".append", ".extend", ".insert")):
        target = callee.child_by_field_name("object")
    else:
        target = node.child_by_field_name("left") if node.type.endswith("assignment") else None
    return target if target and target.type == "identifier" else None


def lists_joined(value: Node | None) -> list[Node]:
    """The named lists in `a + [*b] + wrap(c)`."""
    found, pending = [], [value] if value else []
    while pending:
        node = pending.pop()
        if node.type in ("identifier", "attribute"):
            found.append(node)
            if text_of(node).endswith((".urls", ".get_urls")):  # a router stands for its patterns
                found += children(node)[:1]
        elif node.type in ("list", "tuple"):
            pending += [item for item in children(node) if item.type == "list_splat"]
        elif node.type == "call" and not is_include(node):
            pending += arguments_of(node)
            pending += [callee for callee in children(node)[:1] if text_of(callee).endswith(".get_urls")]
        elif node.type in ("binary_operator", "parenthesized_expression", "list_splat"):
            pending += children(node)
    return found
