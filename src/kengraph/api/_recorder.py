"""Carry out the commands that write records. Each is one locked edit of the file: it happens whole or not at all."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from kengraph.api._session import Warn
from kengraph.api._targets import Targets
from kengraph.model.arguments import one_of
from kengraph.model.errors import AmbiguousNameError, NameLookupError, UsageError, listing
from kengraph.model.graph import RECORDS_PATH, RELATIONSHIP_KINDS
from kengraph.model.record_results import Added, RecordChanges
from kengraph.model.records import Anchor
from kengraph.records import fields, finding, importing, merging, views
from kengraph.records.collection import Records
from kengraph.records.file import RecordFile


class _End(NamedTuple):
    id: str
    anchor: Anchor | None = None
    former_ids: frozenset[str] = frozenset()


class Recorder:
    """With no `targets`, there is no project, and relationships can join only records."""

    def __init__(self, file: RecordFile, path: str, targets: Targets | None, warn: Warn) -> None:
        self._file = file
        self._path = path  # as nodes give it
        self._targets = targets
        self._warn = warn

    def add(self, type: str, name: str, project: str, namespace: str, text: str, about: Iterable[str]) -> Added:
        entity = fields.new_entity(type, name, project, namespace, text)
        with self._file.editing() as records:
            before, first = records.copy(), records.twin_of(entity)
            own_id = first["id"] if first else None
            ends = [self._end(records, target, but=own_id) for target in about]
            added = records.add_entity(entity)
            for end in ends:
                self._join(records, _End(added["id"]), "relates_to", end, {})
        if added["type"] != type:
            self._warn(f"`{added['canonical_name']}` is already recorded with the type {added['type']}, and keeps it.")
        if text and added["text"] != text:
            self._warn(f"`{added['canonical_name']}` keeps the text it has. To change that, edit {self._file.shown}.")
        links = views.changes(before, records, self._path).links_added if ends else ()
        return Added(views.as_node(records, added["id"], self._path), first is None, links)

    def link(self, source: str, kind: str, target: str, evidence: str) -> RecordChanges:
        fields.new_relationship("-", kind, "-", evidence)  # refuses bad values before any work is done

        def edit(records: Records) -> None:
            ends = self._end(records, source), self._end(records, target)
            cited = self._targets.cited(evidence.strip()) if self._targets else {"evidence": evidence.strip()}
            self._join(records, ends[0], kind, ends[1], cited)

        return self._edited(edit)

    def unlink(self, source: str, kind: str, target: str) -> RecordChanges:
        one_of(RELATIONSHIP_KINDS, "relationship type", kind)

        def edit(records: Records) -> None:
            sources, targets = self._recorded_ids(records, source), self._recorded_ids(records, target)
            near = records.touching(sources)
            found = [r for r in near if r["from_id"] in sources and r["rel_type"] == kind and r["to_id"] in targets]
            if not found:
                links = (views.as_link(records, link) for link in near)
                lines = [f"{link.source_name} {link.kind} {link.target_name}" for link in links]
                known = f"`{source}` has these:{listing(lines)}" if near else f"`{source}` has none."
                raise UsageError(f"No recorded relationship says `{source}` {kind} `{target}`. {known}")
            for link in found:
                records.remove_relationship(link["id"])

        return self._edited(edit)

    def remove(self, name: str) -> RecordChanges:
        def edit(records: Records) -> None:
            if entity_id := finding.entity_named(records, name, self._path):
                records.remove_entity(entity_id)
            elif name in records.relationships:
                records.remove_relationship(name)
            else:
                raise finding.unknown(records, name, self._path)

        return self._edited(edit)

    def confirm(self, name: str) -> RecordChanges:
        def edit(records: Records) -> None:
            only = None
            if name in records.relationships:
                links = [records.relationships[name]]
            elif (ids := self._recorded_ids(records, name)).isdisjoint(records.entities):
                only = ids
                links = [link for link in records.relationships.values() if not ids.isdisjoint(_ids_in(link))]
            else:  # what another record says about this one is that one's to confirm
                touching = records.touching(ids)
                links = [link for link in touching if link["from_id"] in ids or link["from_id"] not in records.entities]
            for link in links:
                if self._targets and (fresh := self._targets.confirmed(link, records.entities, only)) != link:
                    records.replace_relationship(fresh)

        return self._edited(edit)

    def import_(self, path: Path) -> RecordChanges:
        incoming = importing.read(path, self._warn)
        return self._edited(lambda records: importing.take_in(records, incoming, self._warn))

    def merge(self) -> RecordChanges:
        return views.changes(*merging.merge(self._file, self._warn), self._path)

    def _edited(self, edit: Callable[[Records], None]) -> RecordChanges:
        with self._file.editing() as records:
            before = records.copy()
            edit(records)
        return views.changes(before, records, self._path)

    def _end(self, records: Records, name: str, but: str | None = None) -> _End:
        """A record of exactly that name comes before any extracted node, unless it is the one being described."""
        entity_id = finding.entity_named(records, name, self._path)
        if entity_id and (entity_id != but or not self._targets):
            return _End(entity_id)
        if self._targets is None:
            raise finding.unknown(records, name, self._path)
        node = self._targets.node(name)
        if node.path != RECORDS_PATH:
            return _End(node.id, self._targets.anchor(node), frozenset(self._targets.recorded_ids(node)))
        if entity_id := finding.entity_named(records, node.id, self._path):
            return _End(entity_id)
        raise finding.unknown(records, name, self._path)

    def _join(self, records: Records, source: _End, kind: str, target: _End, cited: fields.Record) -> None:
        sources, targets = (end.former_ids | {end.id} for end in (source, target))
        for link in records.touching(set(sources)) if len(sources) + len(targets) > 2 else ():
            is_same = link["from_id"] in sources and link["rel_type"] == kind and link["to_id"] in targets
            if is_same and cited.get("evidence", "") in ("", link["evidence"]):
                return  # it is recorded already, under the id that an end had before it moved
        anchors = fields.anchor_fields(source.anchor, target.anchor)
        records.add_relationship(fields.new_relationship(source.id, kind, target.id, **cited, **anchors))

    def _recorded_ids(self, records: Records, name: str) -> set[str]:
        """What a name stands for in the file. Unlike the end of a new relationship, it may be gone."""
        if entity_id := finding.entity_named(records, name, self._path):
            return {entity_id}
        in_file = {id_ for link in records.relationships.values() for id_ in _ids_in(link)}
        gone = self._targets.gone_ids() if self._targets else in_file - records.entities.keys()
        if name in gone:
            return {name}
        ending = re.compile(rf"(?:.*[:./#])?{re.escape(name)}(?:\(.*\))?")
        named = sorted(filter(ending.fullmatch, gone))
        try:
            end = self._end(records, name)
            if not named or not in_file.isdisjoint(end.former_ids | {end.id}):
                return {end.id, *end.former_ids}
        except NameLookupError:
            if name in in_file:  # the id that a node had before it moved
                return {name}
            if not named:
                raise
        if len(named) > 1:
            raise AmbiguousNameError(f"`{name}` could mean any of {', '.join(named)}. Name one by its id.")
        return set(named)


def _ids_in(link: fields.Record) -> list[str]:
    cited = fields.evidence_anchor_of(link)
    return [link["from_id"], link["to_id"], *(cited[:1] if cited else ())]
