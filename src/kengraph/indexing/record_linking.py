"""Copy the records into the index, as nodes and edges. Their file, graph.json, is never written here.

It is read only when it has changed. After any other edit, only the anchors whose targets differ are followed again.
This is the last stage to add nodes, since an anchor may point to any node.
"""

from __future__ import annotations

import json
from collections import defaultdict

from kengraph.model.errors import RecordsError
from kengraph.model.fingerprints import fingerprint
from kengraph.model.graph import member_with_records
from kengraph.model.records import Anchor, normal
from kengraph.model.rows import NodeRow
from kengraph.query.anchors import Followed, follow
from kengraph.query.records import marks_of
from kengraph.records.collection import Records
from kengraph.records.fields import Record, anchor_of, evidence_anchor_of, node_id_of
from kengraph.records.members import in_folder
from kengraph.records.parsing import parse, text_of
from kengraph.records.views import attrs_of
from kengraph.sources.source import LARGEST_FILE, Source, UnreadableError, blob_id
from kengraph.store.database import Database
from kengraph.store.files import FileRow, Files, FileState
from kengraph.store.reader import GraphReader
from kengraph.store.record_writer import AnchorState, RecordWriter, RelationshipRow, file_states
from kengraph.store.schema import EDGE_CODES


def link_records(source: Source, database: Database, stamps: dict[str, str | None]) -> list[int]:
    """Link the records of the files in `stamps`, and return the keys of the files whose records may have changed.

    The SQL indexes must already exist.
    """
    files, known, writer = Files(database), file_states(database), RecordWriter(database)
    changed: list[int] = []
    is_current = known.keys() == stamps.keys() and all(
        _is_unchanged(source, files, path, known[path], stamp) for path, stamp in stamps.items()
    )
    if not is_current:  # all are read, since the folder's own records may name those of its members
        by_file = dict(_read(source, files, path, known.get(path), stamp) for path, stamp in stamps.items())
        gone = [known[path].key for path in known.keys() - stamps.keys()]
        by_file |= dict.fromkeys(gone, Records())
        _store_records(by_file, writer)
        for file in gone:
            files.remove(file)
        changed = list(by_file)
    _follow_anchors(GraphReader(database), writer)
    return changed


def _is_unchanged(source: Source, files: Files, path: str, known: FileState, stamp: str | None) -> bool:
    if stamp is not None and stamp == known.stamp:
        return True
    try:
        is_same = blob_id(source.read(path, LARGEST_FILE)) == known.blob_id
    except UnreadableError:
        return False
    if is_same:
        files.set_stamp(known.key, stamp)
    return is_same


def _read(source: Source, files: Files, path: str, known: FileState | None, stamp: str | None) -> tuple[int, Records]:
    """Return a file's key and its records. A corrupt file has none."""
    records, content_id, problem = Records(), None, None
    try:
        content = source.read(path, LARGEST_FILE)
        content_id = blob_id(content)
        records = in_folder(parse(text_of(content, path), path), member_with_records(path))
    except UnreadableError as reason:
        problem = f"{path} cannot be used: {reason}. Make it a readable text file."
    except RecordsError as error:
        problem = str(error)
    row = FileRow(path, stamp, content_id, None, None, None, problem)
    return files.replace(known.key, row) if known else files.add(row), records


def _store_records(by_file: dict[int, Records], writer: RecordWriter) -> None:
    nodes = {file: [_node_row(records, id_) for id_ in records.entities] for file, records in by_file.items()}
    node_keys = writer.put_nodes(nodes)
    keys = {id_: node_keys[file, node_id_of(id_)] for file, records in by_file.items() for id_ in records.entities}
    anchors: dict[Anchor, int] = {}

    def numbered(anchor: Anchor | None) -> int | None:
        return anchors.setdefault(anchor, len(anchors) + 1) if anchor else None

    def row(file: int, link: Record) -> RelationshipRow:
        source, target, cited = keys.get(link["from_id"]), keys.get(link["to_id"]), evidence_anchor_of(link)
        return RelationshipRow(
            link["id"],
            file,
            *by_file[file].relationship_places[link["id"]],
            EDGE_CODES[link["rel_type"]],
            link["evidence"],
            link["evidence_anchor"].get("offset", 0) if cited else 0,
            source or target,
            source,
            target,
            None if source else numbered(anchor_of(link, "from_id")),
            None if target else numbered(anchor_of(link, "to_id")),
            numbered(cited),
        )

    rows = [row(file, link) for file, records in by_file.items() for link in records.relationships.values()]
    writer.put_relationships(rows, anchors)


def _node_row(records: Records, id_: str) -> NodeRow:
    entity, (line, column) = records.entities[id_], records.entity_places[id_]
    kind, name = entity["type"], normal(entity["canonical_name"])
    content = fingerprint(f"{kind}\0{name}\0{entity['text']}".encode())
    return NodeRow(node_id_of(id_), kind, name, name, None, line, column, line, json.dumps(attrs_of(entity)), content)


def _follow_anchors(graph: GraphReader, writer: RecordWriter) -> None:
    to_check = writer.anchors_to_check()
    followed = follow(graph, [anchor for _, anchor, _ in to_check])
    states = ((key, _state(anchor, followed[anchor], writer), before) for key, anchor, before in to_check)
    changed = {key: state for key, state, before in states if state != before}
    if not changed:
        return
    owners = writer.put_anchors(changed)
    links = defaultdict(list)
    for link in graph.records.stale_or_unchecked_links(owners):
        links[link.owner or 0].append(link)
    writer.set_staleness(owners, {owner: marks_of(owned) for owner, owned in links.items()})


def _state(anchor: Anchor, found: Followed, writer: RecordWriter) -> AnchorState:
    target, outcome = found.target, (found.reason, json.dumps(found.candidates), found.unchecked)
    if target is None:
        return AnchorState(None, None, None, False, *outcome)
    seen = target.fingerprint_1 if (anchor.fingerprint or "").startswith("1:") else target.fingerprint
    seen_file = writer.blob_id(target.path) if found.depends_on == "file" else None
    others = json.dumps([other.key for other in found.others]) if found.others else None
    return AnchorState(target.key, seen, seen_file, found.depends_on != "project", *outcome, others)
