"""Read the index's copy of the records, and find the nodes that their anchors may lead to."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from kengraph.model import paths
from kengraph.model.graph import IN_NOTE, node_id
from kengraph.model.rows import Address
from kengraph.store import scoped_ids
from kengraph.store.database import LISTED, Database, listed
from kengraph.store.schema import EDGE_CODES, EDGE_KINDS, NO_FILE, RECORDS_FILES

_LINKS = """
    SELECT r.id, (SELECT path FROM files WHERE key = r.file), line, col, kind,
        owner, source, target, cited, evidence, evidence_offset,
        f.id, t.id, e.id, f.reason, t.reason, e.reason, f.candidates, t.candidates, e.candidates,
        f.unchecked, t.unchecked, e.unchecked
    FROM relationships r LEFT JOIN anchors f ON f.key = from_anchor LEFT JOIN anchors t ON t.key = to_anchor
        LEFT JOIN anchors e ON e.key = evidence_anchor"""
_IS_STALE = "coalesce(f.reason, t.reason, e.reason) NOT NULL"
_IS_UNCHECKED = "coalesce(f.unchecked, t.unchecked, e.unchecked) NOT NULL"
_IS_KEPT_BY_EDGES = f"(file = {NO_FILE} OR kind = 'attachment')"
# A node that only recorded edges touch is not a target, since a rebuild would not create it.
_TARGETS = f"""
    SELECT key, (SELECT path FROM files WHERE key = n.file), local_id, kind, name, coalesce(line, 0), fingerprint,
        coalesce(fingerprint_1, fingerprint), size, NOT {_IS_KEPT_BY_EDGES}
    FROM nodes n WHERE file NOT IN {RECORDS_FILES} AND (
        NOT {_IS_KEPT_BY_EDGES}
        OR EXISTS (SELECT 1 FROM edges e WHERE target = n.key AND e.file NOT IN {RECORDS_FILES})
        OR EXISTS (SELECT 1 FROM edges e WHERE source = n.key AND e.file NOT IN {RECORDS_FILES}))"""


class StoredLink(NamedTuple):
    id: str
    path: str
    line: int
    column: int
    kind: str
    owner: int | None  # the record that becomes stale when this link does
    source: int | None  # None if it is gone
    target: int | None
    cited: int | None  # the node around the evidence
    evidence: str
    evidence_offset: int
    anchor_ids: tuple[str | None, ...]  # of the source, the target and the evidence, as recorded
    reasons: tuple[str | None, ...]  # why each is stale
    candidates: tuple[str | None, ...]  # for each, a JSON list of ids
    unchecked: tuple[str | None, ...]  # why each is neither fresh nor stale


class Target(NamedTuple):
    """An extracted node that an anchor can point to."""

    key: int
    path: str | None
    local_id: str
    kind: str
    name: str
    line: int
    fingerprint: int | None
    fingerprint_1: int | None  # by version 1 of the fingerprint scheme
    size: int | None  # of the code that went into the fingerprint
    is_defined: bool  # whether a file defines it; if not, it exists only while edges touch it

    @property
    def id(self) -> str:
        return node_id(self.path, self.local_id)


class RecordReader:
    def __init__(self, database: Database) -> None:
        self._db = database

    def problem(self) -> str | None:
        """Return the reason why a graph.json could not be read, if any."""
        sql = f"SELECT warning FROM files WHERE key IN {RECORDS_FILES} AND warning NOT NULL ORDER BY +path"
        return " ".join(warning for (warning,) in self._db.execute(sql)) or None

    def paths(self) -> list[str]:
        return sorted(path for (path,) in self._db.execute(f"SELECT path FROM files WHERE key IN {RECORDS_FILES}"))

    def links_touching(self, keys: Iterable[int]) -> list[StoredLink]:
        """List the links whose source, target or evidence is one of the nodes."""
        asked = listed(keys)
        links = self._links(f"source IN {LISTED} OR target IN {LISTED} OR cited IN {LISTED}", asked)
        sql = f"SELECT a.key, o.value FROM anchors a, json_each(others) o WHERE others NOT NULL AND o.value IN {LISTED}"
        for anchor, key in list(self._db.execute(sql, (asked,))):
            links += [link._replace(source=key) for link in self._links("from_anchor = ?", anchor)]
            links += [link._replace(target=key) for link in self._links("to_anchor = ?", anchor)]
        return links

    def stale_links(self) -> list[StoredLink]:
        return self._links(_IS_STALE)

    def stale_or_unchecked_links(self, owners: Iterable[int]) -> list[StoredLink]:
        """List the stale and the unchecked links of some records."""
        is_owned = f"(source IN {LISTED} OR target IN {LISTED}) AND owner IN {LISTED}"
        return self._links(f"{is_owned} AND ({_IS_STALE} OR {_IS_UNCHECKED})", listed(owners))

    def _links(self, where: str, *values: object) -> list[StoredLink]:
        rows = self._db.execute(f"{_LINKS} WHERE {where} ORDER BY 2, line, col", values)
        return [
            StoredLink._make((*row[:4], EDGE_KINDS[row[4]], *row[5:11], row[11:14], row[14:17], row[17:20], row[20:]))
            for row in rows
        ]

    def anchored_ids(self, node: int | None) -> set[str]:
        """Return the recorded ids that now lead to a node. With None, return those that lead nowhere."""
        sql = "SELECT id FROM anchors WHERE node IS ?1 OR ?1 IN (SELECT value FROM json_each(others))"
        return {id_ for (id_,) in self._db.execute(sql, (node,))}

    def counts(self) -> tuple[dict[str, int], dict[str, int]]:
        """Count the entities and the relationships, each by type."""
        entities = self._db.execute(f"SELECT kind, count(*) FROM nodes WHERE file IN {RECORDS_FILES} GROUP BY kind")
        by_type = dict(sorted(entities))
        links = self._db.execute("SELECT kind, count(*) FROM relationships GROUP BY kind")
        return by_type, dict(sorted((EDGE_KINDS[code], count) for code, count in links))

    def target_with_id(self, id_: str, used_in: str | None = None) -> Target | None:
        """If several services or ecosystems now have the id, it means the one that the file `used_in` has."""
        in_file = f"file = iif(?1 IS NULL, {NO_FILE}, (SELECT key FROM files WHERE path = ?1))"
        for address in addresses(id_):
            for row in list(self._db.execute(f"{_TARGETS} AND {in_file} AND local_id = ?2", address)):
                return Target(*row)
        keys = scoped_ids.keys_named(self._db, id_)
        is_used = "SELECT 1 FROM edges JOIN files ON key = file WHERE path = ? AND ? IN (source, target) LIMIT 1"
        chosen = min(keys, key=lambda key: not self._db.value(is_used, (used_in, key)), default=None)
        return None if chosen is None else self._targets("key = ?", chosen)[0]

    def fileless_target_in(self, repository: str, id_: str, used_in: str) -> Target | None:
        """Find a node with no file by the id that it has in one repository of a folder, if that repository names it."""
        plain, sign, scope = id_.rpartition("@")
        forms = [f"{plain}@{paths.within(repository, scope)}", id_] if sign else [id_]
        keys = [key for form in forms for key in scoped_ids.keys_named(self._db, form)]
        found = [target for key in keys for target in self._targets("key = ?", key)]
        sql = f"""SELECT max(path = ?3) FROM edges JOIN files ON key = file WHERE (source = ?1 OR target = ?1)
                  AND instr(path, ?2) = 1 AND file NOT IN {RECORDS_FILES}"""
        uses = {
            target: self._db.value(sql, (target.key, repository + "/", used_in))
            for target in found or self._targets(f"file = {NO_FILE} AND local_id = ?", id_)
        }
        return max((target for target in uses if uses[target] is not None), key=uses.__getitem__, default=None)

    def fileless_named(self, id_: str, repository: str) -> list[Target]:
        """Find all nodes with no file that an id means. With a repository of a folder, only those that it names."""
        sql = f"""SELECT 1 FROM edges JOIN files ON key = file WHERE (source = ?1 OR target = ?1)
                  AND instr(path, ?2) = 1 AND file NOT IN {RECORDS_FILES} LIMIT 1"""
        keys = scoped_ids.keys_named(self._db, id_)
        return self.targets_with_keys(k for k in keys if not repository or self._db.value(sql, (k, repository + "/")))

    def targets_with_keys(self, keys: Iterable[int]) -> list[Target]:
        return self._targets(f"key IN {LISTED}", listed(keys))

    def targets_with_fingerprints(self, fingerprints: Iterable[int]) -> list[Target]:
        """Scan all nodes for the fingerprints. Few projects need this, and an SQL index would slow down all."""
        return self._targets(f"(fingerprint IN {LISTED} OR fingerprint_1 IN {LISTED})", listed(fingerprints))

    def targets_like(self, path: str, local_id: str) -> list[Target]:
        """Find the same local id in other files or, for a file's own node, the same file name in other folders."""
        matches = "path != ?1 AND (?2 != '' OR substr('/' || path, -length(?3)) = ?3)"
        where = f"file IN (SELECT key FROM files WHERE {matches}) AND local_id = ?2"
        return self._targets(where, path, local_id, "/" + path.rpartition("/")[2])

    def targets_in(self, path: str) -> list[Target]:
        """List a file's nodes that have a fingerprint, in source order."""
        where = "file = (SELECT key FROM files WHERE path = ?) AND fingerprint NOT NULL ORDER BY line, col, local_id"
        return list(map(Target._make, self._db.execute(f"{_TARGETS} AND {where}", (path,))))

    def containers_in(self, path: str) -> dict[int, int]:
        """Map each node's key to its container's. Both must be in the file, so that no other file affects this."""
        sql = f"""SELECT target, source FROM files f JOIN edges e ON e.file = f.key JOIN nodes n ON n.key = source
                  WHERE path = ? AND +e.kind = {EDGE_CODES["contains"]} AND +n.file = f.key"""
        return dict(self._db.execute(sql, (path,)))

    def first_file_using(self, key: int) -> str:
        """Find a file that names a node with no file. One that gives it an edge, and so declares it, comes first."""
        sql = f"""SELECT path FROM edges JOIN files ON key = file
                  WHERE (source = ?1 OR target = ?1) AND file NOT IN {RECORDS_FILES}
                  ORDER BY source != ?1, path LIMIT 1"""
        return self._db.value(sql, (key,)) or ""

    def externals_named(self, name: str) -> list[Target]:
        """With or without type parameters."""
        is_named = "(name = ?1 OR name > ?1 || '<' AND name < ?1 || '=')"
        return self._targets(f"file = {NO_FILE} AND kind IN ('function', 'class') AND {is_named}", name)

    def imports_named(self, name: str, in_files: Iterable[str]) -> list[int]:
        sql = f"""SELECT key FROM nodes WHERE file IN (SELECT key FROM files WHERE path IN {LISTED}) AND kind = 'import'
                  AND ?2 IN (attrs ->> 'source', +name, (attrs ->> 'source') || '.' || name)"""
        return [key for (key,) in self._db.execute(sql, (listed(in_files), name))]

    def is_listed(self, path: str) -> bool:
        return bool(self._db.value("SELECT 1 FROM files WHERE path = ?", (path,)))

    def _targets(self, where: str, *values: object) -> list[Target]:
        """List the matching targets sorted by id, since keys differ between an update and a rebuild."""
        return sorted(map(Target._make, self._db.execute(f"{_TARGETS} AND {where}", values)), key=lambda node: node.id)


def addresses(id_: str) -> Iterator[Address]:
    """Yield every way to split an id into a path and a local id, since a path can contain `::` and `#` too."""
    for separator, start in (("::", ""), ("#", IN_NOTE)):
        at = id_.find(separator)
        while at >= 0:
            yield id_[:at], start + id_[at + len(separator) :]
            at = id_.find(separator, at + 1)
    yield id_, ""
    yield None, id_
