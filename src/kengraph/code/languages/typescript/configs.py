"""Find the tsconfig that a file is compiled with, as an editor does, and read its options."""

from __future__ import annotations

import re
from typing import Any, NamedTuple

from kengraph.code import globs
from kengraph.code.languages.typescript.dependencies import Dependencies, split_specifier
from kengraph.code.resolve.memo import memoised
from kengraph.code.resolve.workspace import Workspace
from kengraph.model import paths
from kengraph.model.walking import reachable
from kengraph.packages.reading import json_table, strings, table_at, value_at

_CONFIG_FOLDER = "${configDir}"


class Option(NamedTuple):
    value: Any
    folder: str  # of the file that sets it


class Configs:
    def __init__(self, workspace: Workspace, dependencies: Dependencies) -> None:
        self.memo = workspace.memo
        self._workspace = workspace
        self._dependencies = dependencies

    @memoised(())
    def of(self, path: str) -> tuple[str, ...]:
        """The configs whose options apply to a file, best first."""
        around = self._enclosing_configs(paths.parent(path))
        for config in around:
            # A file that belongs to a referenced project is compiled with that project's options.
            referenced = self._referenced(config)
            if owner := next((other for other in (*referenced, config) if self._includes(other, path)), None):
                return (owner,) if config == around[0] else (owner, around[0])
        # A file that no config lists is compiled with what imports it. That is certain if only one project has aliases.
        referenced = self._referenced(around[0]) if around else ()
        with_aliases = [config for config in referenced if self.option(config, "paths")]
        return (*around[:1], *(with_aliases if len(with_aliases) == 1 else ()))

    def option(self, config: str, name: str) -> Option | None:
        found = self._inherited(config, ("compilerOptions", name))
        return found if found and found.value is not None else None

    def folders(self, config: str, name: str) -> list[str]:
        """An option that is a path, or a list of them."""
        return _paths_in(config, self.option(config, name))

    @memoised(())
    def _enclosing_configs(self, folder: str) -> tuple[str, ...]:
        names = ("tsconfig.json", "jsconfig.json")
        places = (paths.join(around, name) for around in (folder, *paths.ancestors(folder)) for name in names)
        return tuple(filter(self._workspace.has_file, places))

    @memoised(())
    def _referenced(self, config: str) -> tuple[str, ...]:
        return tuple(filter(self._workspace.has_file, reachable(config, self._references)[1:]))

    def _references(self, config: str) -> list[str]:
        listed = self._json(config).get("references")
        written = strings([value_at(item, "path") for item in listed]) if isinstance(listed, list) else []
        places = [paths.within(paths.parent(config), path) for path in written]
        return [path if path.endswith(".json") else paths.join(path, "tsconfig.json") for path in places]

    def _includes(self, config: str, path: str) -> bool:
        files, included, excluded = self._file_lists(config)
        self.memo.spend(len(included) + len(excluded))
        is_included = any(globs.matches(pattern, path) for pattern in included)
        return path in files or (is_included and not any(globs.matches(pattern, path) for pattern in excluded))

    @memoised((frozenset(), (), ()))
    def _file_lists(self, config: str) -> tuple[frozenset[str], tuple[str, ...], tuple[str, ...]]:
        files, include, exclude = (self._inherited(config, (key,)) for key in ("files", "include", "exclude"))
        included = _paths_in(config, include) if files or include else [paths.join(paths.parent(config), "**")]
        return (
            frozenset(_paths_in(config, files)),
            tuple(text if re.search(r"[*?][^/]*$", text) else paths.join(text, "**") for text in included),
            tuple(paths.join(text, "**") for text in _paths_in(config, exclude)),
        )

    @memoised(None)
    def _inherited(self, config: str, keys: tuple[str, ...]) -> Option | None:
        settings, folder = self._json(config), paths.parent(config)
        if keys[-1] in (table := table_at(settings, *keys[:-1])):
            return Option(table[keys[-1]], folder)
        bases = (self._extended(folder, written) for written in reversed(strings(settings.get("extends"))))
        return next(filter(None, (self._inherited(base, keys) for base in bases if base)), None)

    def _extended(self, folder: str, written: str) -> str | None:
        places = [paths.within(folder, written)]
        if not written.startswith("."):
            name, rest = split_specifier(written)
            if (package := self._dependencies.folder_of(name, folder)) is None:
                return None
            manifest = self._dependencies.manifest(package)
            listed = [value_at(manifest, "exports", paths.join(".", rest)), rest or manifest.get("tsconfig")]
            places = [paths.within(package, entry) for entry in (*strings(listed), paths.join(rest, "tsconfig"))]
        return next(filter(self._json, (place.removesuffix(".json") + ".json" for place in places)), None)

    @memoised({})
    def _json(self, path: str) -> dict[str, Any]:
        return json_table(self._workspace.text(path))


def resolve_path(config: str, folder: str, written: str) -> str:
    """A path is relative to `folder`. After `${configDir}` it is relative to the config in use, and not to its base."""
    start = paths.parent(config) if written.startswith(_CONFIG_FOLDER) else folder
    return paths.within(start, written.removeprefix(_CONFIG_FOLDER).lstrip("/"))


def _paths_in(config: str, option: Option | None) -> list[str]:
    return [resolve_path(config, option.folder, written) for written in strings(option.value)] if option else []
