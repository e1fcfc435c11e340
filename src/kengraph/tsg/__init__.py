"""The Tree-sitter Graph language, with strict (not lazy) evaluation.

Rule files are compiled once to Python functions, and their patterns run together, in one pass over a syntax tree.
Nothing here knows what the resulting graph means.

Invariant: the rules of a `Program` can read their syntax tree and print. They do nothing else, and they terminate.
"""

from kengraph.tsg.caching import Cache
from kengraph.tsg.needles import Haystack
from kengraph.tsg.program import Program, TrustedProgram
from kengraph.tsg.runtime import Graph, GraphNode
from kengraph.tsg.syntax import Location, TsgError

__all__ = ["Cache", "Graph", "GraphNode", "Haystack", "Location", "Program", "TrustedProgram", "TsgError"]
