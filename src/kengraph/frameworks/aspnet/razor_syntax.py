"""Read the statements that `transitions.py` and `markup.py` write, and the calls that render a view."""

from __future__ import annotations

from tree_sitter import Node

from kengraph.code.extract.nodes import field_text
from kengraph.code.extract.terms import children, text_of
from kengraph.frameworks.aspnet.syntax import (
    given_argument,
)
from kengraph.frameworks.aspnet.template_files import identifier
from kengraph.model import paths


def _labelled(root: Node, *labels: str) -> list[tuple[Node, Node]]:
    """Each top-level statement with one of these labels, and the statement after its label."""
    statements = [(outer, inner) for outer in children(root) for inner in children(outer)[:1]]
    parts = [(outer, children(inner)) for outer, inner in statements if inner.type == "labeled_statement"]
    return [(outer, inner[-1]) for outer, inner in parts if text_of(inner[0]).removeprefix("_") in labels]


def directives(root: Node, *labels: str) -> list[Node]:
    return [inner for _, statement in _labelled(root, *labels) for inner in children(statement)[:1] or [statement]]


def directive_types(root: Node, *labels: str) -> list[Node]:
    return [found for each in directives(root, *labels) if (found := each.child_by_field_name("type"))]


def after_bases(root: Node) -> Node | None:
    """The first statement that may use the class's members. Those depend on its bases, which so must not use them."""
    last = max((outer.end_byte for outer, _ in _labelled(root, "inherits", "implements", "model")), default=0)
    return next((part for part in children(root) if part.start_byte >= last), None)


def template_parts(root: Node) -> list[Node]:
    """The parts of the template's class, those with members first."""
    classes = [part for part in children(root) if part.type == "class_declaration"]
    parts = [part for part in classes if field_text(part, "name") == "__Template"]
    with_body = [part for part in parts if part.child_by_field_name("body")]
    return sorted(with_body, key=lambda part: not children(part.child_by_field_name("body")))


def class_name(path: str) -> str:
    return identifier(paths.without_suffix(paths.base_name(path)))


def view_argument(arguments: Node) -> Node | None:
    """The argument that may be the view's name."""
    return given_argument(arguments, 0, "viewName", "partialViewName")
