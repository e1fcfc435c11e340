"""Keep the index's copy of the records, inside one update's transaction. graph.json owns all these rows."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from kengraph.model.records import Anchor, AnchorContext
from kengraph.model.rows import NodeRow
from kengraph.store.database import LISTED, Database, listed
from kengraph.store.files import FileState
from kengraph.store.schema import RECORDS_FILES

_UPSERT_NODE = """
    INSERT INTO nodes (file, local_id, kind, name, qualified_name, first_line, line, col, end_line, attrs, fingerprint)
    VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (file, local_id) DO UPDATE
    SET (kind, name, qualified_name, line, col, end_line, attrs, fingerprint) = (?3, ?4, ?5, ?7, ?8, ?9, ?10, ?11)"""
_STALENESS_PREFIXES = ("stale", "unchecked")  # of the attributes that `set_staleness` replaces
_ANCHORED_ENDS = {"source": "from_anchor", "target": "to_anchor", "cited": "evidence_anchor"}


class RelationshipRow(NamedTuple):
    id: str
    file: int
    line: int
    col: int
    kind: int
    evidence: str
    evidence_offset: int
    owner: int | None
    source: int | None
    target: int | None
    from_anchor: int | None
    to_anchor: int | None
    evidence_anchor: int | None


class AnchorState(NamedTuple):
    node: int | None
    seen: int | None
    seen_file: str | None
    is_settled: bool
    reason: str | None
    candidates: str
    unchecked: str | None
    others: str | None = None


_STATE = ", ".join(AnchorState._fields)


def file_states(database: Database) -> dict[str, FileState]:
    rows = database.execute(f"SELECT path, key, stamp, blob_id, vault FROM files WHERE key IN {RECORDS_FILES}")
    return {path: FileState(*state) for path, *state in rows}


class RecordWriter:
    def __init__(self, database: Database) -> None:
        self._db = database

    def put_nodes(self, nodes: Mapping[int, Sequence[NodeRow]]) -> dict[tuple[int, str], int]:
        """Replace the records' nodes, and return their keys by file and id. A node that keeps its id keeps its key."""
        old = self._keys()
        rows = [(file, *node[:10]) for file, own in nodes.items() for node in own]
        gone = old.keys() - {row[:2] for row in rows}
        self._db.execute_many(_UPSERT_NODE, rows)
        # Deleted last, so that no new node takes over the key of an old one.
        self._db.execute_many("DELETE FROM nodes WHERE key = ?", [(old[id_],) for id_ in gone])
        return self._keys()

    def _keys(self) -> dict[tuple[int, str], int]:
        rows = self._db.execute(f"SELECT file, local_id, key FROM nodes WHERE file IN {RECORDS_FILES}")
        return {(file, local_id): key for file, local_id, key in rows}

    def put_relationships(self, rows: Sequence[RelationshipRow], anchors: dict[Anchor, int]) -> None:
        """Replace the relationships. Those with an anchor get their edges later, once the anchors are followed."""
        self._db.execute(
            f"DELETE FROM edges WHERE file IN {RECORDS_FILES}; DELETE FROM relationships; DELETE FROM anchors"
        )
        self._db.execute_many(
            "INSERT INTO anchors (key, id, fingerprint, context) VALUES (?, ?, ?, ?)",
            [
                (key, anchor.id, anchor.fingerprint, json.dumps(anchor.context.as_json()))
                for anchor, key in anchors.items()
            ],
        )
        columns, marks = ", ".join(RelationshipRow._fields), ", ".join("?" * len(RelationshipRow._fields))
        self._db.execute_many(f"INSERT INTO relationships ({columns}) VALUES ({marks})", rows)
        self._add_edges("true")

    def anchors_to_check(self) -> list[tuple[int, Anchor, AnchorState | None]]:
        """List the anchors that are new or unsettled, or whose node has changed. A new anchor's state is None."""
        rows = self._db.execute(
            f"""SELECT key, id, fingerprint, context, is_settled, {_STATE} FROM anchors a
               WHERE is_settled IS NOT 1 OR NOT EXISTS (
                   SELECT 1 FROM nodes n JOIN files f ON f.key = n.file WHERE n.key = node AND kind != 'attachment'
                       AND coalesce(iif(a.fingerprint LIKE '1:%', fingerprint_1, NULL), n.fingerprint) IS seen
                       AND (seen_file IS NULL OR seen_file = blob_id))"""
        )
        return [
            (
                key,
                Anchor(id_, fingerprint, AnchorContext.from_json(json.loads(context))),
                None if is_settled is None else AnchorState(*state),
            )
            for key, id_, fingerprint, context, is_settled, *state in rows
        ]

    def blob_id(self, path: str | None) -> str | None:
        found: str | None = self._db.value("SELECT blob_id FROM files WHERE path = ?", (path,))
        return found

    def put_anchors(self, states: dict[int, AnchorState]) -> set[int]:
        """Store the anchors' states and move their edges. Returns the records whose staleness may have changed."""
        self._db.execute_many(
            f"UPDATE anchors SET ({_STATE}) = ({', '.join('?' * len(AnchorState._fields))}) WHERE key = ?",
            [(*state, key) for key, state in states.items()],
        )
        keys = (listed(states),)
        uses_one = " OR ".join(f"{anchor} IN {LISTED}" for anchor in _ANCHORED_ENDS.values())
        ends = ", ".join(
            f"{end} = iif({anchor} IS NULL, {end}, (SELECT node FROM anchors WHERE key = {anchor}))"
            for end, anchor in _ANCHORED_ENDS.items()
        )
        moved = list(
            self._db.execute(f"UPDATE relationships SET {ends} WHERE {uses_one} RETURNING file, line, col, owner", keys)
        )
        self._db.execute_many("DELETE FROM edges WHERE file = ? AND line = ? AND col = ?", [row[:3] for row in moved])
        self._add_edges(uses_one, keys)
        return {owner for *_, owner in moved if owner}

    def _add_edges(self, where: str, values: object = None) -> None:
        sources, targets = (
            f"json_each(json_insert(coalesce((SELECT others FROM anchors WHERE key = {anchor}), '[]'), '$[#]', {end}))"
            for end, anchor in (("source", "from_anchor"), ("target", "to_anchor"))
        )
        self._db.execute(
            f"""INSERT INTO edges (file, line, col, kind, source, target, inferred, label)
                SELECT file, line, col, kind, s.value, t.value, 0, nullif(evidence, '')
                FROM relationships, {sources} s, {targets} t
                WHERE source NOT NULL AND target NOT NULL AND ({where})""",
            values,
        )

    def set_staleness(self, records: Iterable[int], marks: dict[int, dict[str, Any]]) -> None:
        """Replace the attributes that say whether the records are stale or unchecked."""
        changed = []
        for key, text in self._db.execute(f"SELECT key, attrs FROM nodes WHERE key IN {LISTED}", (listed(records),)):
            if key in marks or '"stale"' in text or '"unchecked_reason"' in text:
                attrs = {
                    name: value for name, value in json.loads(text).items() if not name.startswith(_STALENESS_PREFIXES)
                }
                changed.append((json.dumps(attrs | marks.get(key, {})), key))
        self._db.execute_many("UPDATE nodes SET attrs = ? WHERE key = ?", changed)
