"""Find every file of a work tree that is not ignored: through git where it can, which is faster, or else by walking."""

from __future__ import annotations

import os
from collections.abc import Callable, Collection
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from kengraph.model import paths
from kengraph.sources import exclusion, git
from kengraph.sources.disk import for_system, from_system, shown_name
from kengraph.sources.head import git_folders, is_repository
from kengraph.sources.patterns import matcher
from kengraph.sources.source import OUTSIDE_SPARSE_CHECKOUT, SUBMODULE_NOT_CHECKED_OUT

if TYPE_CHECKING:
    from kengraph.sources.ignoring import IgnoreRules


class FileFinder:
    def __init__(
        self,
        root: Path,
        include: Collection[str],
        is_link_free: Callable[[str], bool],
        on_tracked: Callable[[list[str]], None],
    ) -> None:
        """`is_link_free` tells whether a folder is reached without a link. `on_tracked` runs while git is busy."""
        self._root = root
        self._include = include
        self._is_link_free = is_link_free
        self._on_tracked = on_tracked
        self.files: set[str] = set()
        self.tracked: list[str] = []
        self.absent: dict[str, str] = {}  # the paths that git tracks but has not checked out, with the reason
        self.left_out: list[str] = []
        self.warnings: list[str] = []
        self._nested: list[str] = []
        self._has_own_history = is_repository(root)

    def add_repository(self, folder: str) -> None:
        def add_tracked(inner_paths: list[str]) -> None:
            tracked = [prefix + path for path in inner_paths]
            self.tracked += tracked
            self.files.update(tracked)
            self._on_tracked(tracked)

        prefix = folder + "/" if folder else ""
        listed = git.list_files(self._full_path(folder), add_tracked)
        if listed is None:
            self._warn_if_refused(self._full_path(folder))
            self._walk(folder)
            return
        if not folder and (listed.tracked or listed.submodules):
            self._has_own_history = True
        self.files.update(prefix + path for path in listed.untracked)
        for path in (prefix + path for path in listed.sparse):
            if not os.path.lexists(self._full_path(path)):
                self.absent[path] = OUTSIDE_SPARSE_CHECKOUT
        for path in (prefix + path for path in listed.submodules + listed.nested):
            if self._is_link_free(path) and os.path.exists(self._full_path(path) / ".git"):
                self._add_nested(path)
            elif path.removeprefix(prefix) in listed.submodules:
                self.files.add(path)
                self.absent[path] = SUBMODULE_NOT_CHECKED_OUT

    def add_included_repositories(self) -> None:
        """Add the ignored repositories that `include` matches. Their own ignore rules still hold."""
        from kengraph.sources.ignored_repositories import named_repositories, unlisted_repositories

        included, seen = matcher(self._include), paths.folders_of(self.files).union(self.left_out)
        found = {*unlisted_repositories(self._root, self.files), *named_repositories(self._root, self._include)}
        for folder in sorted(found - seen):
            if included.match_file(folder + "/") and self._is_link_free(folder):
                self._add_nested(folder)

    def members(self) -> list[str]:
        """Return the outermost repositories that were added, unless the root has a history of its own."""
        nested = set() if self._has_own_history else set(self._nested)
        return sorted(path for path in nested if nested.isdisjoint(paths.ancestors(path)) and shown_name(path) == path)

    def ignored_repositories(self, files: Collection[str]) -> list[str]:
        """Find the repositories that an ignore rule keeps out, given the project's files."""
        from kengraph.sources.ignored_repositories import unlisted_repositories

        is_included = matcher(self._include).match_file
        return [
            folder
            for folder in unlisted_repositories(self._root, files)
            if self._ignore_rules.is_ignored(folder, is_folder=True)
            and not is_included(folder + "/")
            and not self._is_second_checkout(self._full_path(folder))
        ]

    def _add_nested(self, folder: str) -> None:
        if self._is_second_checkout(self._full_path(folder)):
            self.left_out.append(folder)
        else:
            self._nested.append(folder)
            self.add_repository(folder)

    def _is_second_checkout(self, full_path: Path) -> bool:
        """Whether a folder is a linked work tree (`git worktree add`) of a repository already in the project."""
        own, common = (Path(os.path.realpath(folder)) for folder in git_folders(full_path))
        if own == common:
            return False
        top = git.top_level(self._root)
        if top and common == Path(os.path.realpath(git_folders(top)[1])):
            return True
        return ".git" in common.parts and common.is_relative_to(self._root)

    def _warn_if_refused(self, full_path: Path) -> None:
        top = git.top_level(full_path)
        if top and is_repository(top) and git.is_installed() and git.run(top, "rev-parse", "--git-dir") is None:
            self.warnings.append(
                f"git refuses to read {top}, so its history is unavailable, and tracked files that match an ignore "
                "rule are left out. If its owner is another user whom you trust, run "
                f"`git config --global --add safe.directory {top}`. Otherwise `git status` shows the cause."
            )

    def _walk(self, start: str) -> None:
        pending = [start]
        while pending:
            folder = pending.pop()
            try:
                found = os.scandir(self._full_path(folder))
                entries = {from_system(entry.name): entry.is_dir(follow_symlinks=False) for entry in found}
            except OSError:
                continue
            if folder and not self._include and self._is_third_party(folder, entries):
                self.left_out.append(folder)
            elif folder != start and ".git" in entries and is_repository(self._full_path(folder)):
                self._add_nested(folder)
            else:
                for name, is_folder in entries.items():
                    path = paths.join(folder, name)
                    if name in exclusion.NEVER_READ or self._ignore_rules.is_ignored(path, is_folder):
                        continue
                    if is_folder:
                        pending.append(path)
                    else:
                        self.files.add(path)

    def _is_third_party(self, folder: str, entries: Collection[str]) -> bool:
        def exists(path: str) -> bool:
            return path[len(folder) + 1 :].partition("/")[0] in entries and os.path.lexists(self._full_path(path))

        return exclusion.is_third_party(folder, exists)

    @cached_property
    def _ignore_rules(self) -> IgnoreRules:
        from kengraph.sources.ignoring import IgnoreRules

        return IgnoreRules(self._root, self._include)

    def _full_path(self, path: str) -> Path:
        return self._root / for_system(path)
