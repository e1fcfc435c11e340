"""Resolve a name to a snapshot or a commit, and find the default base for a comparison."""

from __future__ import annotations

import time
from collections.abc import Callable
from contextlib import closing
from functools import cached_property
from pathlib import Path

from kengraph.history import snapshots
from kengraph.history.archive import Archive, Row
from kengraph.history.folder_revisions import FolderRevisions
from kengraph.history.location import snapshot_folder
from kengraph.history.past import Past, warn_of_missing_submodules
from kengraph.history.repository import UNSHALLOW_ADVICE, Repository
from kengraph.model.errors import NoHistoryError, RevisionError, StorageError
from kengraph.sources import git
from kengraph.sources.commit import CommitSource
from kengraph.sources.head import Head, Heads, read_head
from kengraph.sources.snapshot import SnapshotSource
from kengraph.sources.worktree import folder_listing


class Revisions:
    def __init__(self, root: Path, warn: Callable[[str], None]) -> None:
        self._root = root
        self._warn = warn
        self._repository = Repository(root)

    def resolve(self, name: str) -> Past:
        """Resolve a snapshot's id or label, or else a git revision."""
        try:
            with closing(self._archive()) as archive:
                row = snapshots.named(archive.rows(), name)
        except StorageError as error:
            try:
                past = self._in_git(name)
            except RevisionError:
                raise error from None
            self._warn(str(error))
            return past
        if row and not row.has_expired(time.time()):
            return self._snapshot(row, "snapshot")
        try:
            return self._in_git(name)
        except RevisionError:
            if row and not self._repository.commit_of(name):
                raise _expired(name, row) from None
            raise

    def default_base(self, tips: Heads | None) -> Past:
        """Find the default base to compare with the commits `tips` or, if that is None, with the work tree."""
        if self._folder:
            return self._folder.default_base(tips) or self._last_snapshot("has no commit yet")
        head = read_head(self._root)
        tip = ((tips or {}).get("", head).commit or head.commit) if head else None
        if not tip or self._is_ignored_by_git():
            return self._last_snapshot("has no commit yet" if head and not head.commit else "is not in git")
        base, branch = self._repository.merge_base(tip)
        return self._commit(base, f"the merge base with {branch}")

    @cached_property
    def _folder(self) -> FolderRevisions | None:
        """The revisions of the project's members, if it is a folder of repositories."""
        today = folder_listing(self._root)
        return FolderRevisions(self._root, today, self._warn) if today else None

    def _in_git(self, name: str) -> Past:
        if self._folder:
            try:
                return self._folder.resolve(name)
            except RevisionError:
                if not snapshots.ID_PATTERN.fullmatch(name):
                    raise
        elif commit := self._repository.commit_of(name):
            return self._commit(commit, name)
        raise self._unknown(name)

    def _archive(self) -> Archive:
        return Archive(snapshot_folder(self._root))

    def _commit(self, commit: str, name: str) -> Past:
        source = CommitSource(self._root, commit)
        description = f"commit {commit[:8]}" if commit.startswith(name) else f"{name} ({commit[:8]})"
        warn_of_missing_submodules(source, description, self._warn)
        if source.is_empty():
            self._warn(f"{description} has no file below {self._root}.")
        return Past(source, commit, description, {"": Head(None, commit)})

    def _snapshot(self, row: Row, title: str) -> Past:
        description = f"{title} {row.id}" + (f" ({row.label})" if row.label else "")
        with closing(self._archive()) as archive:
            members = snapshots.members_of(row, archive)
        heads = {member: Head(state.branch, state.commit) for member, state in members.items()}
        source = SnapshotSource(row.tree, self._archive())
        return Past(source, row.id, description, heads or {"": Head(row.branch, row.git_commit)})

    def _last_snapshot(self, why: str) -> Past:
        with closing(self._archive()) as archive:
            rows = snapshots.kept(archive)
        if not rows:
            raise (RevisionError if read_head(self._root) else NoHistoryError)(
                f"There is nothing to compare with: the project {why} and has no snapshot. "
                "Run `kg snapshot create` before you change it."
            )
        return self._snapshot(rows[0], "the last snapshot,")

    def _unknown(self, name: str) -> RevisionError:
        if snapshots.ID_PATTERN.fullmatch(name):
            return snapshots.unknown(name)
        problem, listing = f"`{name}` is not a snapshot", "`kg snapshot list` shows the snapshots that have not expired"
        head = read_head(self._root)
        if head is None:
            return RevisionError(f"{problem}, and the project is not in git. {listing}.")
        self._repository.require_git()
        if self._repository.has_no_commit():
            return RevisionError(
                f"{problem}, and the repository has no commit yet. Commit first, or run `kg snapshot create`."
            )
        if self._repository.is_shallow():
            return RevisionError(f"{problem} or a commit in this shallow clone. {UNSHALLOW_ADVICE}.")
        return RevisionError(f"{problem} or a git commit. {listing}, and `git log --oneline --all` shows the commits.")

    def _is_ignored_by_git(self) -> bool:
        """Whether the enclosing repository ignores the project, as a home folder's dotfiles repository would."""
        if git.top_level(self._root) == self._root:
            return False
        self._repository.require_git()
        return git.list_files(self._root) is None


def _expired(name: str, row: Row) -> RevisionError:
    commit = f"It was taken on commit {row.git_commit[:8]}, which you can name instead. " if row.git_commit else ""
    return RevisionError(
        f"Snapshot `{name}` expired on {snapshots.as_time(row.expires or 0):%Y-%m-%d %H:%M} UTC. {commit}"
        "`kg snapshot list` shows the snapshots that exist."
    )
