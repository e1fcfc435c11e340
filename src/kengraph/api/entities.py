"""Typed entities and relationships in any folder's graph.json, with no project."""

from kengraph.api._services.entities import Entity, EntityType, Related, Relationship, RelType
from kengraph.api._services.entity_formats import format_entities_table, format_json, format_query_result
from kengraph.api._services.entity_graph import EntityGraph
from kengraph.model.results import Stats

__all__ = [
    "Entity",
    "EntityGraph",
    "EntityType",
    "RelType",
    "Related",
    "Relationship",
    "Stats",
    "format_entities_table",
    "format_json",
    "format_query_result",
]
