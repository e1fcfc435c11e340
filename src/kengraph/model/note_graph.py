"""The types for drawing the graph of notes: its nodes and links, and the filters that select them."""

from __future__ import annotations

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from enum import StrEnum

from kengraph.model.arguments import check_fields, one_of
from kengraph.model.settings import LAYOUTS, Settings


class GraphNodeType(StrEnum):
    DOCUMENT = "document"
    HEADING = "heading"
    PARAGRAPH = "paragraph"
    LIST = "list"
    CODE_BLOCK = "code_block"
    TABLE = "table"
    BLOCKQUOTE = "blockquote"
    MATH_BLOCK = "math_block"
    TAG = "tag"


class GraphRefType(StrEnum):
    BLOCK_REF = "block_ref"
    DOC_LINK = "doc_link"
    EMBED = "embed"
    MENTION = "mention"
    TAG = "tag"


class GraphScope(StrEnum):
    GLOBAL = "global"
    LOCAL = "local"
    NOTEBOOK = "notebook"


@dataclass(frozen=True, slots=True)
class GraphNode:
    id: str
    notebook_id: str = ""
    label: str = ""
    type: GraphNodeType = GraphNodeType.DOCUMENT
    ref_count: int = 0  # incoming links, before any filter
    is_daily_note: bool = False
    icon: str = ""
    size_factor: float = field(init=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "size_factor", 1.0 + math.log2(1 + max(0, self.ref_count)))


@dataclass(frozen=True, slots=True)
class GraphLink:
    source_id: str
    target_id: str
    ref_type: GraphRefType = GraphRefType.BLOCK_REF
    label: str = ""

    @property
    def is_bidirectional(self) -> bool:
        return self.ref_type in (GraphRefType.TAG, GraphRefType.MENTION)


@dataclass(frozen=True)
class GraphData:
    nodes: Sequence[GraphNode] = ()
    links: Sequence[GraphLink] = ()
    truncated: bool = False

    @property
    def node_count(self) -> int:
        return len(self.nodes)

    @property
    def link_count(self) -> int:
        return len(self.links)

    @property
    def is_empty(self) -> bool:
        return not self.nodes

    def find_node(self, node_id: str) -> GraphNode | None:
        return next((node for node in self.nodes if node.id == node_id), None)


@dataclass
class GraphConfig:
    min_refs: int = Settings.min_refs
    show_daily_notes: bool = Settings.show_daily_notes
    show_tag_nodes: bool = Settings.show_tag_nodes
    show_orphan_nodes: bool = Settings.show_orphans
    include_types: Collection[GraphNodeType | str] = frozenset()  # empty means all
    force_strength: float = Settings.force_strength
    link_distance: float = Settings.link_distance
    node_size_min: float = 4.0
    node_size_max: float = 24.0
    layout_algorithm: str = Settings.layout_algorithm
    show_mentions: bool = False
    cross_tags: bool = False  # a local graph continues through a tag to the other notes that have it

    def __post_init__(self) -> None:
        check_fields(self)
        one_of(LAYOUTS, "layout", self.layout_algorithm)
        types = (one_of(list(GraphNodeType), "node type", given) for given in self.include_types)
        self.include_types = frozenset(map(GraphNodeType, types))

    def should_include_type(self, node_type: GraphNodeType) -> bool:
        return not self.include_types or node_type in self.include_types


@dataclass(frozen=True)
class ExtractedReference:
    source_block_id: str
    target_id: str  # as it is written
    ref_type: GraphRefType = GraphRefType.DOC_LINK
    alias: str = ""
    line_number: int = 0


@dataclass
class AdjacencyList:
    outgoing: dict[str, list[str]] = field(default_factory=dict)
    incoming: dict[str, list[str]] = field(default_factory=dict)
    all_node_ids: set[str] = field(default_factory=set)

    def add_edge(self, source_id: str, target_id: str) -> None:
        self.outgoing.setdefault(source_id, []).append(target_id)
        self.incoming.setdefault(target_id, []).append(source_id)
        self.all_node_ids.update((source_id, target_id))

    def in_degree(self, node_id: str) -> int:
        return len(self.incoming.get(node_id, ()))

    def out_degree(self, node_id: str) -> int:
        return len(self.outgoing.get(node_id, ()))

    def neighbours(self, node_id: str) -> list[str]:
        """Return the neighbours in both directions."""
        return [*self.outgoing.get(node_id, ()), *self.incoming.get(node_id, ())]
