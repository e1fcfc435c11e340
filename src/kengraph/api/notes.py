"""The graph of notes: its data, the service that computes it, the scanner of references, and their events."""

from kengraph.api._services.graph_service import GraphService
from kengraph.api._services.reference_scanner import ReferenceScanner
from kengraph.model.events import (
    EventBus,
    FileContentChangedEvent,
    FileOpenedEvent,
    GraphCacheInvalidatedEvent,
    GraphDataComputedEvent,
    GraphFilterChangedEvent,
    Subscription,
)
from kengraph.model.note_graph import (
    AdjacencyList,
    ExtractedReference,
    GraphConfig,
    GraphData,
    GraphLink,
    GraphNode,
    GraphNodeType,
    GraphRefType,
    GraphScope,
)

__all__ = [
    "AdjacencyList",
    "EventBus",
    "ExtractedReference",
    "FileContentChangedEvent",
    "FileOpenedEvent",
    "GraphCacheInvalidatedEvent",
    "GraphConfig",
    "GraphData",
    "GraphDataComputedEvent",
    "GraphFilterChangedEvent",
    "GraphLink",
    "GraphNode",
    "GraphNodeType",
    "GraphRefType",
    "GraphScope",
    "GraphService",
    "ReferenceScanner",
    "Subscription",
]
