"""The Tree-sitter Graph language, in strict order.

Rule files are compiled once to Python functions, and all their patterns run as one query per syntax tree.
Nothing here knows what the resulting graph means.
"""

from kengraph.tsg.program import Program, RuleGroup
from kengraph.tsg.runtime import Graph, GraphNode
from kengraph.tsg.syntax import Location, TsgError

__all__ = ["Graph", "GraphNode", "Location", "Program", "RuleGroup", "TsgError"]
