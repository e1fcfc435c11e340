"""Which `.csproj` a file belongs to, and which other projects that one can see."""

from __future__ import annotations

import posixpath
import re

from kengraph.code.resolve.memo import memoised
from kengraph.code.resolve.workspace import Unit, Workspace
from kengraph.model import paths

_SHARED_SETTINGS = ("Directory.Build.props", "Directory.Build.targets")
_COMMENT = re.compile(r"(?s)<!--.*?(?:-->|\Z)")
_REFERENCE = re.compile(r'<ProjectReference\s[^<>]*?Include\s*=\s*"([^"]*)"')
_OUTSIDE_SOURCE = re.compile(r'<Compile\s[^<>]*?Include\s*=\s*"(?:\.\.|\$)|\.projitems')
_USING = re.compile(r"<Using\s([^<>]*)>")
_ATTRIBUTE = re.compile(r'(\w+)\s*=\s*"([^"]*)"')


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
        texts = [] if project is None else [text for _, text in self._build_files(project)]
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

    def _build_files(self, project: str) -> list[tuple[str, str]]:
        shared = [
            paths.join(folder, name) for folder in (project, *paths.ancestors(project)) for name in _SHARED_SETTINGS
        ]
        texts = {path: self._workspace.text(path) for path in (*self._files()[project], *shared)}
        return [(path, _COMMENT.sub("", text)) for path, text in texts.items() if text]

    @memoised((frozenset(), False))
    def _reach(self, project: str) -> tuple[frozenset[str], bool]:
        """The projects that it refers to, at any depth, and whether it takes code from nowhere else."""
        reached, pending, is_complete = {project}, [project], True
        while pending:
            current = pending.pop()
            for _, text in self._build_files(current):
                is_complete = is_complete and not _OUTSIDE_SOURCE.search(text)
                for written in _REFERENCE.findall(text):
                    folder = paths.parent(posixpath.normpath(paths.join(current, written.replace("\\", "/"))))
                    if folder not in self._files() or "$" in written:
                        is_complete = False
                    elif folder not in reached:
                        reached.add(folder)
                        pending.append(folder)
        return frozenset(reached), is_complete
