"""Delete what an update leaves in an index: what search has derived, and traces of files that it no longer has."""

from __future__ import annotations

from kengraph.model.dependencies import Group
from kengraph.store.database import Database


def discard_catalog(database: Database) -> None:
    database.execute("DELETE FROM catalog")


def discard_vectors(database: Database) -> None:
    database.execute("DELETE FROM vectors; UPDATE passages SET is_embedded = 0")


def discard_traces(database: Database) -> bool:
    """Delete each row that stems from a replaced file, and return whether there may have been any.

    Their bytes stay in free space until the index is compacted.
    """
    before = database.version()
    discard_catalog(database)
    database.execute("DELETE FROM vectors WHERE file NOT IN (SELECT file FROM passages WHERE is_embedded)")
    if database.value("SELECT 1 FROM words_idx LIMIT 1"):  # full text has been built, and only marks what it deletes
        database.execute("INSERT INTO words (words) VALUES ('optimize')")
    _discard_unused_groups(database)
    return database.version() != before


def _discard_unused_groups(database: Database) -> None:
    rows = database.execute("SELECT digest, hashes FROM dependency_groups ORDER BY rowid DESC")
    groups = [Group(*row) for row in rows]
    unused = {group.id for group in groups}
    for (hashes,) in database.execute("SELECT hashes FROM dependencies"):
        unused.difference_update(memoryview(hashes).cast("I"))
    for group in groups:  # each comes before those inside it
        if group.id not in unused:
            unused.difference_update(memoryview(group.members).cast("I"))
    digests = [(group.digest,) for group in groups if group.id in unused]
    database.execute_many("DELETE FROM dependency_groups WHERE digest = ?", digests)
