"""The tree of modules in each crate, and the crates of a workspace."""

from __future__ import annotations

import posixpath
import tomllib
from typing import Any

from kengraph.code.resolve.memo import memoised
from kengraph.code.resolve.resolver import Resolver
from kengraph.code.resolve.values import Module, Row, Text
from kengraph.model import paths

_ROOT_FOLDERS = ("bin", "tests", "examples", "benches")  # each file directly in one is a crate


class Crates:
    def __init__(self, resolver: Resolver) -> None:
        self.memo = resolver.memo
        self._resolver = resolver
        self._workspace = resolver.workspace

    def declared(self, parent: Module, name: str) -> Module | None:
        """The file of `mod name;`, or the one that its `path` attribute names."""
        folder, stem = paths.parent(parent.path), paths.without_suffix(paths.base_name(parent.path))
        inline = [part.partition("~")[0] for part in parent.scope.split(".") if part]
        if name.endswith(".rs"):
            places = [posixpath.normpath(posixpath.join(folder, *inline, name))]
        else:
            is_root = stem in ("mod", "lib", "main", "build") or paths.base_name(folder) in _ROOT_FOLDERS
            folders = [folder, paths.join(folder, stem)] if is_root else [paths.join(folder, stem), folder]
            places = [posixpath.join(f, *inline, name + ending) for f in folders for ending in (".rs", "/mod.rs")]
        path = next((place for place in places if place != parent.path and self._workspace.has_file(place)), None)
        return self._file(path) if path else None

    @memoised(None)
    def parent(self, module: Module) -> tuple[Module, str] | None:
        """The module around one, and the name that it has there. None for a crate's root."""
        if module.scope:
            outer, _, name = module.scope.rpartition(".")
            return Module(module.path, module.unit, outer), name
        stem = paths.without_suffix(module.path).removesuffix("/mod")
        found = []
        for declaration in self._resolver.published(f"mod {paths.base_name(stem)}").of_kind(Row):
            outer, inner, name = declaration.items
            if module in inner.options:
                found.append((outer.of_kind(Module)[0], name.of_kind(Text)[0].text))
        # A file that a library and its binary both declare is counted as the library's.
        return min(
            found, key=lambda declared: (not declared[0].path.endswith("lib.rs"), declared[0].path), default=None
        )

    def lineage(self, module: Module) -> tuple[Module, list[str]]:
        """Its crate's root, and the names that lead from there to it."""
        names, seen = [], {module}
        while (around := self.parent(module)) and around[0] not in seen:
            module = around[0]
            seen.add(module)
            names.append(around[1])
        return module, names[::-1]

    def name_of(self, root: Module) -> str:
        libraries = {path: name for name, path in self._libraries().items()}
        stem = paths.without_suffix(root.path)
        package = self._package_around(root.path)
        if (
            stem.endswith("src/main")
            and package
            and isinstance(name := _at(self._manifest(package), "package", "name"), str)
        ):
            return name.replace("-", "_")
        return libraries.get(root.path) or paths.base_name(stem.removesuffix("/main").removesuffix("/mod"))

    @memoised(None)
    def library(self, importer_folder: str, name: str) -> Module | None:
        """The crate of the workspace that goes by a name, or is renamed to it by the importer's manifest."""
        package = self._package_around(paths.join(importer_folder, "any"))
        manifest = self._manifest(package) if package else {}
        for table in ("dependencies", "dev-dependencies", "build-dependencies"):
            listed = manifest.get(table)
            for alias in listed if isinstance(listed, dict) else ():
                if alias.replace("-", "_") == name and isinstance(real := _at(listed, alias, "package"), str):
                    name = real.replace("-", "_")
        path = self._libraries().get(name)
        return self._file(path) if path else None

    @memoised({})
    def _libraries(self) -> dict[str, str]:
        found = {}
        for path in sorted(self._workspace.files_named("Cargo.toml"), key=lambda path: -path.count("/")):
            manifest = self._manifest(path)
            name, root = _at(manifest, "lib", "name") or _at(manifest, "package", "name"), _at(manifest, "lib", "path")
            root = posixpath.normpath(paths.join(paths.parent(path), root if isinstance(root, str) else "src/lib.rs"))
            if isinstance(name, str) and self._workspace.has_file(root):
                found[name.replace("-", "_")] = root
        return found

    def _package_around(self, path: str) -> str | None:
        return next(
            filter(self._workspace.has_file, (paths.join(f, "Cargo.toml") for f in paths.ancestors(path))), None
        )

    @memoised({})
    def _manifest(self, path: str) -> dict[str, Any]:
        try:
            return tomllib.loads(self._workspace.text(path) or "")
        except (tomllib.TOMLDecodeError, RecursionError):
            return {}

    def _file(self, path: str) -> Module:
        return Module(path, self._workspace.unit(path))


def _at(table: Any, *keys: str) -> Any:
    for key in keys:
        table = table.get(key) if isinstance(table, dict) else None
    return table
