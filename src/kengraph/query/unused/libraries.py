"""Tell libraries, whose public definitions others may use, from applications."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from kengraph.code.usage import NEVER, Usage
from kengraph.model import paths
from kengraph.packages.services import only_looks_like_a_manifest
from kengraph.query.unused.program import Program, pattern

_SOURCE_FOLDERS = ("", "src", "lib", "source")
_BUILT_FILE = re.compile(r'"(?:\./)?([\w@./*-]+)\.[cm]?[jt]sx?"')


class Libraries:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._in_folder: dict[str, list[int]] = defaultdict(list)
        for key, file in program.files.items():
            self._in_folder[paths.parent(file.path)].append(key)
        self._package_of = cache(self._nearest_package)
        self._is_library = cache(self._judge)
        self._has_application = cache(self._any_application)
        self._served = self._paths_of(program.graph.usage.route_files() & program.usages.keys())
        mains = (node for node in program.nodes.values() if node.kind == "function" and node.file in program.usages)
        self._mains = self._paths_of(
            {node.file for node in mains if pattern(program.usages[node.file].main_names).fullmatch(node.name)}
        )
        self.folders: set[str] = set()  # those that were taken for libraries

    def has(self, file: int) -> bool:
        usage = self._program.usages[file]
        if usage.manifest == NEVER:
            return False
        folder = self._package_of(paths.parent(self._program.files[file].path), usage.manifest)
        if folder is None or not self._is_library(folder, usage):
            return False
        self.folders.add(folder)
        return True

    def entry_files(self) -> Iterator[int]:
        """The sources of the files that manifests export. Those are often built, so only their names are compared."""
        program, named = self._program, cache(self._exported)
        for file, usage in program.usages.items():
            path = program.files[file].path
            folder = self._package_of(paths.parent(path), usage.manifest) if usage.exports_from_entry_files else None
            if folder is not None and (exported := named(folder, usage)):
                inside = paths.without_suffix(path[len(folder) :].lstrip("/"))
                top, _, rest = inside.partition("/")
                if exported.fullmatch(inside) or (top in _SOURCE_FOLDERS and exported.fullmatch(rest)):
                    yield file

    def _exported(self, folder: str, usage: Usage) -> re.Pattern[str] | None:
        text, names = self._manifest_text(folder, usage), {"index", "main"}
        for built in _BUILT_FILE.findall(text):
            parts = built.removesuffix(".d").split("/")
            names.update("/".join(parts[start:]) for start in range(len(parts)))
        if not pattern(usage.library).search(text):
            return None
        return re.compile("(?:{})(?:/index)?".format("|".join(re.escape(name).replace(r"\*", ".*") for name in names)))

    def _judge(self, folder: str, usage: Usage) -> bool:
        text = self._manifest_text(folder, usage)
        if pattern(usage.application).search(text):
            return False
        if pattern(usage.library).search(text):
            return True
        if usage.exports_from_entry_files:
            return False
        served = [path for path, other in self._served if other.manifest == usage.manifest]
        mains = [path for path, other in self._mains if other.manifest == usage.manifest]
        if usage.main_marks_application:  # then the other packages are its parts
            return not (served or mains or self._has_application(usage))
        is_served = any(folder in paths.ancestors(path) for path in served)
        return not is_served and not any(
            pattern(usage.main_file).fullmatch(path[len(folder) :].lstrip("/")) for path in mains
        )

    def _any_application(self, usage: Usage) -> bool:
        folders = (folder for folder in list(self._in_folder) if self._manifests(folder, usage.manifest))
        own = (folder for folder in folders if paths.file_category(f"{folder}/") is paths.FileCategory.SOURCE)
        return any(pattern(usage.application).search(self._manifest_text(folder, usage)) for folder in own)

    def _nearest_package(self, folder: str, manifest: str) -> str | None:
        if self._manifests(folder, manifest):
            return folder
        return self._package_of(paths.parent(folder), manifest) if folder else None

    def _manifests(self, folder: str, manifest: str) -> list[int]:
        beside = {self._program.files[key].path: key for key in self._in_folder[folder]}
        return [
            key
            for path, key in beside.items()
            if pattern(manifest).fullmatch(paths.base_name(path))
            and not only_looks_like_a_manifest(path, beside, lambda found: self._program.text(beside[found]).text)
        ]

    def _manifest_text(self, folder: str, usage: Usage) -> str:
        return "\n".join(self._program.text(key).text for key in self._manifests(folder, usage.manifest))

    def _paths_of(self, files: set[int]) -> list[tuple[str, Usage]]:
        found = ((self._program.files[file].path, self._program.usages[file]) for file in files)
        return [(path, usage) for path, usage in found if paths.file_category(path) is paths.FileCategory.SOURCE]
