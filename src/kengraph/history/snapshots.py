"""Take, find and delete a project's snapshots.

Invariant: a snapshot holds the content only of the files that the index has read, the settings and the rules.
"""

from __future__ import annotations

import json
import os
import re
import time
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from kengraph.history import cache, position
from kengraph.history.archive import Archive, Row
from kengraph.history.comparing import dirty_members, is_dirty
from kengraph.history.location import snapshot_folder
from kengraph.model.durations import NEVER, seconds_in
from kengraph.model.errors import KenGraphError, RevisionError, StorageError, UsageError
from kengraph.model.snapshots import VcsSnapshot
from kengraph.sources import trees
from kengraph.sources.head import Heads
from kengraph.sources.source import LARGEST_FILE, UnreadableError, blob_id, settings_in
from kengraph.sources.worktree import WorkTree
from kengraph.store.database import Database
from kengraph.store.files import Files
from kengraph.store.reader import GraphReader

ID_PATTERN = re.compile(r"snap-[0-9a-f]{8}")
_COMMIT = re.compile(r"[0-9a-f]+")
_MAX_LABEL_LENGTH = 200
_PRUNING_DELAY_SECONDS = 86_400  # pruning reads every tree, so automatic pruning runs once a day at most


class FileChangedError(StorageError):
    """A file has changed since it was indexed."""


class Indexed(NamedTuple):
    """The project's files, as the index has them at one moment."""

    entries: list[trees.Entry]
    own_files: dict[str, bytes]


def indexed(root: Path, database: Database) -> Indexed:
    """List the indexed files. Call it inside a transaction."""
    graph, own_files = GraphReader(database), WorkTree(root).own_files()
    reasons = dict(graph.summary.skipped())
    entries = [(path, trees.OWN_FILE, blob_id(content)) for path, content in own_files.items()]
    entries += [(folder, trees.LEFT_OUT, "") for folder in graph.summary.left_out()]
    for path, state in Files(database).states().items():
        if state.blob_id:
            entries.append((path, trees.FILE, state.blob_id))
        else:
            entries.append((path, trees.SKIPPED, reasons[path]) if path in reasons else (path, trees.NAME, ""))
    return Indexed(entries, own_files)


def check_request(label: str | None, ttl: str | None, if_changed: bool) -> None:
    if if_changed and (label is not None or ttl is not None):
        raise UsageError("--if-changed may return an older snapshot, so it cannot have a label or ttl. Leave one out.")
    if label is not None and not (
        0 < len(label) <= _MAX_LABEL_LENGTH and label.isprintable() and label == label.strip() and label[0] != "-"
    ):
        raise UsageError(
            f"{label!r} cannot be a label. Use 1 to {_MAX_LABEL_LENGTH} printable characters, "
            "with no `-` at the start and no space at either end."
        )
    if label is not None and ID_PATTERN.fullmatch(label):
        raise UsageError(f"`{label}` looks like a snapshot's id. Choose another label.")
    try:
        seconds_in(NEVER if ttl is None else ttl)
    except ValueError as wanted:
        raise UsageError(f"`ttl` cannot be {ttl!r}. Make it {wanted}.") from None


def kept(archive: Archive) -> list[Row]:
    """List the live snapshots, newest first. An expired one counts as deleted, even before it is pruned."""
    now = time.time()
    return [row for row in archive.rows() if not row.has_expired(now)]


def named(rows: Sequence[Row], name: str) -> Row | None:
    return next((row for row in rows if name in (row.id, row.label)), None)


def members_of(row: Row, archive: Archive) -> dict[str, VcsSnapshot]:
    """Return the state of each repository, if the snapshot is of a folder of repositories."""
    if row.branch or row.git_commit:
        return {}
    stored = (entry for entry in trees.entries_of(archive.load(row.tree)) if entry[1] == trees.MEMBER)
    return {member: _member_state(value) for member, _, value in stored}


def _member_state(stored: str) -> VcsSnapshot:
    """The commit goes into a git command, so whatever is not as we wrote it counts as unknown."""
    with suppress(ValueError):
        match json.loads(stored):
            case [str() | None as branch, str() | None as commit, bool(dirty)] if _COMMIT.fullmatch(commit or "0"):
                return VcsSnapshot(branch, commit, dirty)
    return VcsSnapshot(None, None, True)


def unknown(name: str) -> RevisionError:
    return RevisionError(
        f"There is no snapshot `{name}`: it may have expired or been deleted. "
        "`kg snapshot list` shows the snapshots that exist."
    )


def as_time(seconds: int) -> datetime:
    return datetime.fromtimestamp(seconds, UTC)


def take_automatic(root: Path, local: Path, database: Database, heads: Heads, warn: Callable[[str], None]) -> None:
    """Take an automatic snapshot. The user did not ask for it, so a failure is only a warning."""
    with database.transaction():
        now = indexed(root, database)
    try:
        with closing(SnapshotManager(root, local)) as manager:
            manager.take(now, heads, unless_same=True)
    except FileChangedError:
        return  # the next update tries again
    except KenGraphError as error:
        warn(f"no automatic snapshot was taken. {error}")
    position.remember(local, heads)


class SnapshotManager:
    """Takes and deletes the snapshots of one project."""

    def __init__(self, root: Path, local: Path) -> None:
        self._root = root
        self._local = local
        self.archive = Archive(snapshot_folder(root))

    def take(
        self,
        now: Indexed,
        heads: Heads,
        label: str | None = None,
        ttl: str | None = None,
        unless_same: bool = False,
    ) -> Row:
        """Take a snapshot. With `unless_same`, return the newest instead if its files, branch and commit match."""
        members: list[trees.Entry] = []
        branch, commit = heads.get("", (None, None))
        if heads and "" not in heads:
            edited = dirty_members(self._root, heads, now.entries)
            members = [(name, trees.MEMBER, json.dumps([*head, name in edited])) for name, head in heads.items()]
            dirty = bool(edited)
        else:
            dirty = is_dirty(self._root, commit, now.entries, now.own_files) if commit else bool(heads)
        files = trees.build(now.entries + members)
        seconds = seconds_in(ttl or (NEVER if label else settings_in(now.own_files).snapshot_ttl))
        with self.archive.transaction(write=True):
            rows, taken = self.archive.rows(), int(time.time())
            live = [row for row in rows if not row.has_expired(taken)]
            if label and (holder := named(live, label)):
                raise UsageError(
                    f"Snapshot {holder.id} already has the label `{label}`. "
                    f"Choose another, or first run `kg snapshot delete {holder.id}`."
                )
            if (
                unless_same
                and live
                and (live[0].tree, live[0].branch, live[0].git_commit) == (files.top, branch, commit)
            ):
                return live[0]
            should_prune = any(
                row.has_expired(taken - _PRUNING_DELAY_SECONDS) or (label and row.label == label) for row in rows
            )
            if should_prune:
                self.archive.delete(row for row in rows if row not in live)
            expires = None if seconds is None else taken + seconds
            row = Row(0, f"snap-{os.urandom(4).hex()}", label, taken, expires, branch, commit, dirty, files.top)
            row = self.archive.add(row, files.by_id.__getitem__, self._reader(now))
        if should_prune:
            self._drop_unused_graphs()
        return row

    def delete(self, rows: Sequence[Row]) -> int:
        """Delete snapshots and their cached graphs, and return the bytes freed."""
        before = self.archive.size()
        if rows:
            self.archive.delete(rows)
        return max(0, before - self.archive.size()) + self._drop_unused_graphs()

    def close(self) -> None:
        self.archive.close()

    def _drop_unused_graphs(self) -> int:
        return cache.drop_snapshots_except(self._local, [row.tree for row in self.archive.rows()])

    def _reader(self, now: Indexed) -> Callable[[str, str], bytes]:
        tree = WorkTree(self._root)

        def read(path: str, indexed_id: str) -> bytes:
            try:
                content = now.own_files[path] if path in now.own_files else tree.read(path, LARGEST_FILE)
                if blob_id(content) == indexed_id:
                    return content
            except UnreadableError:
                pass
            raise FileChangedError(
                f"{path} keeps changing, so no snapshot was taken. Try again when nothing is writing to it."
            )

        return read
