"""Compare the trees of a source before and after a repair, without the cost of running the rules on both."""

from __future__ import annotations

from typing import NamedTuple, TypeAlias

from tree_sitter import Node

_NO_DEFINITIONS = ("parameter", "argument", "invocation", "call", "expression", "element", "attribute", "_type")
_Position: TypeAlias = tuple[int, int]


class Quality(NamedTuple):
    # By where each starts: where the definition around it starts, and its own last row.
    definitions: dict[_Position, tuple[_Position | None, int]]
    with_bodies: set[_Position]  # those of them that are functions or types, and not variables
    damage: int  # one for each error, and one for each line end inside one

    def lost_in(self, repaired: Quality) -> int:
        """A tree with no damage is right about variables, which a damaged one often makes up."""
        counted = self.definitions.keys() if repaired.damage else self.with_bodies
        return len(counted - repaired.definitions.keys())

    def gained_in(self, repaired: Quality) -> int:
        """How many definitions are new or have another extent or parent. That counts only if the damage shrank."""
        if repaired.damage >= self.damage:
            return max(0, len(repaired.definitions) - len(self.definitions))
        return len(repaired.definitions.items() - self.definitions.items())


def quality(root: Node) -> Quality:
    """Whatever has a name or a declarator is taken for a definition. Those inside a one-line node are not counted."""
    definitions: dict[_Position, tuple[_Position | None, int]] = {}
    with_bodies, damage = set(), 0
    pending: list[tuple[Node, _Position | None]] = [(root, None)]
    while pending:
        node, parent = pending.pop()
        (first_row, column), last_row = node.start_point, node.end_point.row
        if node.is_error or node.is_missing:
            damage += 1 + last_row - first_row
        elif _is_definition(node):
            position = first_row, column
            definitions[position], parent = (parent, last_row), position
            if node.child_by_field_name("body"):
                with_bodies.add(position)
        if node.has_error:
            pending += ((child, parent) for child in node.children)
        elif last_row > first_row:
            pending += ((child, parent) for child in node.named_children)
    return Quality(definitions, with_bodies, damage)


def _is_definition(node: Node) -> bool:
    is_named = node.child_by_field_name("name") or node.child_by_field_name("declarator")
    return is_named is not None and not any(word in node.type for word in _NO_DEFINITIONS)
