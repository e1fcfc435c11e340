"""The records of one file, in memory.

Invariant: a record is replaced, never changed in place, so a shallow copy keeps an earlier state.
"""

from __future__ import annotations

from typing import Any, TypeAlias

from kengraph.records.fields import Record, anchor_of, entity_key, now, relationship_id, relationship_key

Place: TypeAlias = tuple[int, int]  # a line and a column


class Records:
    def __init__(self) -> None:
        self.entities: dict[str, Record] = {}
        self.relationships: dict[str, Record] = {}
        self.unknown_fields: dict[str, Any] = {}  # of the file as a whole
        # The positions in the file, as it was last read or written.
        self.entity_places: dict[str, Place] = {}
        self.relationship_places: dict[str, Place] = {}
        self.entity_paths: dict[str, str] = {}  # the file of each, where several files are joined
        # Ids by key, since another program's ids cannot be computed from keys. Built lazily: reading needs neither.
        self._entity_ids: dict[tuple[str, ...], str] | None = None
        self._relationship_ids: dict[tuple[str, ...], str] | None = None

    def copy(self) -> Records:
        copy = Records()
        copy.entities, copy.relationships = dict(self.entities), dict(self.relationships)
        copy.unknown_fields = dict(self.unknown_fields)
        copy.entity_places, copy.relationship_places = self.entity_places, self.relationship_places
        copy.entity_paths = dict(self.entity_paths)
        return copy

    def become(self, other: Records) -> None:
        vars(self).update(vars(other))

    def unused_entity_id(self, wanted: str) -> str:
        return _unused_id(wanted, self.entities)

    def has_same_content(self, other: Records) -> bool:
        return all(
            getattr(self, part) == getattr(other, part) for part in ("entities", "relationships", "unknown_fields")
        )

    def duplicate_of(self, entity: Record) -> Record | None:
        """Find the entity that has the same name, project and namespace."""
        if self._entity_ids is None:
            self._entity_ids = {entity_key(known): id_ for id_, known in reversed(self.entities.items())}
        return self.entities.get(self._entity_ids.get(entity_key(entity), ""))

    def add_entity(self, entity: Record) -> Record:
        """Add an entity, or return its existing duplicate. A duplicate that has no text gets this one's."""
        first = self.duplicate_of(entity)
        if first is None:
            entity = entity | {"id": self.unused_entity_id(entity["id"])}
            assert self._entity_ids is not None
            self._entity_ids[entity_key(entity)] = entity["id"]
        elif entity["text"] and not first["text"]:
            entity = first | {"text": entity["text"], "updated_at": now()}
        else:
            return first
        self.entities[entity["id"]] = entity
        return entity

    def add_relationship(self, link: Record) -> Record:
        """Add a relationship, or return its existing duplicate. One with evidence replaces one without."""
        if duplicate := self._with_key(link):
            return duplicate
        if not link["evidence"]:
            if duplicate := self._with_key(link, ignore_evidence=True):
                return duplicate
        elif bare := self._with_key(link | {"evidence": ""}):
            del self.relationships[bare["id"]]
            link = link | bare | {"id": link["id"], "evidence": link["evidence"]}
        return self.put_relationship(link)

    def put_relationship(self, link: Record) -> Record:
        """Add a relationship even if one has the same ends: a repeated heading's id may now mean another section."""
        link = link | {"id": _unused_id(link["id"], self.relationships)}
        self.relationships[link["id"]] = link
        self._remember(link)
        return link

    def replace_relationships(self, links: list[Record]) -> None:
        """Replace relationships together, as one may take another's old ends. An id changes if its key has."""
        old = {link["id"]: self.relationships.pop(link["id"]) for link in links}
        self._relationship_ids = None
        moved = [link for link in links if relationship_key(old[link["id"]]) != relationship_key(link)]
        for link in links:
            if link not in moved:
                self.put_relationship(link)
        for link in moved:
            duplicate = self._with_key(link)
            if duplicate and not _may_mean_other_nodes(duplicate, link):
                self.relationships[duplicate["id"]] = duplicate | link | {"id": duplicate["id"]}
            else:
                self.put_relationship(link | {"id": relationship_id(link)})

    def remove_entity(self, entity_id: str) -> None:
        self.entities.pop(entity_id, None)
        self._entity_ids = None
        for link in self.touching({entity_id}):
            self.remove_relationship(link["id"])

    def remove_relationship(self, link_id: str) -> None:
        del self.relationships[link_id]
        self._relationship_ids = None

    def touching(self, ids: set[str]) -> list[Record]:
        return [link for link in self.relationships.values() if link["from_id"] in ids or link["to_id"] in ids]

    def _with_key(self, link: Record, ignore_evidence: bool = False) -> Record | None:
        if self._relationship_ids is None:
            self._relationship_ids = {}
            for known in self.relationships.values():
                self._remember(known)
        key = _key_without_evidence(link) if ignore_evidence else relationship_key(link)
        return self.relationships.get(self._relationship_ids.get(key, ""))

    def _remember(self, link: Record) -> None:
        if self._relationship_ids is not None:
            self._relationship_ids[relationship_key(link)] = link["id"]
            self._relationship_ids[_key_without_evidence(link)] = link["id"]


def _key_without_evidence(link: Record) -> tuple[str, ...]:
    return link["from_id"], link["rel_type"], link["to_id"], link.get("original_type") or ""


def _may_mean_other_nodes(one: Record, other: Record) -> bool:
    """Whether links with equal end ids may mean different nodes. Only the id of a repeated name can."""
    pairs = [(anchor_of(one, end), anchor_of(other, end)) for end in ("from_id", "to_id")]
    return any(ours != theirs and (ours.context.repeats or theirs.context.repeats) for ours, theirs in pairs)


def _unused_id(wanted: str, taken: dict[str, Record]) -> str:
    """Return a free id. `wanted` can be taken, since a record renamed by hand keeps the id of its old name."""
    found, repeat = wanted, 1
    while found in taken:
        repeat += 1
        found = f"{wanted}~{repeat}"
    return found
