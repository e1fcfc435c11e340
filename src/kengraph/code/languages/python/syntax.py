"""Read Python's literals, for the rule functions of its frameworks."""

from __future__ import annotations

from tree_sitter import Node

from kengraph.code.extract.terms import children, text_of


def string_content(node: Node | None) -> Node | None:
    """What is between the quotes of a string that has no interpolation."""
    parts = children(node) if node and node.type == "string" else []
    return parts[1] if len(parts) == 3 and parts[1].type == "string_content" else None


def literal_text(node: Node | None) -> str:
    """Empty unless it is such a string."""
    return text_of(string_content(node) or "")
