"""`EntityGraph`'s answers as text."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import asdict

from kengraph.api._services.entities import Entity, Relationship
from kengraph.model.arguments import checked
from kengraph.render.text.tables import table


@checked
def format_entities_table(entities: Sequence[Entity]) -> str:
    rows = [(e.type, e.canonical_name, e.project, e.namespace, e.id) for e in entities]
    return "\n".join(table(("TYPE", "NAME", "PROJECT", "NAMESPACE", "ID"), rows)) if rows else "No entities."


@checked
def format_query_result(entities: Sequence[Entity], relationships: Sequence[Relationship]) -> str:
    """Format the result of `query_related` as tables."""
    names = {entity.id: entity.canonical_name for entity in entities}
    rows = [
        (names.get(r.from_id, r.from_id), r.rel_type, names.get(r.to_id, r.to_id), r.evidence) for r in relationships
    ]
    links = ["", *table(("FROM", "RELATIONSHIP", "TO", "EVIDENCE"), rows)] if rows else []
    return "\n".join([format_entities_table(entities), *links])


@checked
def format_json(entities: Sequence[Entity], relationships: Sequence[Relationship] = ()) -> str:
    """Format entities and relationships as JSON, with the same fields as graph.json."""
    document = {"entities": [asdict(e) for e in entities], "relationships": [asdict(r) for r in relationships]}
    return json.dumps(document, ensure_ascii=False, indent=2, default=lambda t: t.isoformat().replace("+00:00", "Z"))
