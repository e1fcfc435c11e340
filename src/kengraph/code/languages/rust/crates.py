"""The tree of modules in each crate, and the crates of a workspace."""

from __future__ import annotations

import posixpath
from typing import Any, NamedTuple

from kengraph.code.languages.rust.flags import RustTag
from kengraph.code.resolve.memo import memoised
from kengraph.code.resolve.resolver import Resolver
from kengraph.code.resolve.values import Module, Row
from kengraph.model import paths
from kengraph.model.walking import reachable
from kengraph.packages.reading import strings, table_at, toml_table, value_at

_ROOT_FOLDERS = ("bin", "tests", "examples", "benches")  # each file directly in one is a crate
_DEPENDENCY_TABLES = (
    "dependencies",
    "dev-dependencies",
    "build-dependencies",
    "dev_dependencies",
    "build_dependencies",
)


class Parent(NamedTuple):
    module: Module
    name: str  # of the child module
    conditions: str  # the `cfg` attributes on the child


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
            places = [paths.within(posixpath.join(folder, *inline), name)]
        else:
            is_root = stem in ("mod", "lib", "main", "build") or paths.base_name(folder) in _ROOT_FOLDERS
            folders = [folder, paths.join(folder, stem)] if is_root else [paths.join(folder, stem), folder]
            places = [posixpath.join(f, *inline, name + ending) for f in folders for ending in (".rs", "/mod.rs")]
        path = next((place for place in places if place != parent.path and self._workspace.has_file(place)), None)
        return self._file(path) if path else None

    @memoised(None)
    def parent(self, module: Module) -> Parent | None:
        """None for a crate's root."""
        if module.scope:
            outer, _, name = module.scope.rpartition(".")
            own = module.unit and module.unit.declaration(module.scope)
            return Parent(
                Module(module.path, module.unit, outer), name, "".join(own.tag_values(RustTag.CFG)) if own else ""
            )
        stem = paths.without_suffix(module.path).removesuffix("/mod")
        found = []
        for declaration in self._resolver.published(f"mod {paths.base_name(stem)}").of_kind(Row):
            declarer, inner, *texts = declaration.items
            if module in inner.options:
                found.append(Parent(declarer.of_kind(Module)[0], *(text.texts[0] for text in texts)))
        # A file that a library and its binary both declare is counted as the library's.
        return min(
            found,
            key=lambda parent: (
                "src/" not in parent.module.path,
                not parent.module.path.endswith("lib.rs"),
                parent.module.path,
            ),
            default=None,
        )

    @memoised(())
    def lineage(self, module: Module) -> tuple[Parent, ...]:
        """A module's ancestors, innermost first."""
        found, seen = [], {module}
        while (parent := self.parent(module)) and parent.module not in seen:
            module = parent.module
            seen.add(module)
            found.append(parent)
        return tuple(found)

    def root(self, module: Module) -> Module:
        lineage = self.lineage(module)
        return lineage[-1].module if lineage else module

    def name_of(self, root: Module) -> str:
        package, stem = self._enclosing_package(root.path), paths.without_suffix(root.path)
        if package and self._library_root(package) == root.path:
            return self._library_name(package)
        name = value_at(self._manifest(package), "package", "name") if package and stem.endswith("src/main") else None
        return _as_identifier(name) or paths.base_name(stem.removesuffix("/main").removesuffix("/mod"))

    @memoised(None)
    def library(self, importer_folder: str, name: str) -> Module | None:
        """The crate of the project that a package knows by a name: its own library, or one that it depends on."""
        package = self._enclosing_package(paths.join(importer_folder, "any"))
        if package is None:
            return None
        own = package if self._library_name(package) == name else None
        found = self._dependencies(package).get(name, own)  # an example may be named for the crate that it depends on
        return self._file(path) if found and self._workspace.has_file(path := self._library_root(found)) else None

    @memoised({})
    def _dependencies(self, package: str) -> dict[str, str | None]:
        """Map the name that code uses for each dependency to its manifest, or to None if it is external."""
        manifest = self._manifest(package)
        found: dict[str, str | None] = {}
        for section in (manifest, *table_at(manifest, "target").values()):
            for kind in _DEPENDENCY_TABLES:
                for key, listed in table_at(section, kind).items():
                    path, is_renamed = self._locate_dependency(package, key, listed)
                    name = self._library_name(path) if path and not is_renamed else _as_identifier(key)
                    found[name] = path or found.get(name)
        return found

    def _locate_dependency(self, package: str, key: str, listed: Any) -> tuple[str | None, bool]:
        """A dependency's manifest, by its own `path`, the workspace's or a patch's; and whether it is renamed."""
        root = self._workspace_root(package)
        places = [(package, listed)]
        if value_at(listed, "workspace"):
            places.append((root, value_at(self._manifest(root), "workspace", "dependencies", key)))
        real_name = next((name for _, entry in places if isinstance(name := value_at(entry, "package"), str)), key)
        places += [(root, value_at(patch, real_name)) for patch in table_at(self._manifest(root), "patch").values()]
        self.memo.spend(len(places))
        for path, entry in places:
            if isinstance(folder := value_at(entry, "path"), str):
                return paths.within(paths.parent(path), posixpath.join(folder, "Cargo.toml")), real_name != key
        return None, real_name != key

    @memoised("")
    def _workspace_root(self, package: str) -> str:
        """The manifest whose shared dependencies and patches apply. Outside a workspace, the package's own."""
        if isinstance(folder := value_at(self._manifest(package), "package", "workspace"), str):
            return paths.within(paths.parent(package), posixpath.join(folder, "Cargo.toml"))
        around = (paths.join(folder, "Cargo.toml") for folder in paths.ancestors(package))
        return next((path for path in around if "workspace" in self._manifest(path)), package)

    def _library_name(self, package: str) -> str:
        manifest = self._manifest(package)
        return _as_identifier(value_at(manifest, "lib", "name") or value_at(manifest, "package", "name"))

    def _library_root(self, package: str) -> str:
        root = value_at(self._manifest(package), "lib", "path")
        return paths.within(paths.parent(package), root if isinstance(root, str) else "src/lib.rs")

    @memoised(frozenset())
    def default_features(self, folder: str) -> frozenset[str]:
        package = self._enclosing_package(paths.join(folder, "any"))
        table = table_at(self._manifest(package), "features") if package else {}
        enabled = {name: [other.partition("/")[0] for other in strings(listed)] for name, listed in table.items()}
        return frozenset(reachable("default", lambda feature: enabled.get(feature, ())))

    def _enclosing_package(self, path: str) -> str | None:
        manifests = (paths.join(folder, "Cargo.toml") for folder in paths.ancestors(path))
        return next(filter(self._workspace.has_file, manifests), None)

    @memoised({})
    def _manifest(self, path: str) -> dict[str, Any]:
        return toml_table(self._workspace.text(path))

    def _file(self, path: str) -> Module:
        return Module(path, self._workspace.unit(path))


def _as_identifier(name: Any) -> str:
    return name.replace("-", "_") if isinstance(name, str) else ""
