"""The functions with which the built-in rules read the syntax tree. Most return null when given null."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from itertools import pairwise
from operator import attrgetter
from typing import Any

from tree_sitter import Node

from kengraph.code.extract.terms import children, text_of
from kengraph.tsg.runtime import regex

_TYPE = attrgetter("type")
_COMMENT_MARKS = re.compile(r"(?m)\A/\*+!?|\*+/\Z|^[ \t]*(?:\*(?!/)|//[/!]?|#)")


def _item(items: list[Any], position: int) -> Any:
    return items[position] if position < len(items) else None


def _child(node: Node | None, position: int) -> Node | None:
    for child in node.named_children if node is not None else ():
        if not child.is_extra:
            if not position:
                return child
            position -= 1
    return None


def _has_token(node: Node | None, token: str) -> bool:
    return node is not None and token in map(_TYPE, node.children)


def _or_else(*values: Any) -> Any:
    for value in values:
        if value is not None:
            return value
    return None


def _listed_in(node: Node) -> list[Node]:
    """Return the first child after each opening bracket or comma. Unlike `children`, this includes a `_`."""
    parts = [child for child in node.children if not child.is_extra]
    return [part for before, part in pairwise(parts) if before.type in ("(", "[", ",") and part.type not in (")", "]")]


def _unwrapped(node: Node | None, *wrappers: str) -> Node | None:
    while node is not None and node.type in wrappers:
        node = _child(node, 0)
    return node


def preceding(node: Node, kind: str) -> list[Node]:
    """Return the siblings of one type directly before a node, such as its attributes."""
    found, sibling = [], node.prev_named_sibling
    while sibling and (sibling.type == kind or sibling.is_extra):
        if sibling.type == kind:
            found.append(sibling)
        sibling = sibling.prev_named_sibling
    return found[::-1]


def outwards(node: Node) -> Iterator[Node]:
    """Finding a parent is slow, so use this and the next three functions only in stanzas that seldom match."""
    parent = node.parent
    while parent is not None:
        yield parent
        parent = parent.parent


def around(node: Node, *kinds: str) -> Node | None:
    return next((outer for outer in outwards(node) if outer.type in kinds), None)


def _assigned_to(value: Node) -> Node | None:
    """The left side of the assignment or declaration whose right side this is."""
    holders = filter(None, [value.parent, value.parent and value.parent.parent])  # a list of values may come between
    targets = (holder.child_by_field_name(field) for holder in holders for field in ("left", "name"))
    return next(filter(None, targets), None)


def _is_assigned(target: Node) -> bool:
    parent = target.parent
    return parent is not None and "assignment" in parent.type and parent.child_by_field_name("left") == target


def comments_before(node: Node) -> str | None:
    """Return the text of the comments directly above a node or its attributes, without the comment markers."""
    comments, row, sibling = [], node.start_point[0], node.prev_named_sibling
    while sibling and sibling.end_point[0] >= row - 1:
        before = sibling.prev_named_sibling
        if "comment" in sibling.type:
            if before and before.end_point[0] == sibling.start_point[0] and before.end_point[1]:
                break  # it is a trailing comment of the line before
            comments.append(_COMMENT_MARKS.sub("", text_of(sibling).rstrip()))
        elif "attribute" not in sibling.type and "decorator" not in sibling.type:
            break
        row, sibling = sibling.start_point[0], before
    return "\n" + "\n".join(reversed(comments)) if comments else None


FUNCTIONS: dict[str, Callable[..., Any]] = {
    "children": children,
    "listed": _listed_in,
    "child": _child,
    "field": lambda node, name: node and node.child_by_field_name(name),
    "fields": lambda node, name: (
        [child for child in node.children_by_field_name(name) if child.is_named] if node else []
    ),
    "is-a": lambda node, *types: node is not None and node.type in types,
    "is-root": lambda node: node.parent is None,
    "has-token": _has_token,
    "matches": lambda text, pattern: text is not None and regex(pattern).search(text_of(text)) is not None,
    "comments-before": comments_before,
    "unwrapped": _unwrapped,
    "preceding": preceding,
    "around": around,
    "assigned-to": _assigned_to,
    "is-assigned": _is_assigned,
    "text-of": lambda name: text_of(name) if name else "",
    "item": _item,
    "last": lambda items: items[-1] if items else None,
    "or-else": _or_else,
}
