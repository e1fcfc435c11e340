"""Refuse a syntax tree whose brackets are nested so deep that matching it would take time by the square."""

from __future__ import annotations

from tree_sitter import Node

MAX_BRACKETS = 1_000


class TooDeepError(Exception):
    def __str__(self) -> str:
        return f"its brackets are nested over {MAX_BRACKETS:,} deep"


def check_nesting(root: Node) -> None:
    """A first or a last child is not counted: chains of operators or of `else if` are long in real code, and cheap."""
    pending = [(root, 0)]
    while pending:
        node, depth = pending.pop()
        if depth > MAX_BRACKETS:
            raise TooDeepError
        if depth + node.descendant_count // 3 >= MAX_BRACKETS:  # each level takes three nodes
            last = node.child_count - 1
            pending += ((child, depth + (0 < place < last)) for place, child in enumerate(node.children))
