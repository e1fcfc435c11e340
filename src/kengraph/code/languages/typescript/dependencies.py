"""Tell whether a package's name means a folder of the project, or something that is installed from elsewhere.

Having the name is not enough: an example may be named after the library that the application depends on.
"""

from __future__ import annotations

import posixpath
import re
from typing import Any, NamedTuple

from kengraph.code import globs
from kengraph.code.resolve.memo import memoised
from kengraph.code.resolve.workspace import Workspace
from kengraph.model import paths
from kengraph.packages.npm import DEPENDENCY_TABLES
from kengraph.packages.reading import is_example_or_test, json_table, strings, table_at, value_at

_OVERRIDES = (("overrides",), ("resolutions",), ("pnpm", "overrides"))
_FOLDER = re.compile(r"(?:file:|link:|portal:|(?:workspace:)?(?=\.))(.*)")
_ALIAS = re.compile(r"(?:npm|workspace):(@[^@]+|[A-Za-z][^@]*)")
_ONE_MAJOR_VERSION = re.compile(r"[\^~=]?v?(\d+)(?:\.[\w.*+-]+)?")
_MAX_YAML = 100_000  # characters; the parser is slow
_MAX_BRACKETS = 500  # and each one that is open slows it further


class Requirement(NamedTuple):
    project: str  # the folder of the manifest that states it
    version: str  # or a path, an address or an alias


class Dependencies:
    def __init__(self, workspace: Workspace) -> None:
        self.memo = workspace.memo
        self._workspace = workspace

    @memoised(None)
    def folder_of(self, name: str, importer: str) -> str | None:
        """The package that a name means in the folder `importer`."""
        around = self._enclosing_projects(importer)
        if around and self.manifest(around[0]).get("name") == name and "exports" in self.manifest(around[0]):
            return around[0]
        required = self._requirement(name, around)
        if required and (linked := _FOLDER.fullmatch(required.version)):
            return paths.within(required.project, linked[1])
        if required and required.version.startswith("npm:"):  # this always asks the registry, in a workspace too
            return None
        name = self.installed_name(name, importer)
        named = sorted(self._by_name().get(name, ()), key=lambda folder: _distance(folder, importer))
        roots = [folder for folder in (importer, *paths.ancestors(importer)) if self._member_patterns(folder)]
        members = [folder for root in roots for folder in named if self._is_member(folder, root)]
        if required is None:
            return next(iter(members or [f for f in named if not is_example_or_test(f, seen_from=importer)]), None)
        if required.version.startswith("workspace:"):
            return next(iter(members or named), None)
        fitting = [folder for folder in members if self._has_version(folder, required.version)]
        return next(iter(fitting or [f for f in named if self._is_published_source(f, name, required, roots)]), None)

    def installed_name(self, name: str, importer: str) -> str:
        """The real name of a package that is required under an alias."""
        required = self._requirement(name, self._enclosing_projects(importer))
        return alias[1] if required and (alias := _ALIAS.match(required.version)) else name

    @memoised({})
    def manifest(self, folder: str) -> dict[str, Any]:
        return json_table(self._workspace.text(paths.join(folder, "package.json")))

    @memoised(())
    def _enclosing_projects(self, folder: str) -> tuple[str, ...]:
        around = (folder, *paths.ancestors(folder))
        return tuple(project for project in around if self.manifest(project) or self._pnpm_settings(project))

    @memoised(None)
    def _requirement(self, name: str, projects: tuple[str, ...]) -> Requirement | None:
        """The requirement in the nearest manifest, unless an override replaces it with a folder of the project."""
        for project in reversed(projects):
            overrides = [value_at(self.manifest(project), *keys, name) for keys in _OVERRIDES]
            for version in [*overrides, value_at(self._pnpm_settings(project), "overrides", name)]:
                if isinstance(version, str) and (version.startswith("workspace:") or _FOLDER.fullmatch(version)):
                    return Requirement(project, version)
        listed = (
            (project, value_at(self.manifest(project), table, name))
            for project in projects
            for table in DEPENDENCY_TABLES
        )
        return next((Requirement(project, version) for project, version in listed if isinstance(version, str)), None)

    def _has_version(self, folder: str, wanted: str) -> bool:
        """A member of a workspace is linked only if its version fits. We compare just the major one."""
        major, version = _ONE_MAJOR_VERSION.fullmatch(wanted), self.manifest(folder).get("version")
        if major and isinstance(version, str):
            return version.partition(".")[0] == major[1]
        return wanted == "*" or not is_example_or_test(folder)

    def _is_published_source(self, folder: str, name: str, required: Requirement, workspace_roots: list[str]) -> bool:
        """Whether an unlinked package is the source of the published one, as a sibling checkout is."""
        if is_example_or_test(folder) or any(
            name in table_at(self.manifest(folder), table) for table in DEPENDENCY_TABLES
        ):
            return False
        if self.manifest(folder).get("private") is True and not name.startswith("@"):
            return False
        # What lies inside the project that requires it, or inside its workspace, would have been linked.
        return not any(project in paths.ancestors(folder) for project in (required.project, *workspace_roots))

    @memoised(False)
    def _is_member(self, folder: str, root: str) -> bool:
        patterns = self._member_patterns(root)
        self.memo.spend(len(patterns))
        fitting = [text for text in patterns if globs.matches(paths.within(root, text.removeprefix("!")), folder)]
        return bool(fitting) and not any(text.startswith("!") for text in fitting)

    @memoised(())
    def _member_patterns(self, root: str) -> tuple[str, ...]:
        listed = self.manifest(root).get("workspaces")
        lists = (
            listed.get("packages") if isinstance(listed, dict) else listed,
            self._pnpm_settings(root).get("packages"),
            json_table(self._workspace.text(paths.join(root, "lerna.json"))).get("packages"),
        )
        return tuple(item for items in lists if isinstance(items, list) for item in items if isinstance(item, str))

    @memoised({})
    def _pnpm_settings(self, folder: str) -> dict[str, Any]:
        text = self._workspace.text(paths.join(folder, "pnpm-workspace.yaml"))
        if not text or len(text) > _MAX_YAML or text.count("[") + text.count("{") > _MAX_BRACKETS:
            return {}
        import yaml

        try:
            return table_at(yaml.load(text, yaml.BaseLoader))
        except (yaml.YAMLError, ValueError, OverflowError, RecursionError):
            return {}

    @memoised({})
    def _by_name(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for folder in map(paths.parent, self._workspace.files_named("package.json")):
            for name in strings(self.manifest(folder).get("name"))[:1]:
                found.setdefault(name, []).append(folder)
        return found


def split_specifier(specifier: str) -> tuple[str, str]:
    """A package's name, and the path inside it."""
    parts, length = specifier.split("/"), 2 if specifier.startswith("@") else 1
    return "/".join(parts[:length]), "/".join(parts[length:])


def _distance(folder: str, importer: str) -> tuple[int, int]:
    return -len(posixpath.commonpath([folder, importer])), folder.count("/")
