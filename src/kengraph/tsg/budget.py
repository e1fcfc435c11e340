"""Limit the work of untrusted rules by counting steps, so that the limit is the same on every machine.

A value is charged its full size each time it is computed or used, even if it shares parts. So the budget also bounds
the size of any value, and of all that the rules print or put in their graph.
"""

from __future__ import annotations

from typing import TypeVar

from tree_sitter import Node

from kengraph.tsg.runtime import GraphNode, RuleError
from kengraph.tsg.syntax import MAX_NESTING

T = TypeVar("T")

MIN_STEPS = 200_000
STEPS_PER_BYTE = 50
MAX_STEPS = 10_000_000
_CHARACTERS_PER_STEP = 8
_STEPS_PER_NODE = 5


class Budget:
    def __init__(self) -> None:
        self.renew(0)

    def renew(self, source_bytes: int) -> None:
        self.steps = self._left = min(MAX_STEPS, MIN_STEPS + STEPS_PER_BYTE * source_bytes)

    def spend(self, steps: int) -> None:
        self._left -= steps
        if self._left < 0:
            raise RuleError(
                f"the rules took over {self.steps:,} steps. Make their patterns narrower, or their loops and values "
                "smaller."
            )

    def charge_for(self, value: T, depth: int = 0) -> T:
        if isinstance(value, str):
            self.spend(1 + len(value) // _CHARACTERS_PER_STEP)
        elif isinstance(value, list):
            if depth == MAX_NESTING:
                raise RuleError(f"lists are nested over {MAX_NESTING} deep. Join them with `concat`.")
            self.spend(1)
            for item in value:
                self.charge_for(item, depth + 1)
        else:
            self.spend(_STEPS_PER_NODE if isinstance(value, (Node, GraphNode)) else 1)
        return value
