"""Find where a variable is declared, and what it is assigned later."""

from __future__ import annotations

import re
from typing import Any

from tree_sitter import Node

from kengraph.code.extract.nodes import field, field_text
from kengraph.code.extract.syntax import around, outwards
from kengraph.code.extract.terms import FUNCTIONS as TERMS
from kengraph.code.extract.terms import Operand, children

_DECLARING = ("short_var_declaration", "var_spec", "range_clause")
_FUNCTIONS = ("function_declaration", "method_declaration", "func_literal")


def rebinding(assignment: Node) -> list[list[Any]]:
    """For `name = value` in the function that declares the name: it, its block, and what it may hold from there on.

    A variable keeps its type, so only tracing needs this. An assignment in an inner block may not run.
    """
    (name, *others), value = children(field(assignment, "left")) or [assignment], field(assignment, "right")
    declaration = declaration_of(name) if name.type == "identifier" and not others else None
    block = declaration and around(declaration, "block")
    if not (declaration and block) or around(declaration, *_FUNCTIONS) != around(assignment, *_FUNCTIONS):
        return []
    held: Operand = TERMS["joined"]([name, value]) if field_text(assignment, "operator") == "+=" else value
    is_only_value = around(assignment, "block") == block or _is_still_unset(name, declaration, block)
    return [[name, block, held if is_only_value else TERMS["either"]([held, name])]]


def _is_still_unset(name: Node, declaration: Node, block: Node) -> bool:
    between = (block.text or b"")[declaration.end_byte - block.start_byte : name.start_byte - block.start_byte]
    has_no_value = declaration.type == "var_spec" and field(declaration, "value") is None
    return has_no_value and not re.search(rb"\b%b\s*=[^=]" % re.escape(name.text or b""), between)


def declaration_of(name: Node) -> Node | None:
    for scope in outwards(name):
        parameters = children(field(scope, "parameters"))
        if any(each.text == name.text for parameter in parameters for each in parameter.children_by_field_name("name")):
            return None
        for statement in reversed(children(scope)):
            if statement.end_byte <= name.start_byte or scope.type == "source_file":
                for found in _declarations_in(statement):
                    if any(target.text == name.text for target in targets_of(found)):
                        return found
    return None


def _declarations_in(statement: Node) -> list[Node]:
    if statement.type in ("var_declaration", "var_spec_list"):
        return [found for part in children(statement) for found in _declarations_in(part)]
    return [statement] if statement.type in _DECLARING else []


def targets_of(declaration: Node) -> list[Node]:
    names = [name for name in declaration.children_by_field_name("name") if name.is_named]
    return names or children(field(declaration, "left"))
