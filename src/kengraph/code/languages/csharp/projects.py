"""Which `.csproj` a file belongs to, and which other projects that one can see."""

from __future__ import annotations

import re

from kengraph.code.resolve.memo import memoised
from kengraph.code.resolve.workspace import Unit, Workspace
from kengraph.model import paths
from kengraph.model.walking import reachable

_SHARED_SETTINGS = ("Directory.Build.props", "Directory.Build.targets")
_COMMENT = re.compile(r"(?s)<!--.*?(?:-->|\Z)")
_REFERENCE = re.compile(r'<ProjectReference\s[^<>]*?Include\s*=\s*"([^"]*)"')
_OUTSIDE_SOURCE = re.compile(r'<Compile\s[^<>]*?Include\s*=\s*"(?:\.\.|\$)|\.projitems')
_USING = re.compile(r"<Using\s([^<>]*)>")
_ATTRIBUTE = re.compile(r'\b(\w++)\s*=\s*"([^"]*)"')


class Projects:
    """A project is named by its folder. None stands for the files that lie in no project."""

    def __init__(self, workspace: Workspace) -> None:
        self.memo = workspace.memo
        self._workspace = workspace

    def of(self, unit: Unit) -> str | None:
        return None if unit.is_prelude else self._around(paths.parent(unit.path))

    def distance(self, viewer: Unit, other: Unit) -> int | None:
        """0 inside one project, 1 through its references, 2 where that cannot be told; None if it is out of sight."""
        own, theirs = self.of(viewer), self.of(other)
        if own == theirs:
            return 0
        if own is None or theirs is None:
            return 2
        reached, is_complete = self._reach(own)
        return 1 if theirs in reached else None if is_complete else 2

    @memoised(())
    def usings(self, project: str | None) -> tuple[tuple[str, str], ...]:
        """The `<Using>` items of its build files, as a name and its alias, if it has one."""
        texts = [] if project is None else self._build_files(project)
        items = [dict(_ATTRIBUTE.findall(item)) for text in texts for item in _USING.findall(text)]
        return tuple((item["Include"], item.get("Alias", "")) for item in items if "Include" in item)

    @memoised(None)
    def _around(self, folder: str) -> str | None:
        files = self._files()
        return next((outer for outer in (folder, *paths.ancestors(folder)) if outer in files), None)

    @memoised({})
    def _files(self) -> dict[str, list[str]]:
        by_folder: dict[str, list[str]] = {}
        for path in self._workspace.files_named("*.csproj"):
            by_folder.setdefault(paths.parent(path), []).append(path)
        return by_folder

    def _build_files(self, project: str) -> list[str]:
        shared = [
            paths.join(folder, name) for folder in (project, *paths.ancestors(project)) for name in _SHARED_SETTINGS
        ]
        texts = map(self._workspace.text, (*self._files()[project], *shared))
        return [_COMMENT.sub("", text) for text in texts if text]

    @memoised((frozenset(), False))
    def _reach(self, project: str) -> tuple[frozenset[str], bool]:
        """The projects that it refers to, at any depth, and whether it takes code from nowhere else."""
        reached = reachable(project, lambda other: self._references(other)[0])
        return frozenset(reached), all(self._references(other)[1] for other in reached)

    @memoised(((), False))
    def _references(self, project: str) -> tuple[tuple[str, ...], bool]:
        """The same, for those that it names itself."""
        texts = self._build_files(project)
        written = [path.replace("\\", "/") for text in texts for path in _REFERENCE.findall(text)]
        folders = [paths.parent(paths.within(project, path)) for path in written if "$" not in path]
        found = [folder for folder in folders if folder in self._files()]
        return tuple(dict.fromkeys(found)), len(found) == len(written) and not any(map(_OUTSIDE_SOURCE.search, texts))
