"""Repeat a term for each row of the written-out array that a `foreach` around it goes through."""

from __future__ import annotations

from tree_sitter import Node

from kengraph.code.extract.nodes import field_text
from kengraph.code.extract.syntax import around, outwards, preceding
from kengraph.code.extract.terms import Operand, children, text_of
from kengraph.code.facts import Op
from kengraph.code.languages.php.syntax import entries

_MAX_STRING = 200  # bytes, which also bounds the depth of a concatenation


def unrolled(term: Operand, statement: Node) -> list[Operand]:
    loop = around(statement, "foreach_statement")
    if loop is None or len(children(loop)) < 2:
        return [term]
    listed, target = children(loop)[:2]
    names = [text_of(each) for each in children(target)] if target.type == "pair" else ["", text_of(target)]
    return [_filled(term, dict(zip(names, row, strict=False))) for row in entries(_array(listed, loop))] or [term]


def _array(listed: Node, loop: Node) -> Node | None:
    """A variable counts if a plain statement directly above the loop, or above a group around it, assigns it."""
    if listed.type != "variable_name":
        return listed
    for outer in (loop, *outwards(loop)):
        above = (
            each for statement in reversed(preceding(outer, "expression_statement")) for each in children(statement)
        )
        for each in above:
            if field_text(each, "left") == text_of(listed):
                return each.child_by_field_name("right")
    return None


def _filled(term: Operand, values: dict[str, Node | None]) -> Operand:
    if type(term) is tuple:
        return term[0], term[1], tuple(_filled(operand, values) for operand in term[2])
    if type(term) is not Node:
        return term
    if term.type == "variable_name":
        return values.get(text_of(term)) or term
    is_joined = term.type == "encapsed_string" or field_text(term, "operator") == "."
    if not is_joined or len(term.text or b"") > _MAX_STRING:
        return term
    return Op.JOINED, "", tuple(_filled(part, values) for part in children(term))
