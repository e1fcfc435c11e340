"""Resolve a name to a snapshot or a commit, and find the default base for a comparison."""

from __future__ import annotations

import os
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from kengraph.history import snapshots
from kengraph.history.archive import Archive, Row
from kengraph.history.location import snapshot_folder
from kengraph.model.errors import NoHistoryError, RevisionError, StorageError
from kengraph.sources import git
from kengraph.sources.commit import CommitSource
from kengraph.sources.head import git_folders, read_head
from kengraph.sources.past import PastSource
from kengraph.sources.snapshot import SnapshotSource

_USUAL_BRANCHES = ("main", "master", "trunk", "develop")
_UNSHALLOW_ADVICE = "Run `git fetch --unshallow`, or in CI check out the whole history (`fetch-depth: 0`)"


class Past(NamedTuple):
    source: PastSource
    revision: str  # a snapshot's id, or a commit's
    description: str
    commit: str | None  # for a snapshot, the commit that it was taken on


class Revisions:
    def __init__(self, root: Path, warn: Callable[[str], None]) -> None:
        self._root = root
        self._warn = warn

    def resolve(self, name: str) -> Past:
        """Resolve a snapshot's id or label, or else a git revision."""
        try:
            with closing(self._archive()) as archive:
                row = snapshots.named(archive.rows(), name)
        except StorageError as error:
            if not (commit := self._commit_of(name)):
                raise
            self._warn(str(error))
            return self._commit(commit, name)
        if row and not row.has_expired(time.time()):
            return self._snapshot(row, "snapshot")
        if commit := self._commit_of(name):
            return self._commit(commit, name)
        raise _expired(name, row) if row else self._unknown(name)

    def default_base(self, tip: str | None) -> Past:
        """Find the default base to compare with the commit `tip` or, if that is None, with the work tree."""
        head = read_head(self._root)
        if head is None or not (tip := tip or head.commit) or self._is_ignored_by_git():
            return self._last_snapshot("has no commit yet" if head and not head.commit else "is not in git")
        self._require_git()
        branch = self._default_branch()
        if branch is None:
            fetch = "Fetch it (in CI: `fetch-depth: 0`) and run" if self._is_shallow() else "Run"
            raise RevisionError(
                f"No default branch was found to compare with. {fetch} `git remote set-head origin --auto`, "
                "or name a revision with --since."
            )
        shown = branch.split("/", 2)[2]
        if base := git.line(self._root, "merge-base", tip, branch):
            return self._commit(base, f"the merge base with {shown}")
        if self._is_shallow():
            raise RevisionError(
                f"This shallow clone does not reach back to its merge base with {shown}. {_UNSHALLOW_ADVICE}, "
                "or name a revision with --since."
            )
        raise RevisionError(f"Commit {tip[:8]} shares no history with {shown}. Name a revision with --since.")

    def _archive(self) -> Archive:
        return Archive(snapshot_folder(self._root))

    def _commit_of(self, name: str) -> str | None:
        return git.commit_of(self._root, name) if git.top_level(self._root) else None

    def _commit(self, commit: str, name: str) -> Past:
        source = CommitSource(self._root, commit)
        description = f"commit {commit[:8]}" if commit.startswith(name) else f"{name} ({commit[:8]})"
        for path in source.missing_submodules():
            self._warn(
                f"the submodule {path} is left out of {description}, as its commit is missing. "
                "Running `git fetch` in it may fetch that commit."
            )
        if source.is_empty():
            self._warn(f"{description} has no file below {self._root}.")
        return Past(source, commit, description, commit)

    def _snapshot(self, row: Row, title: str) -> Past:
        description = f"{title} {row.id}" + (f" ({row.label})" if row.label else "")
        return Past(SnapshotSource(row.tree, self._archive()), row.id, description, row.git_commit)

    def _last_snapshot(self, why: str) -> Past:
        with closing(self._archive()) as archive:
            rows = snapshots.kept(archive)
        if not rows:
            raise (RevisionError if read_head(self._root) else NoHistoryError)(
                f"There is nothing to compare with: the project {why} and has no snapshot. "
                "Run `kg snapshot create` before you change it."
            )
        return self._snapshot(rows[0], "the last snapshot,")

    def _default_branch(self) -> str | None:
        """Find the default branch: the remote's HEAD, then the usual names, then the only branch if there is one."""
        listed = git.run(self._root, "for-each-ref", "--format=%(refname) %(symref)", "refs/heads", "refs/remotes")
        targets = {
            ref: target
            for ref, _, target in (row.partition(" ") for row in os.fsdecode(listed or b"").split("\n")[:-1])
        }
        remotes = sorted({ref.split("/")[2] for ref in targets if ref.startswith("refs/remotes/")})
        remotes.sort(key=lambda remote: remote != "origin")
        names = (*_USUAL_BRANCHES, git.line(self._root, "config", "--get", "init.defaultBranch") or "")
        candidates = [
            *(targets.get(f"refs/remotes/{remote}/HEAD", "") for remote in remotes),
            *(f"refs/remotes/{remote}/{name}" for remote in remotes for name in names),
            *(f"refs/heads/{name}" for name in names),
            *(targets if len(targets) == 1 and not remotes and not self._is_shallow() else ()),
        ]
        return next((ref for ref in candidates if ref in targets), None)

    def _unknown(self, name: str) -> RevisionError:
        if snapshots.ID_PATTERN.fullmatch(name):
            return snapshots.unknown(name)
        problem, listing = f"`{name}` is not a snapshot", "`kg snapshot list` shows the snapshots that have not expired"
        head = read_head(self._root)
        if head is None:
            return RevisionError(f"{problem}, and the project is not in git. {listing}.")
        self._require_git()
        if head.commit is None and not git.line(self._root, "rev-list", "-n1", "--all"):
            return RevisionError(
                f"{problem}, and the repository has no commit yet. Commit first, or run `kg snapshot create`."
            )
        if self._is_shallow():
            return RevisionError(f"{problem} or a commit in this shallow clone. {_UNSHALLOW_ADVICE}.")
        return RevisionError(f"{problem} or a git commit. {listing}, and `git log --oneline --all` shows the commits.")

    def _require_git(self) -> None:
        if git.run(self._root, "rev-parse", "--git-dir") is None:
            raise RevisionError(
                f"Git is not installed, or refuses to read the repository of {self._root}. "
                "Run `git rev-parse HEAD` there to see why."
            )

    def _is_shallow(self) -> bool:
        return (git_folders(git.top_level(self._root) or self._root)[1] / "shallow").exists()

    def _is_ignored_by_git(self) -> bool:
        """Whether the enclosing repository ignores the project, as a home folder's dotfiles repository would."""
        if git.top_level(self._root) == self._root:
            return False
        self._require_git()
        return git.list_files(self._root) is None


def _expired(name: str, row: Row) -> RevisionError:
    commit = f"It was taken on commit {row.git_commit[:8]}, which you can name instead. " if row.git_commit else ""
    return RevisionError(
        f"Snapshot `{name}` expired on {snapshots.as_time(row.expires or 0):%Y-%m-%d %H:%M} UTC. {commit}"
        "`kg snapshot list` shows the snapshots that exist."
    )
