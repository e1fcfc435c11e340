"""Read syntax nodes of any grammar, for the rule functions of languages and frameworks."""

from __future__ import annotations

from collections.abc import Collection, Iterator

from tree_sitter import Node

from kengraph.code.extract.terms import children, text_of


def field(node: Node | None, name: str) -> Node | None:
    return node.child_by_field_name(name) if node else None


def field_text(node: Node | None, name: str) -> str:
    """Empty if there is no such field."""
    return text_of(field(node, name) or "")


def first_child(node: Node | None) -> Node | None:
    return next(iter(children(node)), None)


def root_of(node: Node) -> Node:
    while parent := node.parent:
        node = parent
    return node


def descendants(root: Node, *kinds: str, skipping: Collection[str] = ()) -> Iterator[Node]:
    """The nodes of some types, in the order written. Nothing inside a node of a type in `skipping` counts."""
    pending = [root]
    while pending:
        node = pending.pop()
        if node.type in kinds:
            yield node
        if node.type not in skipping:
            pending += reversed(node.named_children)
