"""Carry out the commands that write records. Each is one atomic edit of the file, under its lock."""

from __future__ import annotations

import re
import shlex
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from kengraph.model.arguments import one_of
from kengraph.model.errors import AmbiguousNameError, NameLookupError, UsageError, Warn, listing
from kengraph.model.graph import RELATIONSHIP_KINDS, is_records
from kengraph.model.hints import command, flag
from kengraph.model.record_results import Added, RecordChanges
from kengraph.model.records import GONE, Anchor
from kengraph.records import fields, finding, importing, merging, views
from kengraph.records.collection import Records
from kengraph.records.file import RecordFile
from kengraph.records.folder import FolderFiles
from kengraph.session.targets import Targets


class _End(NamedTuple):
    id: str
    anchor: Anchor | None = None
    former_ids: frozenset[str] = frozenset()


class Recorder:
    """With no `targets`, there is no project, and relationships can join only records."""

    def __init__(self, file: RecordFile | FolderFiles, path: str, targets: Targets | None, warn: Warn) -> None:
        self._file = file
        self._path = path  # the path that record nodes report
        self._targets = targets
        self._warn = warn

    def add(self, type: str, name: str, project: str, namespace: str, text: str, about: Iterable[str]) -> Added:
        entity = fields.new_entity(type, name, project, namespace, text)
        with self._file.editing() as records:
            before, first = records.copy(), records.duplicate_of(entity)
            own_id = first["id"] if first else None
            ends = [self._end(records, target, excluding=own_id) for target in about]
            if isinstance(self._file, FolderFiles):
                added = self._file.add_entity(records, entity, [end.anchor or Anchor(end.id, None) for end in ends])
            else:
                added = records.add_entity(entity)
            for end in ends:
                self._add_link(records, _End(added["id"]), "relates_to", end, {})
        if added["type"] != type:
            self._warn(f"`{added['canonical_name']}` is already recorded with the type {added['type']}, and keeps it.")
        if text and added["text"] != text:
            self._warn(f"`{added['canonical_name']}` exists and keeps its text. To change it, use {command('edit')}.")
        links = views.changes(before, records, self._path).links_added if ends else ()
        return Added(views.as_node(records, added["id"], self._path), added["id"] not in before.entities, links)

    def edit(self, name: str, text: str) -> RecordChanges:
        def edit(records: Records) -> None:
            entity_id = finding.entity_named(records, name, self._path)
            if entity_id is None:
                raise finding.unknown(records, name, self._path)
            if (entity := records.entities[entity_id])["text"] != text:
                records.entities[entity_id] = fields.checked_entity(entity | {"text": text, "updated_at": fields.now()})

        return self._edited(edit)

    def link(self, source: str, kind: str, target: str, evidence: str) -> RecordChanges:
        fields.new_relationship("-", kind, "-", evidence)  # refuses bad values before any work is done

        def edit(records: Records) -> None:
            ends = self._end(records, source), self._end(records, target)
            cited = self._targets.cited(evidence.strip()) if self._targets else {"evidence": evidence.strip()}
            self._add_link(records, ends[0], kind, ends[1], cited)

        return self._edited(edit)

    def unlink(self, source: str, kind: str, target: str) -> RecordChanges:
        one_of(RELATIONSHIP_KINDS, "relationship type", kind)

        def edit(records: Records) -> None:
            sources, targets = self._recorded_ids(records, source), self._recorded_ids(records, target)
            near = records.touching(sources)
            found = [r for r in near if r["from_id"] in sources and r["rel_type"] == kind and r["to_id"] in targets]
            for end, name in (("from_id", source), ("to_id", target)):
                stored = {fields.anchor_of(link, end) for link in found if link[end] not in records.entities}
                others = stored - self._narrow_anchors(records, name, stored)
                found = [link for link in found if fields.anchor_of(link, end) not in others]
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

    def confirm(self, name: str, no_relink: bool) -> RecordChanges:
        def edit(records: Records) -> None:
            targets, new = self._project(), {}
            links, stored = self._selected(records, name)
            for anchor, found in targets.follow(stored).items():
                if found.unchecked:
                    self._warn(f"{anchor.id} {found.unchecked}. It is left as it was.")
                elif found.others:
                    continue  # it is fresh, and a new anchor could name only one of its nodes
                elif found.candidates and not no_relink:
                    raise UsageError(
                        f"{anchor.id} {found.reason}. Nothing was confirmed. To move its records, run "
                        f"{command('relink', shlex.join([anchor.id, found.candidates[0]]))}. "
                        f"If it is none of those, confirm with {flag('no-relink')}."
                    )
                else:
                    new[anchor] = targets.anchor_on(found.target.id) if found.target else Anchor(anchor.id, GONE)
            self._replace_anchors(records, links, new)

        return self._edited(edit)

    def relink(self, old: str, new: str, record: str | None) -> RecordChanges:
        def edit(records: Records) -> None:
            targets, ids = self._project(), self._recorded_ids(records, old)
            links = self._selected(records, record)[0] if record else list(records.relationships.values())
            followed = targets.follow({anchor for anchor in _anchors_in(records, links) if anchor.id in ids})
            if not followed:
                whose = f"`{record}` has no anchor" if record else "No record has an anchor"
                raise UsageError(f"{whose} on `{old}`. Give the old id, which comes first in the stale message.")
            node = targets.node(new)
            if is_records(node.path):
                raise UsageError(f"`{new}` is a record. Name the code or the note that `{old}` has become.")
            # Several same-named nodes can have been recorded under one id. Anchors that still find their node stay on
            # it.
            in_doubt = {anchor for anchor, found in followed.items() if found.candidates or not found.target}
            moving = in_doubt or self._narrow_anchors(records, old, set(followed))
            self._replace_anchors(records, links, dict.fromkeys(moving, targets.anchor_on(node.id)))

        return self._edited(edit)

    def import_(self, path: Path) -> RecordChanges:
        incoming = importing.read(path, self._warn)
        return self._edited(lambda records: importing.import_records(records, incoming, self._warn))

    def merge(self) -> RecordChanges:
        sides = self._file.merge() if isinstance(self._file, FolderFiles) else merging.merge(self._file, self._warn)
        return views.changes(*sides, self._path)

    def _edited(self, edit: Callable[[Records], None]) -> RecordChanges:
        with self._file.editing() as records:
            before = records.copy()
            edit(records)
        return views.changes(before, records, self._path)

    def _end(self, records: Records, name: str, excluding: str | None = None) -> _End:
        """Resolve a relationship's end.

        A record with exactly that name wins over an extracted node, unless excluded.
        """
        entity_id = finding.entity_named(records, name, self._path)
        if entity_id and (entity_id != excluding or not self._targets):
            return _End(entity_id)
        if self._targets is None:
            raise finding.unknown(records, name, self._path)
        node = self._targets.node(name)
        if not is_records(node.path):
            return _End(node.id, self._targets.anchor_on(node.id), frozenset(self._targets.recorded_ids(node)))
        if entity_id := finding.entity_named(records, node.id, self._path):
            return _End(entity_id)
        raise finding.unknown(records, name, self._path)

    def _add_link(self, records: Records, source: _End, kind: str, target: _End, cited: fields.Record) -> None:
        sources, targets = (end.former_ids | {end.id} for end in (source, target))
        new = fields.new_relationship(
            source.id, kind, target.id, **cited, **fields.anchor_fields(source.anchor, target.anchor)
        )
        near = records.touching(set(sources))
        alike = [r for r in near if r["from_id"] in sources and r["rel_type"] == kind and r["to_id"] in targets]
        same = [link for link in alike if self._present_ends(records, link) == (source.id, target.id)]
        if any(new["evidence"] in ("", link["evidence"]) for link in same):
            return  # it is recorded already, perhaps under the id that an end had before it moved
        if len(same) < len(alike):  # one of its ids now belongs to another node
            records.put_relationship(new)
        else:
            records.add_relationship(new)

    def _present_ends(self, records: Records, link: fields.Record) -> tuple[str | None, ...]:
        """Return the current ids of a link's ends, with None for an end that cannot be found."""
        ends = fields.anchors_of(link, records.entities)[:2]
        found = self._targets.follow(list(filter(None, ends))) if self._targets else {}
        now = {anchor: followed.target.id if followed.target else None for anchor, followed in found.items()}
        return tuple(now[end] if end in now else link[id_] for end, id_ in zip(ends, ("from_id", "to_id"), strict=True))

    def _project(self) -> Targets:
        if self._targets is None:
            raise UsageError("A store has no code to compare its records with. Run the command in the project.")
        return self._targets

    def _selected(self, records: Records, name: str) -> tuple[list[fields.Record], list[Anchor]]:
        """Return the relationships and anchors that a name selects: a record's, a relationship's, or a node's."""
        if name in records.relationships:
            links = [records.relationships[name]]
        elif (ids := self._recorded_ids(records, name)).isdisjoint(records.entities):
            links = list(records.relationships.values())
            named = [anchor for anchor in _anchors_in(records, links) if anchor.id in ids]
            meant = self._narrow_anchors(records, name, set(named))
            return links, [anchor for anchor in named if anchor in meant]
        else:  # a link from another record is confirmed through that record
            touching = records.touching(ids)
            links = [link for link in touching if link["from_id"] in ids or link["from_id"] not in records.entities]
        return links, _anchors_in(records, links)

    def _narrow_anchors(self, records: Records, name: str, stored: set[Anchor]) -> set[Anchor]:
        """Keep the anchors that lead to the node that has the name now. If none does, keep them all."""
        if self._targets and len(stored) > 1:
            with suppress(NameLookupError):
                node, followed = self._end(records, name), self._targets.follow(stored)
                on_it = {anchor for anchor, found in followed.items() if found.target and found.target.id == node.id}
                return on_it or stored
        return stored

    def _replace_anchors(self, records: Records, links: list[fields.Record], new: dict[Anchor, Anchor]) -> None:
        touched = [link for link in links if not new.keys().isdisjoint(fields.anchors_of(link, records.entities))]
        records.replace_relationships([self._project().with_anchors(link, records.entities, new) for link in touched])

    def _recorded_ids(self, records: Records, name: str) -> set[str]:
        """Return the ids that a name has in graph.json. Unlike the end of a new relationship, the node may be gone."""
        if entity_id := finding.entity_named(records, name, self._path):
            return {entity_id}
        name = self._targets.relative(name) if self._targets else name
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


def _anchors_in(records: Records, links: list[fields.Record]) -> list[Anchor]:
    return [anchor for link in links for anchor in fields.anchors_of(link, records.entities) if anchor]


def _ids_in(link: fields.Record) -> list[str]:
    cited = fields.evidence_anchor_of(link)
    return [link["from_id"], link["to_id"], *(cited[:1] if cited else ())]
