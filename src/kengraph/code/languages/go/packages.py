"""Which package of the tree an import path means: by go.mod and go.work, or else by the tree's layout."""

from __future__ import annotations

import posixpath
import re
from collections import Counter

from kengraph.code.facts import EXPORTS
from kengraph.code.resolve.memo import memoised
from kengraph.code.resolve.resolver import Resolver
from kengraph.code.resolve.values import Module, Namespace
from kengraph.code.resolve.workspace import Unit
from kengraph.model import paths
from kengraph.packages.reading import is_example_or_test

_MODULE = re.compile(r'(?m)^[ \t]*+module\s++"?([^\s"]+)')
_LOCAL_REPLACEMENT = re.compile(
    r'(?m)^[ \t]*+(?:replace[ \t]++)?"?([^\s"=]++)"?(?:[ \t]++v[^\s=]++)?[ \t]*+=>[ \t]*+"?(\.[^\s"]*)'
)
_USE_DIRECTIVE = re.compile(r'(?m)^[ \t]*+(?:use[ \t(]++)?"?([^\s"()]++)"?[ \t)]*+(?://.*)?$')  # a folder, in go.work
_NOT_IN_PACKAGE_NAME = re.compile(r"^.*/(?!v\d+$)(go-)?|([-.]go)?([/.]v\d+)?$")
_MAX_REPLACEMENTS = 5_000  # in one manifest
_MAX_PARTS = 100  # of an import path
# The folders of the standard library that have packages below them.
_STANDARD_PARENTS = re.compile(
    r"(archive|compress|container|crypto|database|debug|encoding|go|hash|html|image|index|io|log|math|mime|net|os|path"
    r"|regexp|runtime|sync|testing|text|time|unicode)/"
)


class Packages:
    """A package is a namespace named `folder:name`, since a folder may also hold tests and generators."""

    def __init__(self, resolver: Resolver) -> None:
        self.memo = resolver.memo
        self._resolver = resolver
        self._workspace = resolver.workspace

    def of(self, unit: Unit) -> Namespace | None:
        package = self._resolver.bound(unit, EXPORTS, "package")
        return package.of_kind(Namespace)[0] if package else None

    def files_in(self, folder: str) -> list[Unit]:
        return [file.unit for file in self._resolver.published(f"package {folder}").of_kind(Module) if file.unit]

    def imported(self, unit: Unit, path: str) -> Namespace | None:
        return next(filter(None, map(self._importable, self._folders_for(unit, path))), None)

    @memoised(None)
    def _importable(self, folder: str) -> Namespace | None:
        packages = filter(None, map(self.of, self.files_in(folder)))
        return next((package for package in packages if not package.name.endswith(":main")), None)

    def _folders_for(self, unit: Unit, path: str) -> list[str]:
        folder = paths.parent(unit.path)
        if path.startswith("."):
            return [paths.within(folder, path)]
        modules = self._modules_seen_from(folder)
        if names := [name for name in modules if f"{path}/".startswith(f"{name}/")]:
            name = max(names, key=len)
            return [paths.within(modules[name], path[len(name) + 1 :])]
        around = list(paths.ancestors(unit.path))
        if any(self._workspace.has_file(paths.join(above, "go.mod")) for above in around):
            return [paths.join(modules["std"], path)] if "std" in modules else []
        in_gopath = [paths.join(above, path) for above in around if paths.base_name(above) == "src"]
        root = self._root_path()
        ours = [
            ending
            for start, ending in _root_and_folder_splits(path)
            if start == root or "/" in ending or (not start and "." in ending)  # or too long to be a coincidence
        ]
        return in_gopath + ours

    @memoised({})
    def _modules_seen_from(self, folder: str) -> dict[str, str]:
        """The folder of each module that code in a folder can import."""
        around = (folder, *paths.ancestors(folder))
        own = next((above for above in around if self._workspace.has_file(paths.join(above, "go.mod"))), None)
        used = {module for above in around for module in self._workspace_modules(above)}
        modules = {}
        for name, folders in self._modules().items():
            linked = [found for found in folders if found in used or found == own]
            if meant := linked or [found for found in folders if self._is_published_source(name, found, folder, own)]:
                # Of several with one name, such as copies among test data, the nearest is meant.
                modules[name] = max(meant, key=lambda f: (len(posixpath.commonpath([f, folder])), -f.count("/")))
        for manifest in ("go.mod", "go.work"):
            for above in sorted(paths.ancestors(paths.join(folder, manifest)), key=len):
                modules |= self._replacements(paths.join(above, manifest))
        return modules

    def _is_published_source(self, name: str, module: str, importer: str, own: str | None) -> bool:
        """Whether a module that go.work does not list is the one published under its name, as a sibling checkout is."""
        if is_example_or_test(module, seen_from=importer):
            return False
        if own is None or module in paths.ancestors(own):
            return True
        manifest = self._workspace.text(paths.join(own, "go.mod")) or ""
        if "." not in name.partition("/")[0]:  # it cannot be fetched, and may be spelled like the standard `log`
            return name in manifest.split()
        if own in paths.ancestors(module) and (own_name := _MODULE.search(manifest)):
            # A nested module is published under its repository's path. Under another, it is a copy of a dependency.
            return name.split("/")[:2] == own_name[1].split("/")[:2]
        return True

    @memoised(())
    def _workspace_modules(self, folder: str) -> tuple[str, ...]:
        listed = _USE_DIRECTIVE.findall(self._workspace.text(paths.join(folder, "go.work")) or "")
        return tuple(paths.within(folder, path) for path in listed[:_MAX_REPLACEMENTS])

    @memoised({})
    def _replacements(self, manifest: str) -> dict[str, str]:
        listed = _LOCAL_REPLACEMENT.findall(self._workspace.text(manifest) or "")
        return {name: paths.within(paths.parent(manifest), target) for name, target in listed[:_MAX_REPLACEMENTS]}

    @memoised({})
    def _modules(self) -> dict[str, list[str]]:
        modules: dict[str, list[str]] = {}
        for path in self._workspace.files_named("go.mod"):
            if name := _MODULE.search(self._workspace.text(path) or ""):
                modules.setdefault(name[1], []).append(paths.parent(path))
        return modules

    @memoised(None)
    def _root_path(self) -> str | None:
        """With no go.mod, the root's import path is the one under which most of the tree's packages are imported."""
        root, votes = self._importable(""), Counter[str]()
        for imported in self._resolver.published("imports", True).texts:
            votes.update(
                start for start, ending in _root_and_folder_splits(imported) if ending and self._importable(ending)
            )
            if root and root.name == ":" + _NOT_IN_PACKAGE_NAME.sub("", imported) and "." in imported:
                votes[imported] += 1
        most = max(votes.values(), default=0)
        best = [start for start, count in votes.items() if count == most]
        if len(best) > 1 and root:
            best = [start for start in best if root.name == ":" + _NOT_IN_PACKAGE_NAME.sub("", start)]
        return best[0] if len(best) == 1 else None


def _root_and_folder_splits(path: str) -> list[tuple[str, str]]:
    """Each way to split an import path into the root's import path and a folder. Empty for the standard library."""
    parts = path.split("/")
    if _STANDARD_PARENTS.match(path) or len(parts) > _MAX_PARTS or (len(parts) == 1 and "." not in path):
        return []
    return [("/".join(parts[:count]), "/".join(parts[count:])) for count in range(len(parts) + 1)]
