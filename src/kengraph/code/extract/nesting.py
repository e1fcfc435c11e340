"""Reject a syntax tree whose brackets are nested so deeply that matching it would take quadratic time."""

from __future__ import annotations

from tree_sitter import Node

MAX_BRACKETS = 1_000


class TooDeepError(Exception):
    def __str__(self) -> str:
        return f"its brackets are nested over {MAX_BRACKETS:,} deep"


def check_nesting(root: Node) -> None:
    """First and last children add no depth: real code has long chains of operators or `else if`, which are cheap."""
    pending = [(root, 0)]
    while pending:
        node, depth = pending.pop()
        if depth > MAX_BRACKETS:
            raise TooDeepError
        if depth + node.descendant_count // 3 >= MAX_BRACKETS:  # each level takes three nodes
            last = node.child_count - 1
            pending += ((child, depth + 1 if 0 < i < last else depth) for i, child in enumerate(node.children))
