"""Compare the trees of a source before and after a repair, without the cost of running the rules on both."""

from __future__ import annotations

from typing import NamedTuple, TypeAlias

from tree_sitter import Node

_NOT_DEFINITIONS = ("parameter", "argument", "invocation", "call", "expression", "element", "attribute", "_type")
_Position: TypeAlias = tuple[int, int]


class Quality(NamedTuple):
    # Maps each definition's start to its parent's start and its own last row.
    definitions: dict[_Position, tuple[_Position | None, int]]
    with_bodies: set[_Position]  # the definitions that are functions or types, not variables
    error_size: int  # one for each error, and one for each line end inside one

    def lost_in(self, repaired: Quality) -> int:
        """Count the definitions that a repair lost.

        A tree with errors often invents variables, so lost variables do not count if the repaired tree has no errors.
        """
        counted = self.definitions.keys() if repaired.error_size else self.with_bodies
        return len(counted - repaired.definitions.keys())

    def gained_in(self, repaired: Quality) -> int:
        """Count the definitions that are new. If the errors shrank, also count those with a new extent or parent."""
        if repaired.error_size >= self.error_size:
            return max(0, len(repaired.definitions) - len(self.definitions))
        return len(repaired.definitions.items() - self.definitions.items())


def quality(root: Node) -> Quality:
    """Any node with a name or a declarator counts as a definition, unless it is inside a one-line node."""
    definitions: dict[_Position, tuple[_Position | None, int]] = {}
    with_bodies, error_size = set(), 0
    pending: list[tuple[Node, _Position | None]] = [(root, None)]
    while pending:
        node, parent = pending.pop()
        (first_row, column), last_row = node.start_point, node.end_point.row
        if node.is_error or node.is_missing:
            error_size += 1 + last_row - first_row
        elif _is_definition(node):
            position = first_row, column
            definitions[position], parent = (parent, last_row), position
            if node.child_by_field_name("body"):
                with_bodies.add(position)
        if node.has_error:
            pending += ((child, parent) for child in node.children)
        elif last_row > first_row:
            pending += ((child, parent) for child in node.named_children)
    return Quality(definitions, with_bodies, error_size)


def _is_definition(node: Node) -> bool:
    is_named = node.child_by_field_name("name") or node.child_by_field_name("declarator")
    return is_named is not None and not any(word in node.type for word in _NOT_DEFINITIONS)
