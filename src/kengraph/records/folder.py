"""The records of a folder of repositories: its own graph.json and each member's, edited as one collection.

Invariant: a member's file holds only what is about that member alone, and is written only if an edit changes it. Its
other records are written back as they were read.
"""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

from kengraph.model.errors import RecordsError, Warn
from kengraph.model.graph import RECORD_PREFIX, RECORDS_PATH, member_with_records
from kengraph.model.records import Anchor
from kengraph.records import fields, merging
from kengraph.records.collection import Records
from kengraph.records.fields import Record
from kengraph.records.file import RecordFile
from kengraph.records.members import MemberIds, in_folder, is_fileless, link_in_own_file
from kengraph.sources.members import member_of

_FOLDER = ""  # in place of a member: the folder itself


class FolderFiles:
    def __init__(self, root: Path, members: Sequence[str], warn: Warn) -> None:
        self._files = {member: RecordFile.of_project(root, member) for member in (_FOLDER, *members)}
        self._warn = warn

    @contextmanager
    def editing(self) -> Iterator[Records]:
        """Yield all the records, and write what the block changes. Afterwards they have the ids and places as stored.

        A member's file is locked only to write it, so that no other member gets a `.kg/` or needs to be writable.
        """
        with self._files[_FOLDER].locked():
            stored = {member: file.load() for member, file in self._files.items()}
            records = self._joined(stored)
            before = records.copy()
            yield records
            if not records.has_same_content(before):
                stored |= self._write(stored, self._split(stored, before, records))
                records.become(self._joined(stored))

    def merge(self) -> tuple[Records, Records]:
        """Resolve each file's conflict, and return all our sides and all the merged records."""
        ours, now = dict[str, Records](), dict[str, Records]()
        for member, file in reversed(self._files.items()):  # the folder's own is last, as it names the others' records
            if os.path.lexists(file.path):
                ours[member], now[member] = merging.merge(file, self._warn, self._joined(now).entities)
        return self._joined(ours), self._joined(now)

    def add_entity(self, records: Records, entity: Record, about: Iterable[Anchor]) -> Record:
        """Add an entity to the member that it is about. A namesake in an unrelated member is no duplicate."""
        homes, key = self._homes(records, about), fields.entity_key(entity)
        namesakes = {
            self._home(records, id_): id_ for id_, old in records.entities.items() if fields.entity_key(old) == key
        }
        own = Records()
        eligible = [*sorted(homes), _FOLDER] if homes else [_FOLDER, *namesakes]
        if first := next((namesakes[home] for home in eligible if home in namesakes), None):
            own.entities[first] = records.entities[first]
            added = own.add_entity(entity)
        else:
            home = self._only_home(homes)
            id_ = MemberIds(home, own).entity_id(entity["id"]) if home else entity["id"]
            added = entity | {"id": records.unused_entity_id(id_)}
            records.entity_paths[added["id"]] = self._files[home].shown
        records.entities[added["id"]] = added
        return added

    def _joined(self, stored: dict[str, Records]) -> Records:
        joined = Records()
        for member, own in stored.items():
            part = in_folder(own, member)
            joined.entities |= part.entities
            joined.relationships |= part.relationships
            joined.entity_places |= part.entity_places
            joined.relationship_places |= part.relationship_places
            joined.unknown_fields |= part.unknown_fields
            joined.entity_paths |= dict.fromkeys(part.entities, self._files[member].shown)
        return joined

    def _split(self, stored: dict[str, Records], before: Records, after: Records) -> dict[str, Records]:
        """Return what each file should hold after an edit."""
        edited = {member: records.copy() for member, records in stored.items()}
        edited[_FOLDER].unknown_fields = after.unknown_fields
        ids = {member: MemberIds(member, records) for member, records in stored.items() if member}
        for id_ in _changed(before.entities, after.entities):
            home = self._home(after if id_ in after.entities else before, id_)
            own_id = ids[home].id_in_file(id_) if home else id_
            edited[home].entities.pop(own_id, None)
            if id_ in after.entities:
                edited[home].entities[own_id] = after.entities[id_] | {"id": own_id}
        old_homes = {id_: member for member, own in stored.items() for id_ in in_folder(own, member).relationships}
        changed = _changed(before.relationships, after.relationships)
        for id_ in filter(old_homes.__contains__, changed):
            home = old_homes[id_]
            del edited[home].relationships[ids[home].link_id_in_file(id_) if home else id_]
        for link in filter(None, map(after.relationships.get, changed)):
            home = self._home_of_link(after, link, old_homes.get(link["id"]))
            own = ids[home].link_in_file(link) if home else link_in_own_file(link)
            is_new_there = home != old_homes.get(link["id"])
            edited[home].put_relationship(own | {"id": fields.relationship_id(own)} if is_new_there else own)
        return edited

    def _write(self, stored: dict[str, Records], edited: dict[str, Records]) -> dict[str, Records]:
        """Apply the edits to the files as they are by now, since a command inside a member may have written too."""
        changed = [member for member in stored if not edited[member].has_same_content(stored[member])]
        with ExitStack() as locks:
            for member in filter(None, changed):
                locks.enter_context(self._files[member].locked())
            current = {member: self._files[member].load() for member in changed}
            final = {
                member: _rebased(current[member], stored[member], edited[member], self._files[member].shown)
                for member in changed
            }
            if len(changed) > 1:  # a link may be moving, so each file gains before any loses
                for member in changed:
                    gained = final[member].copy()
                    gained.entities = current[member].entities | gained.entities
                    gained.relationships = current[member].relationships | gained.relationships
                    self._files[member].write(gained)
            for member in changed:
                self._files[member].write(final[member])
        return final

    def _home_of_link(self, records: Records, link: Record, old_home: str | None) -> str:
        cited = fields.evidence_anchor_of(link)
        ends = [fields.anchor_of(link, "from_id"), fields.anchor_of(link, "to_id"), *([cited] if cited else ())]
        with_files = [end for end in ends if not is_fileless(end.id)]
        if old_home == _FOLDER or (old_home and self._homes(records, with_files) <= {old_home}):
            return old_home
        homes = self._homes(records, ends)
        if len(homes - {_FOLDER}) > 1:
            self._warn(
                f"a relationship joins {' and '.join(sorted(homes - {_FOLDER}))}, so it is kept in the folder's own "
                f"{RECORDS_PATH}, which is in no repository."
            )
        return self._only_home(homes)

    def _homes(self, records: Records, ends: Iterable[Anchor]) -> set[str]:
        """Return the members that hold the ends. A node with no file belongs where it is declared or used."""
        places = (
            end.context.used_in if end.id not in records.entities and is_fileless(end.id) else end.id for end in ends
        )
        return {self._home(records, place) for place in places if place}

    def _home(self, records: Records, id_: str) -> str:
        if id_ in records.entities:
            return member_with_records(records.entity_paths.get(id_, RECORDS_PATH))
        return member_of(id_.removeprefix(RECORD_PREFIX), self._files)

    @staticmethod
    def _only_home(homes: set[str]) -> str:
        return min(homes) if len(homes) == 1 else _FOLDER


def _changed(before: dict[str, Record], after: dict[str, Record]) -> list[str]:
    return [id_ for id_ in before | after if before.get(id_) != after.get(id_)]


def _rebased(current: Records, before: Records, after: Records, shown: str) -> Records:
    result = current.copy()
    if after.unknown_fields != before.unknown_fields:
        result.unknown_fields = after.unknown_fields
    for now, old, new in (
        (result.entities, before.entities, after.entities),
        (result.relationships, before.relationships, after.relationships),
    ):
        for id_ in _changed(old, new):
            if now.get(id_) not in (old.get(id_), new.get(id_)):
                raise RecordsError(
                    f"Another process has just changed `{id_}` in {shown}, so nothing was written. Try again."
                )
            now.pop(id_, None)
            if id_ in new:
                now[id_] = new[id_]
    return result
