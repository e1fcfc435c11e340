"""Read which packages a repository provides and requires."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import suppress
from importlib import import_module
from typing import NamedTuple

from kengraph.model import paths
from kengraph.packages.extract import MAX_CHARACTERS
from kengraph.packages.formats import reader_of
from kengraph.packages.reading import is_example_or_test, json_table
from kengraph.packages.statements import InvalidManifestError, Statement, is_name
from kengraph.store.reader import GraphReader

LINKED = frozenset({"pypi", "npm", "go", "cargo", "maven", "nuget"})  # the ecosystems whose manifests are read here
_BY_READER = {"python": "pypi", "npm": "npm", "go": "go", "cargo": "cargo", "maven": "maven"}
_XML_COMMENT = re.compile(r"(?s)<!--.*?(?:-->|\Z)")
_PACKAGE_REFERENCE = re.compile(r"""<PackageReference\s[^<>]*?Include\s*=\s*["']([\w.-]+)["']""")
_COORDINATES = re.compile(r"""["']([\w.-]+:[\w.-]+)(?::[^"'\s]*)?["']""")
_NAMED_COORDINATES = re.compile(r"""\bgroup\s*[:=]\s*["']([\w.-]+)["']\s*,\s*name\s*[:=]\s*["']([\w.-]+)["']""")
_GRADLE_BUILDS = ("build.gradle", "build.gradle.kts")

TextOf = Callable[[str], str | None]


class Package(NamedTuple):
    ecosystem: str
    name: str
    manifest: str  # that provides it or requires it

    @property
    def key(self) -> tuple[str, str]:
        return self.ecosystem, self.name

    @property
    def folder(self) -> str:
        return paths.parent(self.manifest)


class Declared(NamedTuple):
    provided: list[Package]
    required: list[Package]


class Manifest(NamedTuple):
    ecosystem: str
    own: Iterable[str]
    needed: Iterable[str]


def declared_in(graph: GraphReader) -> Declared:
    """An example or a test's fixture provides nothing, since it may be named after a real package."""
    provided: set[Package] = set()
    required: set[Package] = set()
    for path, manifest in _manifests([file.path for file in graph.bulk.files()], graph.bulk.text):
        if not is_example_or_test(paths.parent(path)):
            provided.update(Package(manifest.ecosystem, name, path) for name in filter(is_name, manifest.own))
        required.update(Package(manifest.ecosystem, name, path) for name in filter(is_name, manifest.needed))
    return Declared(sorted(provided), sorted(required))


def _manifests(files: Collection[str], text_of: TextOf) -> Iterator[tuple[str, Manifest]]:
    def text(path: str) -> str:
        found = text_of(path) or ""
        return found if len(found) <= MAX_CHARACTERS else ""

    crates = {}
    for path in files:
        name, (module, _, function) = paths.base_name(path), (reader_of(path) or "").partition(":")
        if name == "Cargo.toml":
            crates[path] = text(path)
        elif module in _BY_READER:
            with suppress(InvalidManifestError):
                read = getattr(import_module(f"kengraph.packages.{module}"), function)
                manifest = _stated(_BY_READER[module], read(text(path)))
                yield path, manifest._replace(own=()) if _is_private_application(name, text(path)) else manifest
        elif name in ("setup.py", "setup.cfg"):
            from kengraph.code.languages.python.projects import read_project

            project = read_project(paths.parent(path), text)
            yield path, Manifest("pypi", [project.name], project.requires)
        elif name.endswith(".csproj"):
            yield path, dotnet_project(path, text)
        elif name in _GRADLE_BUILDS or name.endswith(".versions.toml"):
            yield path, _gradle_project(path, text)
    if crates:
        from kengraph.packages.cargo import read_members

        yield from ((path, _stated("cargo", statements)) for path, statements in read_members(crates))


def _stated(ecosystem: str, statements: Iterable[Statement]) -> Manifest:
    names = [(statement.kind, statement.target.removeprefix("package:")) for statement in statements]
    own, needed = ([name for kind, name in names if kind == wanted] for wanted in ("contains", "depends_on"))
    return Manifest(ecosystem, own, needed)


def _is_private_application(file_name: str, text: str) -> bool:
    manifest = json_table(text) if file_name == "package.json" else {}
    return manifest.get("private") is True and not str(manifest.get("name")).startswith("@")


def dotnet_project(path: str, text_of: Callable[[str], str]) -> Manifest:
    """NuGet ignores the case of a name."""
    shared = (paths.join(folder, "Directory.Build.props") for folder in paths.ancestors(path))
    own, *others = (_XML_COMMENT.sub("", text_of(each)) for each in (path, *shared))
    stated = (re.search(rf"<{tag}>\s*([\w.-]+)\s*</", own) for tag in ("PackageId", "AssemblyName"))
    name = next((found[1] for found in stated if found), paths.without_suffix(paths.base_name(path)))
    needed = [found.lower() for text in (own, *others) for found in _PACKAGE_REFERENCE.findall(text)]
    return Manifest("nuget", [] if re.search(r"(?i)<IsPackable>\s*false", own) else [name.lower()], needed)


def _gradle_project(path: str, text_of: Callable[[str], str]) -> Manifest:
    """A build script is never run, so only coordinates that are literals count."""

    def first(pattern: str, files: Iterable[str]) -> str | None:
        return next((found[1] for file in files if (found := re.search(pattern, text_of(file)))), None)

    text, folder = text_of(path), paths.parent(path)
    needed = [*_COORDINATES.findall(text), *map(":".join, _NAMED_COORDINATES.findall(text))]
    around = (
        paths.join(above, name) for above in paths.ancestors(path) for name in (*_GRADLE_BUILDS, "gradle.properties")
    )
    group = first(r"""(?m)^\s*group(?:\s*=\s*["']?|\s+["'])([\w.-]+)["']?\s*$""", around)
    settings = (paths.join(folder, name) for name in ("settings.gradle", "settings.gradle.kts"))
    name = first(r"""\b(?:artifactId|rootProject\.name)\s*=\s*["']([\w.-]+)["']""", (path, *settings))
    name = name or paths.base_name(folder)
    is_build = paths.base_name(path) in _GRADLE_BUILDS
    return Manifest("maven", [f"{group}:{name}"] if is_build and group and name else [], needed)
