"""Count the work of a stranger's rules in steps, so that they are refused alike on every machine.

Each value is paid for whenever it is computed or used, as if nothing in it were shared. So no value is larger than the
budget, and neither is all that the rules print or put in their graph.
"""

from __future__ import annotations

from typing import TypeVar

from tree_sitter import Node

from kengraph.tsg.runtime import GraphNode, RuleFault
from kengraph.tsg.syntax import MAX_NESTING

T = TypeVar("T")

LEAST_STEPS = 200_000
STEPS_PER_BYTE = 50
MOST_STEPS = 10_000_000
_CHARACTERS_PER_STEP = 8
_STEPS_PER_NODE = 5


class Budget:
    def __init__(self) -> None:
        self.renew(0)

    def renew(self, source_bytes: int) -> None:
        self.steps = self._left = min(MOST_STEPS, LEAST_STEPS + STEPS_PER_BYTE * source_bytes)

    def spend(self, steps: int) -> None:
        self._left -= steps
        if self._left < 0:
            raise RuleFault(
                f"the rules took over {self.steps:,} steps. Make their patterns narrower, or their loops and values "
                "smaller."
            )

    def pay_for(self, value: T, depth: int = 0) -> T:
        if isinstance(value, str):
            self.spend(1 + len(value) // _CHARACTERS_PER_STEP)
        elif isinstance(value, list):
            if depth == MAX_NESTING:
                raise RuleFault(f"lists are nested over {MAX_NESTING} deep. Join them with `concat`.")
            self.spend(1)
            for item in value:
                self.pay_for(item, depth + 1)
        else:
            self.spend(_STEPS_PER_NODE if isinstance(value, (Node, GraphNode)) else 1)
        return value
