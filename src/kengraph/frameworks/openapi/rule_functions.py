"""Find the path that a generated function spells."""

from __future__ import annotations

from tree_sitter import Node

from kengraph.code.extract.nodes import field_text
from kengraph.code.extract.syntax import outwards
from kengraph.code.extract.terms import children
from kengraph.code.languages.typescript.web.syntax import members_of


def _declared_above(use: Node, name: str) -> Node | None:
    """The value of a variable of the nearest block."""
    block = next((outer for outer in outwards(use) if outer.type in ("statement_block", "block")), None)
    for variable in (each for statement in children(block) for each in children(statement)):
        if variable.type == "variable_declarator" and field_text(variable, "name") == name:
            return variable.child_by_field_name("value")
    return None


def _template_in(path: Node) -> Node:
    """The literal in Java's `"/pots/{id}".replace(...)`."""
    while receiver := path.child_by_field_name("object"):
        path = receiver
    return path


def _keyword_value(arguments: Node, name: str) -> Node | None:
    keywords = (each for each in children(arguments) if field_text(each, "name") == name)
    return next((keyword.child_by_field_name("value") for keyword in keywords), None)


FUNCTIONS = {
    "declared-above": _declared_above,
    "keyword-value": _keyword_value,
    "parent-of": lambda node: node.parent,
    "template-in": _template_in,
    "value-under": lambda literal, key: members_of(literal).get(key),
}
