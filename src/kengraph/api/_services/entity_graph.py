"""Any folder's graph.json, held in memory."""

from __future__ import annotations

import builtins
import logging
import os
from collections.abc import Callable, Sequence

from kengraph.api._services.entities import Entity, EntityType, Related, Relationship, RelType
from kengraph.model.arguments import checked, one_of
from kengraph.model.errors import UnknownNameError
from kengraph.model.records import DEFAULT_DEPTH, DEFAULT_MAX_NODES, ENTITY_TYPES
from kengraph.model.results import Stats
from kengraph.records import fields
from kengraph.records.collection import Records
from kengraph.records.fields import Record
from kengraph.records.file import RecordFile
from kengraph.records.finding import Finder


@checked
class EntityGraph:
    """A folder's records, held in memory. Nothing is written until `save`. Give each thread its own."""

    def __init__(self, folder: str | os.PathLike[str]) -> None:
        self._file = RecordFile.in_folder(folder)
        self._records = self._file.load()
        self._finder = Finder(self._records)
        self._unsaved: builtins.list[Callable[[Records], object]] = []

    def add_entity(self, entity: Entity) -> Entity:
        """Add an entity. If one with that name, project and namespace already exists, return that one."""
        new = fields.new_entity(entity.type, entity.canonical_name, entity.project, entity.namespace, entity.text)
        added = self._records.add_entity(new)
        self._changed(lambda records: records.add_entity(new))
        if added["type"] != new["type"]:
            message = "`%s` is already recorded with the type %s, and keeps it."
            logging.getLogger("kengraph").warning(message, added["canonical_name"], added["type"])
        return _entity(added)

    def add_relationship(self, from_id: str, to_id: str, rel_type: RelType | str, evidence: str = "") -> Relationship:
        """Add a relationship between two entities. Adding the same one again returns the first."""
        new = fields.new_relationship(self._known(from_id), rel_type, self._known(to_id), evidence)
        self._changed(lambda records: records.add_relationship(new))
        return _relationship(self._records.add_relationship(new))

    def get_entity(self, entity_id: str) -> Entity | None:
        return _entity(self._records.entities[entity_id]) if entity_id in self._records.entities else None

    def query_by_name(self, name: str) -> builtins.list[Entity]:
        """Return the entities whose name contains `name`, ignoring case, shortest first."""
        return self._entities(self._finder.matching(name))

    def query_related(self, entity_id: str, depth: int = DEFAULT_DEPTH, max_nodes: int = DEFAULT_MAX_NODES) -> Related:
        """Return the entity and those within `depth` relationships, nearest first, and the links among them all."""
        starts = [entity_id] if entity_id in self._records.entities else []
        reached = self._finder.related(starts, depth, max_nodes)
        return Related(self._entities(reached.ids), list(map(_relationship, reached.relationships)), reached.truncated)

    def remove_entity(self, entity_id: str) -> None:
        """Remove an entity and its relationships."""
        self._records.remove_entity(self._known(entity_id))
        self._changed(lambda records: records.remove_entity(entity_id))

    def list(self, entity_type: EntityType | str | None = None, project: str | None = None) -> builtins.list[Entity]:
        """List the entities, sorted by name."""
        if entity_type:
            one_of(ENTITY_TYPES, "entity type", entity_type)
        return self._entities(self._finder.listed(entity_type, project))

    def stats(self) -> Stats:
        return self._finder.stats()

    def save(self) -> None:
        """Apply this graph's changes to the current file. Other writers' changes are kept, and become visible here."""
        with self._file.editing(create=True) as records:
            for change in self._unsaved:
                change(records)
        self._records, self._finder, self._unsaved = records, Finder(records), []

    def _changed(self, change: Callable[[Records], object]) -> None:
        self._unsaved.append(change)
        self._finder = Finder(self._records)

    def _known(self, entity_id: str) -> str:
        if entity_id not in self._records.entities:
            raise UnknownNameError(f"No entity has the id `{entity_id}`. Use the `id` of what `add_entity` returns.")
        return entity_id

    def _entities(self, ids: Sequence[str]) -> builtins.list[Entity]:
        return [_entity(self._records.entities[id_]) for id_ in ids]


def _entity(record: Record) -> Entity:
    texts = (record[field] for field in ("canonical_name", "project", "namespace", "text", "id"))
    name, project, namespace, text, id_ = texts
    created, updated = fields.time_of(record, "created_at"), fields.time_of(record, "updated_at")
    return Entity(
        EntityType(record["type"]), name, project, namespace, text=text, id=id_, created_at=created, updated_at=updated
    )


def _relationship(link: Record) -> Relationship:
    kind, created = RelType(link["rel_type"]), fields.time_of(link, "created_at")
    return Relationship(link["id"], link["from_id"], link["to_id"], kind, link["evidence"], created)
