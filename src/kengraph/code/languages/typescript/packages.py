"""Find the file that an import specifier means: relative, through tsconfig `paths`, or in a workspace package."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

from kengraph.code.resolve.manifests import json_table, strings, table_at, value_at
from kengraph.code.resolve.memo import memoised
from kengraph.code.resolve.workspace import Workspace
from kengraph.model import paths

_TRIED = (".ts", ".tsx", ".d.ts", ".js", ".jsx", ".mjs", ".cjs", ".mts", ".cts", ".vue", ".svelte")
# An import names the file that the compiler will write. These are its possible sources.
_SOURCES = {
    ".js": (".ts", ".tsx", ".d.ts"),
    ".jsx": (".tsx",),
    ".mjs": (".mts", ".d.mts", ".ts"),
    ".cjs": (".cts", ".d.cts", ".ts"),
    ".d.ts": (".ts", ".tsx"),
    ".d.mts": (".mts", ".ts"),
    ".d.cts": (".cts", ".ts"),
}
_ENTRY_KEYS = ("source", "types", "typings", "module", "main")
_OUTPUT_FOLDER = re.compile(r"^(?:dist|build|out|lib|es|esm|cjs|types)/(?:(?:src|esm|cjs|types)/)?")
_MAX_STARS = 4  # in a pattern's target; each is replaced by a part of the specifier


class Packages:
    def __init__(self, workspace: Workspace) -> None:
        self.memo = workspace.memo
        self._workspace = workspace

    @memoised(None)
    def find(self, folder: str, specifier: str) -> str | None:
        specifier = specifier.partition("?")[0]
        if re.match(r"\.\.?(/|$)", specifier):
            return self._at(_within(folder, specifier))
        return next(filter(None, self._candidates(folder, specifier)), None)

    def _candidates(self, folder: str, specifier: str) -> Iterator[str | None]:
        for config in self._configs_for(folder):
            base, mapped = self._option(config, "baseUrl"), self._option(config, "paths")
            root = _within(base[0], base[1]) if base and isinstance(base[1], str) else None
            if mapped:
                start = mapped[0] if root is None else root
                yield from (self._at(_within(start, target)) for target in _mapped(mapped[1], specifier))
            if root is not None:
                yield self._at(_within(root, specifier))
        if specifier.startswith("#") and (package := self._nearest(folder, "package.json")):
            targets = _mapped(self._json(package).get("imports"), specifier)
            yield from (self._built_from(paths.parent(package), target) for target in targets)
        for root in self._workspace.settings.import_roots:
            yield self._at(_within(root, specifier))
        name, rest = _split(specifier)
        if (package := self._by_name().get(name)) is not None:
            yield from self._in_package(package, rest)

    def _in_package(self, package: str, rest: str) -> Iterator[str | None]:
        manifest = self._json(paths.join(package, "package.json"))
        exports = manifest.get("exports")
        if not (isinstance(exports, dict) and any(key.startswith(".") for key in exports)):
            exports = {".": exports}
        entries = [rest] if rest else strings([manifest.get(key) for key in _ENTRY_KEYS])
        for entry in chain(_mapped(exports, f"./{rest}" if rest else "."), entries, [rest or "index"]):
            yield self._built_from(package, entry)

    def _built_from(self, package: str, entry: str) -> str | None:
        """A manifest usually points at build output, which is not indexed: look for its source too."""
        entry = posixpath.normpath(entry)
        source = _OUTPUT_FOLDER.sub("", entry)
        places = (entry, f"src/{source}", source)
        return next(filter(None, (self._file_or_index(_within(package, place)) for place in places)), None)

    @memoised(None)
    def _at(self, path: str) -> str | None:
        if found := self._file(path):
            return found
        if self._workspace.has_file(paths.join(path, "package.json")):
            return next(filter(None, self._in_package(path, "")), None)
        return self._file(paths.join(path, "index"))

    def _file_or_index(self, path: str) -> str | None:
        return self._file(path) or self._file(paths.join(path, "index"))

    def _file(self, path: str) -> str | None:
        written = next((suffix for suffix in _SOURCES if path.endswith(suffix)), "")
        sources = [path.removesuffix(written) + suffix for suffix in _SOURCES.get(written, ())]
        exact = [path] if path.endswith(_TRIED) else []
        return next(filter(self._workspace.has_file, [*sources, *exact, *(path + suffix for suffix in _TRIED)]), None)

    @memoised(())
    def _configs_for(self, folder: str) -> tuple[str, ...]:
        """The nearest one, and those that it refers to, where a solution file leaves the options to them."""
        config = self._nearest(folder, "tsconfig.json", "jsconfig.json")
        if config is None:
            return ()
        references = self._json(config).get("references")
        listed = [value_at(item, "path") for item in references] if isinstance(references, list) else []
        return (config, *(_within(paths.parent(config), path) for path in strings(listed) if path.endswith(".json")))

    @memoised(None)
    def _option(self, config: str, name: str) -> tuple[str, Any] | None:
        """A compiler option, with the folder of the file that sets it."""
        settings, folder = self._json(config), paths.parent(config)
        if name in (options := table_at(settings, "compilerOptions")):
            return folder, options[name]
        for extended in reversed(strings(settings.get("extends"))):
            package, rest = _split(extended)
            start = folder if extended.startswith(".") else self._by_name().get(package)
            if start is not None:
                path = _within(start, extended if extended.startswith(".") else rest or "tsconfig.json")
                if found := self._option(path if path.endswith(".json") else path + ".json", name):
                    return found
        return None

    def _nearest(self, folder: str, *names: str) -> str | None:
        places = (paths.join(around, name) for around in (folder, *paths.ancestors(folder)) for name in names)
        return next(filter(self._workspace.has_file, places), None)

    @memoised({})
    def _by_name(self) -> dict[str, str]:
        """The folder of each package. One under a folder of tests is a fixture, which may imitate a dependency."""
        manifests = sorted(self._workspace.files_named("package.json"), key=lambda path: -path.count("/"))
        named = [(self._json(path).get("name"), path) for path in manifests if not paths.is_test(path)]
        return {name: paths.parent(path) for name, path in named if isinstance(name, str)}

    @memoised({})
    def _json(self, path: str) -> dict[str, Any]:
        return json_table(self._workspace.text(path))


def _within(folder: str, relative: str) -> str:
    return paths.within(folder, relative.replace("${configDir}", ".").lstrip("/"))


def _split(specifier: str) -> tuple[str, str]:
    """A package's name, and the path inside it."""
    parts, length = specifier.split("/"), 2 if specifier.startswith("@") else 1
    return "/".join(parts[:length]), "/".join(parts[length:])


def _mapped(table: Any, specifier: str) -> Iterable[str]:
    """The targets of the pattern that fits best: an exact one, or else the one with the longest prefix."""
    if not isinstance(table, dict):
        return []
    if specifier in table:
        return strings(table[specifier])
    for pattern in sorted((key for key in table if "*" in key), key=lambda key: -key.index("*")):
        prefix, _, suffix = pattern.partition("*")
        if specifier.startswith(prefix) and specifier[len(prefix) :].endswith(suffix):
            middle = specifier[len(prefix) : len(specifier) - len(suffix)]
            return (
                target.replace("*", middle) for target in strings(table[pattern]) if target.count("*") <= _MAX_STARS
            )
    return []
