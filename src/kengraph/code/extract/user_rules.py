"""Read the graph that a project's own rules made. docs/rules.md is the contract for this vocabulary."""

from __future__ import annotations

from collections import Counter
from typing import Any

from tree_sitter import Node

from kengraph.code.extract.describe import Positions
from kengraph.code.extract.lowering import Lowering
from kengraph.code.extract.references import References
from kengraph.code.extract.terms import Form, Term
from kengraph.code.facts import TOP_LEVEL, Op, ReferenceKind
from kengraph.model.graph import ENTITY_KINDS, RELATIONSHIP_KINDS, fileless_id, numbered
from kengraph.model.rows import NodeRow
from kengraph.tsg import Graph, GraphNode, TsgError

VOCABULARY_VERSION = 1
_EDGE_KINDS = (*RELATIONSHIP_KINDS, "references")
_ROLES = ("entity", "enclosing", "symbol")


class UserFacts:
    def __init__(self, graph: Graph, references: References, lowering: Lowering, positions: Positions) -> None:
        self._references = references
        self._lowering = lowering
        self._positions = positions
        self._keys: Counter[str] = Counter()
        self.nodes: list[NodeRow] = []
        self.attributes: dict[str, dict[str, Any]] = {}  # to add to definitions, by key
        ends = {node: self._read_node(node) for node in graph.nodes}
        for (source, target), edge in graph.edges.items():
            if edge.get("kind") not in _EDGE_KINDS:
                raise TsgError(edge.origin, f"give this edge a `kind`, one of: {', '.join(_EDGE_KINDS)}.")
            at = (
                _syntax_node(edge, "at")
                or _first_syntax_node(target, "symbol", "at")
                or _first_syntax_node(source, "symbol", "at", "enclosing")
            )
            if (at := at or _first_syntax_node(target, "enclosing")) is None:
                raise TsgError(edge.origin, "neither end of this edge is in the file. Give the edge `at = @capture`.")
            end = ends[target]
            target_expression = lowering.add(Op.TEXT, end) if isinstance(end, str) else end
            references.add(ReferenceKind.STATED, ends[source], target_expression, at, edge["kind"])

    def _read_node(self, node: GraphNode) -> str | int:
        """Return the local id of the graph node that a rule refers to, or an expression for it."""
        roles = [role for role in _ROLES if role in node]
        if len(roles) != 1:
            raise TsgError(node.origin, f"give this node exactly one of the attributes {', '.join(_ROLES)}.")
        if roles == ["entity"]:
            return self._entity(node)
        if roles == ["symbol"]:
            symbol = node["symbol"]
            term = _dotted(symbol) if isinstance(symbol, str) else _syntax_node(node, "symbol")
            return self._lowering.lower(term, len(self._positions.source))
        place = _syntax_node(node, "enclosing")
        key = self._references.source_at(place) if place and place.parent else TOP_LEVEL
        self.attributes.setdefault(key, {}).update(_plain_attributes(node, "enclosing"))
        return key

    def _entity(self, node: GraphNode) -> str | int:
        kind, name, at = node["entity"], node.get("name"), _syntax_node(node, "at")
        if kind not in ENTITY_KINDS:
            raise TsgError(node.origin, f"`entity` must be one of: {', '.join(ENTITY_KINDS)}.")
        if not isinstance(name, str) or not name:
            raise TsgError(node.origin, "give this entity a `name`: a string, such as `(source-text @capture)`.")
        key, attrs = fileless_id(kind, name.replace("\0", "")), _plain_attributes(node, "entity", "name", "at")
        if at is None:
            if attrs:
                raise TsgError(node.origin, "an entity that files share has no attributes. Give it `at = @capture`.")
            return self._lowering.add(Op.ENTITY, key)
        key = numbered(key, self._keys)
        self.nodes.append(self._positions.row(key, kind, name, name, at, at, attrs))
        self._references.add(ReferenceKind.CONTAINS, TOP_LEVEL, self._lowering.add(Op.TEXT, key), at)
        return key


def _syntax_node(node: GraphNode, attribute: str) -> Node | None:
    value = node.get(attribute)
    if value is not None and not isinstance(value, Node):
        raise TsgError(node.origin, f"`{attribute}` must be a syntax node, such as `@capture`.")
    return value


def _first_syntax_node(node: GraphNode, *attributes: str) -> Node | None:
    return next((node[name] for name in attributes if isinstance(node.get(name), Node)), None)


def _dotted(name: str) -> Term:
    first, *members = name.split(".")
    term: Term = (Form.NAME, first, ())
    for member in members:
        term = (Op.MEMBER, member, (term,))
    return term


def _plain_attributes(node: GraphNode, *reserved: str) -> dict[str, Any]:
    def plain(name: str, value: Any) -> Any:
        if isinstance(value, list):
            return [plain(name, item) for item in value]
        if isinstance(value, Node | GraphNode):
            raise TsgError(node.origin, f"`{name}` holds a node. Store text instead: `(source-text @capture)`.")
        return value

    return {name: plain(name, value) for name, value in node.items() if name not in reserved}
