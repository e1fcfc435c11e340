"""Sort the files of a folder by their role, and choose those that its overview is about."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cached_property

from kengraph.frameworks.landmarks import (
    BUILD_SCRIPT,
    FOLDER_MODULE,
    NAMESPACE_ROOT,
    PACKAGE_FILE,
    SCHEMA_LANGUAGES,
    SCRIPT_LANGUAGES,
)
from kengraph.model import paths
from kengraph.model.errors import UnknownNameError, UsageError
from kengraph.model.hints import command
from kengraph.packages.services import only_looks_like_a_manifest
from kengraph.store.overview import File
from kengraph.store.reader import GraphReader

_ROLES = {
    "vendored": paths.VENDORED,
    "tests": re.compile(r"(?:^|/)(?:e2e|cypress|__mocks__|src/\w+Test|\w+[-_]tests?)/|\.(?:stories|e2e-spec)\.\w+$"),
    "migrations": re.compile(r"(?i)(?:^|/)(?:migrations?|migrate|versions)/(?:.*/)?(?:v?\d|[\da-f]{7,}_|\w*snapshot)"),
    "translations": re.compile(r"(?:^|/)(?:langs?|locales?|i18n|translations?)/[a-z]{2}(?:[_-]\w+)?(?:/|\.\w+$)"),
    "tooling": re.compile(r"(?:^|/)\."),
}
# Only at the top of a package: `shop/test/` is a library for tests, and `templates/docs/` has pages.
_AT_TOP = re.compile(
    r"(?:^|(?<=/))(?:(?P<tests>test|spec)|(?P<tooling>scripts?|benchmarks?|docs?)|(?P<examples>samples?|demos?))/"
)
_EXAMPLES = re.compile(r"(?:^|/)_?examples?/")
_NOTES_PER_SOURCE_FILE = 10  # with more, the code is a vault's scripts


class Scope:
    """A folder's files. A folder's path ends in `/`, and the root's is empty."""

    def __init__(self, graph: GraphReader, folder: str) -> None:
        self.graph, self.folder = graph, folder
        everything = graph.overview.files()
        self.by_key = {file.key: file for file in everything}
        self.by_path = {file.path: file for file in everything}
        self.in_folder: dict[str, list[File]] = defaultdict(list)
        for file in everything:
            self.in_folder[folder_of(file.path)].append(file)
        self.repositories = {f"{member}/" for member in graph.summary.repositories()}
        manifests = (path for path in self.by_path if PACKAGE_FILE.fullmatch(paths.base_name(path)))
        manifests = (path for path in manifests if not only_looks_like_a_manifest(path, self.by_path, graph.notes.text))
        self.packages = self.repositories | set(map(folder_of, manifests))
        self._tops = self.packages | {""}
        main_language = next(iter(languages(file for file in everything if file.kind == "module")), "")
        self._script_languages = SCRIPT_LANGUAGES - {main_language}
        self.roles = {
            file.key: self._role(file)
            for file in everything
            if file.kind == "document" or (file.kind == "module" and not file.is_blank)
        }
        self.inside = [file for file in everything if file.path.startswith(folder)]
        self.by_role: dict[str, list[File]] = defaultdict(list)
        for file in self.inside:
            if file.key in self.roles:
                self.by_role[self.roles[file.key]].append(file)
        self._require_files()
        self.role = self._main_role()
        self.files = self.by_role[self.role]
        self.keys = {file.key for file in self.files}
        # All the project's files of that role, since they show what is used and how much.
        self.peers = [self.by_key[key] for key, role in self.roles.items() if role == self.role]

    def text(self, file: File) -> str:
        return self.graph.notes.text(file.path)

    def holds(self, file_key: int) -> bool:
        return file_key in self.by_key and self.by_key[file_key].path.startswith(self.folder)

    def package_of(self, path: str) -> str:
        return next(folder for above in paths.ancestors(path) if (folder := above and f"{above}/") in self._tops)

    def _role(self, file: File) -> str:
        path = file.path
        if paths.is_test(path):
            return "tests"
        if file.kind == "document":
            return next((role for role in ("vendored", "tooling") if _ROLES[role].search(path)), "notes")
        if role := next((role for role, pattern in _ROLES.items() if pattern.search(path)), None):
            return role
        if path in self.graph.generated:
            return "generated"
        if file.language in SCHEMA_LANGUAGES:
            return "schemas"
        for found in _AT_TOP.finditer(path):
            if path[: found.start()] in self._tops and not self._serves_docs(found):
                return str(found.lastgroup)
        if is_example(path):
            return "examples"
        is_build_script = folder_of(path) in self._tops and BUILD_SCRIPT.fullmatch(paths.base_name(path))
        return "tooling" if is_build_script or file.language in self._script_languages else "source"

    def _serves_docs(self, found: re.Match[str]) -> bool:
        """A `docs` folder is the project's own code if it is a module with routes, and no site that is built apart."""
        folder = found.string[: found.end()]
        if not found[0].startswith("doc") or folder in self.packages:
            return False
        files = self.in_folder.get(folder, ())
        is_module = any(FOLDER_MODULE.fullmatch(paths.base_name(file.path)) for file in files)
        return is_module and any(file.key in self._route_files for file in files)

    @cached_property
    def _route_files(self) -> set[int]:
        return {site.file for site in self.graph.overview.sites_to("api_endpoint", "contains")}

    def _require_files(self) -> None:
        path = self.folder.rstrip("/")
        if path in self.by_path:
            raise UsageError(f"`{path}` is a file. Give a folder, or use {command('show', path)}.")
        if path and not self.by_role:
            raise UnknownNameError(f"`{path}` is not a folder with code or notes. {command('overview')} lists those.")

    def _main_role(self) -> str:
        source, notes = (len(self.by_role.get(role, ())) for role in ("source", "notes"))
        has_members = any(member.startswith(self.folder) and member != self.folder for member in self.repositories)
        if source and (has_members or notes <= _NOTES_PER_SOURCE_FILE * source):
            return "source"
        return max(sorted(self.by_role), key=lambda role: len(self.by_role[role]), default="source")


def is_example(path: str) -> bool:
    found = _EXAMPLES.search(path)
    return found is not None and not NAMESPACE_ROOT.search(path[: found.start() + 1])


def folder_of(path: str) -> str:
    return path[: path.rfind("/") + 1]


def lines_of(files: Iterable[File]) -> int:
    return sum(file.lines for file in files)


def languages(files: Iterable[File]) -> dict[str, int]:
    """Their lines in each language, most first."""
    lines: Counter[str] = Counter()
    for file in files:
        lines[file.language] += file.lines
    return dict(sorted(lines.items(), key=lambda pair: (-pair[1], pair[0])))
