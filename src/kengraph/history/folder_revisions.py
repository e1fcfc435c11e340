"""Resolve git revisions in a folder of repositories.

A name means that revision in each member. `kit=v2,main` means v2 in kit and main in the others, and `kit=v2` alone
leaves the others at HEAD.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from urllib.parse import unquote

from kengraph.history.past import Past, warn_of_missing_submodules
from kengraph.history.repository import UNSHALLOW_ADVICE, Repository
from kengraph.model.errors import RevisionError
from kengraph.model.graph import is_records
from kengraph.model.text import first_few
from kengraph.sources.disk import for_system
from kengraph.sources.folder import FolderSource
from kengraph.sources.head import Head, Heads, read_heads
from kengraph.sources.members import member_of
from kengraph.sources.source import Listing

_MAX_NAMED = 5  # repositories in one sentence


class FolderRevisions:
    def __init__(self, root: Path, today: Listing, warn: Callable[[str], None]) -> None:
        self._root = root
        self._today = today
        self._warn = warn
        self._members = {member: Repository(root / for_system(member)) for member in today.repositories}

    def resolve(self, name: str) -> Past:
        wanted = self._by_member(name)
        commits = {member: self._members[member].commit_of(revision) for member, revision in wanted.items()}
        unresolved = [member for member, commit in commits.items() if commit is None]
        for member in unresolved:
            self._members[member].require_git()
        # A repository with no commit had no files at any revision, so it does not stand in the way of the others.
        if lacking := [member for member in unresolved if not self._members[member].has_no_commit()]:
            raise self._lacking_error(lacking, wanted, commits)
        if not any(commits.values()):
            raise RevisionError(
                f"`{name}` is not a snapshot, and no repository in this folder has a commit yet. "
                "Commit first, or run `kg snapshot create`."
            )
        return self._past(commits, name, {})

    def default_base(self, tips: Heads | None) -> Past | None:
        """Find each member's merge base with its own default branch. Return None if no member has a commit."""
        heads = read_heads(self._root, list(self._members)) | (tips or {})
        commits: dict[str, str | None] = dict.fromkeys(self._members)
        branches = {}
        for member, repository in self._members.items():
            if tip := heads[member].commit:
                try:
                    commits[member], branches[member] = repository.merge_base(tip)
                except RevisionError as error:
                    raise RevisionError(f"In the repository {member}: {error}") from None
        return self._past(commits, "the merge base of each repository", branches) if branches else None

    def _by_member(self, name: str) -> dict[str, str]:
        parts = [part.partition("=") for part in name.split(",")]
        named = {unquote(member).rstrip("/"): revision for member, sign, revision in parts if sign}
        others = [revision for revision, sign, _ in parts if not sign]
        unknown = [member for member in named if member not in self._members]
        if not named or (unknown and any(member.commit_of(name) for member in self._members.values())):
            return dict.fromkeys(self._members, name)  # a branch's name can hold `=` and `,` too
        if unknown:
            raise RevisionError(
                f"`{name}` names `{unknown[0]}`, which is not a repository of this folder. "
                f"Use one of: {_some(list(self._members))}."
            )
        if len(others) > 1:
            raise RevisionError(f"`{name}` has several revisions with no repository. Write each as REPOSITORY=REV.")
        return dict.fromkeys(self._members, others[0] if others else "HEAD") | named

    def _lacking_error(
        self, lacking: Sequence[str], wanted: Mapping[str, str], commits: Mapping[str, str | None]
    ) -> RevisionError:
        revision = wanted[lacking[0]]
        lacking = [member for member in lacking if wanted[member] == revision]
        having = [member for member, commit in commits.items() if commit and wanted[member] == revision]
        shallow = [member for member in lacking if self._members[member].is_shallow()]
        if having:
            if len(having) < len(lacking):
                example = ",".join(f"{_escaped(member)}={revision}" for member in having)
            else:
                example = ",".join([revision, *(f"{_escaped(member)}=HEAD" for member in lacking)])
            message = (
                f"`{revision}` is a commit in {_some(having)}, but not in {_some(lacking)}, and a revision means that "
                f"revision in each repository. Fetch it there, or name one for each: `{example}` takes HEAD where "
                "it is missing."
            )
        else:
            message = (
                f"`{revision}` is not a snapshot, or a commit in {_some(lacking)}. `kg snapshot list` shows the "
                f"snapshots that have not expired, and `git log --oneline --all` in {lacking[0]} shows its commits."
            )
        advice = f" The history of {_some(shallow)} is shallow. {UNSHALLOW_ADVICE}." if shallow else ""
        return RevisionError(message + advice)

    def _past(self, commits: Mapping[str, str | None], title: str, branches: Mapping[str, str]) -> Past:
        source = FolderSource(self._root, commits, self._today)
        states = [
            f"{member} {commit[:8] if commit else 'with no commit'}"
            + (f" of {branches[member]}" if member in branches else "")
            for member, commit in commits.items()
        ]
        loose = sum(not is_records(path) and not member_of(path, commits) for path in self._today.stamps)
        rest = f"; {loose:,} loose {'file as it is' if loose == 1 else 'files as they are'} now" if loose else ""
        description = f"{title} ({_some(states)}{rest})"
        warn_of_missing_submodules(source, title, self._warn)
        revision = ",".join(f"{_escaped(member)}={commit}" for member, commit in commits.items() if commit)
        return Past(source, revision, description, {member: Head(None, commit) for member, commit in commits.items()})


def _escaped(member: str) -> str:
    return re.sub("[%,=]", lambda sign: f"%{ord(sign[0]):X}", member)


def _some(names: Sequence[str]) -> str:
    return first_few(names, _MAX_NAMED)
