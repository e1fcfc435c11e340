"""Read chains of method calls, as builders and routers are written."""

from __future__ import annotations

from tree_sitter import Node

from kengraph.code.extract.nodes import field
from kengraph.code.extract.terms import text_of


def callee_of(call: Node) -> Node | None:
    callee = call.child_by_field_name("function") if call.type == "call_expression" else None
    return callee.child_by_field_name("function") if callee and callee.type == "generic_function" else callee


def name_of(call: Node) -> str:
    """The last name of the function or method that it calls."""
    callee = callee_of(call)
    return text_of(field(callee, "field") or field(callee, "name") or callee or "")


def receiver_of(call: Node) -> Node | None:
    return field(callee_of(call), "value")


def links_to(last: Node) -> list[Node]:
    """What a chain starts from, and then each call up to this one."""
    links = [last]
    while receiver := receiver_of(links[-1]):
        links.append(receiver)
    return links[::-1]


def end_of_chain(link: Node) -> Node:
    while link.parent and (call := link.parent.parent) and receiver_of(call) == link:
        link = call
    return link
