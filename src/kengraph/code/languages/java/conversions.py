"""What it costs to pass a value for a type that is not among its ancestors. Widening comes before boxing, as in javac."""

from __future__ import annotations

from kengraph.code.resolve.overloads import DOUBTFUL

NUMBERS = ("byte", "short", "char", "int", "long", "float", "double")  # narrowest first
BOXES = {f"java.lang.{name.title()}": name for name in ("boolean", "byte", "short", "long", "float", "double")}
BOXES |= {"java.lang.Character": "char", "java.lang.Integer": "int"}
PRIMITIVES = frozenset(BOXES.values())
# Classes that have no subclass, and whose ancestors the prelude lists in full.
FINAL = frozenset({*BOXES, "java.lang.String", "java.lang.Array", "java.lang.StringBuilder", "java.lang.Class"})
_BOXING = 100


def primitive_cost(offered: str, wanted: str) -> int | None:
    """Where at least one side is a primitive."""
    cost = _BOXING if offered in BOXES or wanted not in PRIMITIVES else 0
    offered = BOXES.get(offered, offered)
    if BOXES.get(wanted, wanted) == offered:
        return cost
    if offered in NUMBERS and wanted in NUMBERS and wanted != "char":
        steps = NUMBERS.index(wanted) - NUMBERS.index(offered)
        return cost + steps if steps > 0 else None
    is_ancestor_of_box = wanted in ("java.lang.Number", "java.lang.Comparable", "java.io.Serializable")
    return DOUBTFUL if is_ancestor_of_box and offered in PRIMITIVES else None
