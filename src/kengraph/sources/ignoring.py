"""Apply git's ignore rules without git: where it is missing or fails, and to files that exist only in the past."""

from __future__ import annotations

import os
from collections.abc import Collection
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from kengraph.model import paths
from kengraph.sources import git
from kengraph.sources.decoding import decode
from kengraph.sources.disk import for_system, from_system, read_regular
from kengraph.sources.head import git_folders, is_repository
from kengraph.sources.patterns import matcher
from kengraph.sources.source import MAX_OWN_FILE_SIZE, UnreadableError

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

# Highest precedence first, each with the length of its folder's path.
_Rules: TypeAlias = "list[tuple[int, GitIgnoreSpec]]"


class IgnoreRules:
    def __init__(self, root: Path, include: Collection[str] = ()) -> None:
        """A repository that `include` matches has only its own rules, even if the rules around it ignore it."""
        self._included = matcher(include)
        self._top = git.top_level(root) or root
        self._root = from_system("/".join(root.relative_to(self._top).parts))
        self._by_folder: dict[str, _Rules | None] = {}
        if self._rules_in(self._root) is None:  # the root is ignored, but the user has made it a project anyway
            self._by_folder[self._root] = self._with_own_rules(self._root, [])

    def is_ignored(self, path: str, is_folder: bool = False) -> bool:
        path = paths.join(self._root, path)
        rules = self._rules_in(paths.parent(path))
        return rules is None or _matches(path + "/" * is_folder, rules)

    def _rules_in(self, folder: str) -> _Rules | None:
        """Return the rules that apply in a folder, or None if the whole folder is ignored."""
        if folder not in self._by_folder:
            outer = self._rules_in(paths.parent(folder)) if folder else []
            if outer is None or _matches(folder + "/", outer):
                self._by_folder[folder] = self._with_own_rules(folder, []) if self._is_included(folder) else None
            else:
                self._by_folder[folder] = self._with_own_rules(folder, outer)
        return self._by_folder[folder]

    def _is_included(self, folder: str) -> bool:
        from_root = folder.removeprefix(self._root + "/") if self._root else folder
        return self._included.match_file(from_root + "/") and is_repository(self._top / for_system(folder))

    def _with_own_rules(self, folder: str, outer: _Rules) -> _Rules:
        place, start = self._top / for_system(folder), len(folder) + 1 if folder else 0
        files = [place / ".gitignore"]
        if is_repository(place):
            common = git_folders(place)[1]
            outer, files = [], [*files, common / "info/exclude", _excludes_file(place, common)]
        return [*((start, spec) for file in files if (spec := _patterns_in(file)) is not None), *outer]


def _matches(path: str, rules: _Rules) -> bool:
    for start, spec in rules:
        if (verdict := spec.check_file(path[start:]).include) is not None:
            return verdict
    return False


def _excludes_file(top: Path, git_folder: Path) -> Path:
    """Find `core.excludesFile`. Even in a repository that it refuses, git reads the user's settings and `--file`."""
    arguments = "--path", "--get", "core.excludesFile"
    own = git.line(top, "config", "--file", str(git_folder / "config"), *arguments)
    default = os.path.join(os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config"), "git", "ignore")
    return Path(os.path.realpath(top / (own or git.line(top, "config", *arguments) or default)))


def _patterns_in(file: Path) -> GitIgnoreSpec | None:
    try:
        return matcher(decode(read_regular(file, MAX_OWN_FILE_SIZE)).split("\n"))
    except UnreadableError:
        return None
