"""Extract symbols and relationships from a string of code, with no project. Also exports the snapshot types."""

from kengraph.api._services.extractor import (
    CodeNodeKind,
    Relationship,
    RelationshipType,
    SemanticExtractor,
    Symbol,
    TextRange,
)
from kengraph.model.graph import Subgraph as CodeGraph
from kengraph.model.snapshots import ContextFreshness, ContextSnapshot, VcsSnapshot

CodeNode = Symbol  # both names are public

__all__ = [
    "CodeGraph",
    "CodeNode",
    "CodeNodeKind",
    "ContextFreshness",
    "ContextSnapshot",
    "Relationship",
    "RelationshipType",
    "SemanticExtractor",
    "Symbol",
    "TextRange",
    "VcsSnapshot",
]
