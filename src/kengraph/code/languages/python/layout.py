"""Find the file that an import means, in flat, src, namespace and monorepo layouts."""

from __future__ import annotations

import configparser
import posixpath
import sys
from collections.abc import Iterator
from typing import Any

from kengraph.code.resolve.manifests import toml_table
from kengraph.code.resolve.memo import memoised
from kengraph.code.resolve.values import Module
from kengraph.code.resolve.workspace import Workspace
from kengraph.model import paths

_SUFFIXES = (".py", ".pyi", ".pyw")
_MANIFESTS = ("pyproject.toml", "setup.py", "setup.cfg")
# Modules that came or went since 3.11 are added, so that the Python that runs us makes no difference.
_STANDARD_LIBRARY = (sys.stdlib_module_names - {"test"}) | frozenset(
    "aifc annotationlib asynchat asyncore audioop cgi cgitb chunk compression crypt distutils imghdr imp lib2to3 "  # noqa: SIM905
    "mailcap msilib nis nntplib ossaudiodev pipes profiling smtpd sndhdr spwd sunau telnetlib uu xdrlib".split()
)
# Where in pyproject.toml each build or test tool is told of folders that hold top-level packages.
_ROOT_SETTINGS = (
    ("setuptools", "package-dir", ""),
    ("setuptools", "packages", "find", "where"),
    ("poetry", "packages", "from"),
    ("pdm", "build", "package-dir"),
    ("maturin", "python-source"),
    ("uv", "build-backend", "module-root"),
    ("pytest", "pythonpath"),
    ("pytest", "ini_options", "pythonpath"),
    ("pyright", "extraPaths"),
)
_FIND_SECTION = "options.packages.find"
_MAX_SECTION = 5_000  # characters
_MAX_ROOTS = 1_000  # that one project declares
AMBIGUOUS = Module("/", None)  # several other projects of the tree have a module of that name


class Layout:
    def __init__(self, workspace: Workspace) -> None:
        self.memo = workspace.memo
        self._workspace = workspace

    def find(self, importer: str, name: str) -> Module | None:
        dots = len(name) - len(name.lstrip("."))
        parts = name[dots:].split(".") if name[dots:] else []
        if dots:
            folders = list(paths.ancestors(importer))
            return self._module_at(paths.join(folders[dots - 1], "/".join(parts))) if dots <= len(folders) else None
        found = self._absolute(paths.parent(importer), name)
        return next((module for module in found if module.path != importer), None) if parts else None

    def submodule(self, package: Module, name: str) -> Module | None:
        """A namespace package can have portions under several roots."""
        is_regular = paths.without_suffix(paths.base_name(package.path)) == "__init__"
        if is_regular:
            return self._module_at(paths.join(paths.parent(package.path), name))
        if package.unit is not None or self._workspace.has_file(package.path):
            return None
        places = [package.path, *(paths.join(root, package.name) for root in self._project_roots() if package.name)]
        found = [
            module
            for place in places
            if (module := self._module_at(paths.join(place, name), paths.join(package.name, name)))
        ]
        return min(found, key=lambda module: module.unit is None, default=None)

    def module_name(self, path: str) -> str:
        folders = list(paths.ancestors(path))
        packages = [folder for folder in folders if self._is_package(folder) and folder]
        declared = next(folder for folder in folders if folder in self._project_roots())
        root = declared
        # A package below a plain folder is a top-level one, unless that folder is a namespace inside `src`.
        if packages and len(packages[-1]) > len(declared) and paths.base_name(declared) != "src":
            root = paths.parent(packages[-1])
        name = paths.without_suffix(path[len(root) :].lstrip("/")).replace("/", ".")
        return name.removesuffix(".__init__")

    @memoised(())
    def _absolute(self, folder: str, name: str) -> tuple[Module, ...]:
        """What the name could mean, best first. Two are enough: a file never imports itself."""
        relative, top = name.replace(".", "/"), name.partition(".")[0]
        modules: list[Module] = []
        namespaces: list[Module] = []
        for root in self._roots_for(folder, top in _STANDARD_LIBRARY):
            if self._module_at(paths.join(root, top), top) and (
                found := self._module_at(paths.join(root, relative), relative)
            ):
                (modules if self._workspace.has_file(found.path) else namespaces).append(found)
            if len(modules) == 2:
                break
        if len(modules) == 2 and self._are_rivals(folder, modules, len(relative)):
            return (AMBIGUOUS,)
        return tuple(modules + ([] if top in _STANDARD_LIBRARY else namespaces))

    def _are_rivals(self, folder: str, modules: list[Module], name_length: int) -> bool:
        """Whether nothing speaks for the first over the second: not nearness, a setting, or being no example."""
        root = paths.without_suffix(modules[0].path).removesuffix("/__init__")[:-name_length].rstrip("/")
        project = paths.parent(root) if paths.base_name(root) == "src" else root
        is_near = f"{folder}/".startswith(f"{project}/") or not project or root in self._declared_around(folder)
        return not is_near and len({paths.standing(module.path) for module in modules}) == 1

    def _declared_around(self, folder: str) -> list[str]:
        roots = [posixpath.normpath(root) for root in self._workspace.settings.import_roots]
        for project in (folder, *paths.ancestors(folder)):
            roots += [posixpath.normpath(paths.join(project, root)) for root in self._declared_roots(project)]
        return roots

    @memoised(())
    def _roots_for(self, folder: str, is_standard: bool) -> tuple[str, ...]:
        """The folders around a file that are no packages, nearest first, and then the roots of the other projects."""
        folders, declared = [folder, *paths.ancestors(folder)], self._project_roots()
        outermost = max((number for number, f in enumerate(folders) if self._is_package(f)), default=-1)
        roots = []
        for number, around in enumerate(folders):
            if around in declared or (number > outermost and not is_standard):
                roots += [root for root in declared if paths.parent(root) == around and paths.base_name(root) == "src"]
                roots.append(around)
        if is_standard:
            return tuple(root for root in roots if not self._is_package(root))
        inside_packages = [around for around in folders if not self._is_package(around)]
        return tuple(dict.fromkeys([*roots, *declared, *inside_packages]))

    @memoised(())
    def _project_roots(self) -> tuple[str, ...]:
        roots = [posixpath.normpath(root).strip("./") for root in self._workspace.settings.import_roots]
        projects = {paths.parent(path) for name in _MANIFESTS for path in self._workspace.files_named(name)}
        for project in sorted(projects | {""}, key=lambda folder: (paths.standing(folder + "/"), folder)):
            if project and self._is_package(project):
                continue
            for folder in [*self._declared_roots(project), "src", "."]:
                root = paths.within(project, folder)
                if not root or (self._workspace.has_folder(root) and not self._is_package(root)):
                    roots.append(root)
        return tuple(dict.fromkeys(roots))

    @memoised(())
    def _declared_roots(self, project: str) -> tuple[str, ...]:
        tools = toml_table(self._workspace.text(paths.join(project, "pyproject.toml"))).get("tool")
        roots = [root for keys in _ROOT_SETTINGS for root in _strings_at(tools, keys)]
        roots += map(paths.parent, _strings_at(tools, ("hatch", "build", "targets", "wheel", "packages")))
        roots += _searched_by_setuptools(self._workspace.text(paths.join(project, "setup.cfg")) or "")
        return tuple(roots[:_MAX_ROOTS])

    @memoised(None)
    def _module_at(self, stem: str, name: str = "") -> Module | None:
        is_folder = not stem or self._workspace.has_folder(stem)
        candidates = [paths.join(stem, "__init__") + suffix for suffix in _SUFFIXES] if is_folder else []
        for path in candidates + [stem + suffix for suffix in _SUFFIXES]:
            if self._workspace.has_file(path):
                return Module(path, self._workspace.unit(path))
        return Module(stem, None, name=name) if is_folder else None

    @memoised(False)
    def _is_package(self, folder: str) -> bool:
        return any(self._workspace.has_file(paths.join(folder, "__init__") + suffix) for suffix in _SUFFIXES)


def _searched_by_setuptools(setup_cfg: str) -> list[str]:
    """Only the start of one section is parsed, as configparser is quadratic in what it rejects."""
    _, header, rest = f"\n{setup_cfg}".partition(f"\n[{_FIND_SECTION}]")
    section = configparser.ConfigParser(interpolation=None)
    try:
        section.read_string(header + rest.partition("\n[")[0][:_MAX_SECTION])
    except configparser.Error:
        return []
    return section.get(_FIND_SECTION, "where", fallback="").split()


def _strings_at(value: Any, keys: tuple[str, ...]) -> Iterator[str]:
    if isinstance(value, list):
        for item in value:
            yield from _strings_at(item, keys)
    elif keys and isinstance(value, dict):
        yield from _strings_at(value.get(keys[0]), keys[1:])
    elif not keys and isinstance(value, str):
        yield value
