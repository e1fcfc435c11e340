"""Read the name of a route."""

from __future__ import annotations

from tree_sitter import Node

from kengraph.code.extract.nodes import field, field_text
from kengraph.code.extract.terms import children


def _name(call: Node) -> Node | None:
    """As in `e.GET(...).Name = "home"`."""
    targets = call.parent.parent if call.parent and field_text(call.parent, "field") == "Name" else None
    return next(iter(children(field(targets and targets.parent, "right"))), None)


FUNCTIONS = {"echo-name": _name}
