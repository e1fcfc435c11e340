"""Spell out a call in a loop over a table once for each row, so that a row's method stays with its path."""

from __future__ import annotations

import re
from typing import NamedTuple

from tree_sitter import Node

from kengraph.code.extract.nodes import descendants, field, field_text, first_child
from kengraph.code.extract.syntax import outwards
from kengraph.code.extract.terms import Operand, arguments_of, children
from kengraph.code.facts import Op
from kengraph.code.languages.go.web.variables import declaration_of, targets_of

MAX_ROWS = 500  # a call in a loop over a longer table is read as it is written
_MAX_STEPS = 8  # through local variables and nested expressions
_OF_REQUESTS = re.compile(rb'["`][^"`\s]*/|"(GET|POST|PUT|PATCH|DELETE)"|http\.Method')


class Row(NamedTuple):
    loop: Node  # the `range` clause
    key: Node | None  # in a map
    value: Node


def rows_around(call: Node) -> list[Row | None]:
    """The rows of the nearest loop over a literal of this file that has paths or methods, or else one None."""
    for loop in (outer for outer in outwards(call) if outer.type == "for_statement"):
        clause = children(loop)[0]
        table = _literal(field(clause, "right"), None) if clause.type == "range_clause" else None
        if table and _OF_REQUESTS.search(table.text or b"") and len(items := children(table)) <= MAX_ROWS:
            return [
                Row(clause, _content(field(each, "key")), _content(field(each, "value") or each) or each)
                for each in items
            ]
    return [None]


def in_row(row: Row | None, node: Node | None, steps: int = 0) -> Operand:
    """An expression with the row's values in place of the loop's variables."""
    if row is None or node is None or steps > _MAX_STEPS:
        return node
    if (known := _value(node, row, steps)) != node:
        return in_row(row, known, steps + 1) if known else (Op.TEXT, "", ())
    is_sum = node.type == "binary_expression" and field_text(node, "operator") == "+"
    written = children(node) if is_sum else arguments_of(node)
    parts = [in_row(row, part, steps + 1) for part in written]
    if parts == written:
        return node
    return (Op.JOINED, "", tuple(parts)) if is_sum else (Op.CALL, "", (field(node, "function"), *parts))


def _value(node: Node, row: Row | None, steps: int) -> Node | None:
    """What a name or a field stands for: itself if that is not known, and None if a literal leaves it out."""
    if node.type == "identifier":
        return _declared_value(node, row) or node
    if node.type == "index_expression" and row and (index := field(node, "index")):
        is_own_row = declaration_of(index) == row.loop and _same_text(field(node, "operand"), field(row.loop, "right"))
        return row.value if is_own_row else node
    if node.type == "selector_expression" and (literal := _literal(field(node, "operand"), row, steps + 1)):
        name, items = field(node, "field"), children(literal)
        if not items or items[0].type == "keyed_element":
            return next(
                (_content(field(each, "value")) for each in items if _same_text(field(each, "key"), name)), None
            )
        for declared, item in zip(_field_names(literal), items, strict=False):
            if _same_text(declared, name):
                return _content(item)
    return node


def _literal(node: Node | None, row: Row | None, steps: int = 0) -> Node | None:
    """The braces of the composite literal that an expression stands for."""
    if node is None or steps > _MAX_STEPS:
        return None
    if node.type in ("literal_value", "composite_literal"):
        return field(node, "body") or node
    inner = field(node, "operand") if node.type == "unary_expression" else _value(node, row, steps)
    return _literal(inner, row, steps + 1) if inner != node else None


def _declared_value(name: Node, row: Row | None) -> Node | None:
    declaration = declaration_of(name)
    if declaration is None:
        return None
    values: list[Node | None] = [*children(field(declaration, "right") or field(declaration, "value"))]
    if declaration.type == "range_clause":
        values = [row.key, row.value] if row and row.loop == declaration else []
    return next(
        (v for target, v in zip(targets_of(declaration), values, strict=False) if target.text == name.text), None
    )


def _field_names(literal: Node) -> list[Node]:
    """Of the struct that a literal fills, if this file declares it."""
    around = list(outwards(literal))
    type_ = next((field(outer, "type") for outer in around if outer.type == "composite_literal"), None)
    for _ in range(_MAX_STEPS):
        if type_ is None or type_.type == "struct_type":
            break
        if type_.type == "type_identifier":
            named = [spec for spec in _type_specs(around) if _same_text(field(spec, "name"), type_)]
            type_ = field(named[0], "type") if named else None
        else:
            type_ = field(type_, "element") or field(type_, "value") or first_child(type_)
    fields = [each for part in children(type_) for each in children(part)]
    return [name for each in fields for name in targets_of(each) or [each]]


def _type_specs(scopes: list[Node]) -> list[Node]:
    declarations = [each for scope in scopes for each in children(scope) if each.type == "type_declaration"]
    return [spec for declaration in declarations for spec in descendants(declaration, "type_spec")]


def _content(element: Node | None) -> Node | None:
    return first_child(element) if element and element.type == "literal_element" else element


def _same_text(first: Node | None, second: Node | None) -> bool:
    return first is not None and second is not None and first.text == second.text
