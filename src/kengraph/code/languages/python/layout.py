"""Find the file that an import means, in flat, src, namespace and monorepo layouts."""

from __future__ import annotations

import posixpath
import sys

from kengraph.code.languages.python.projects import Project, read_project
from kengraph.code.resolve.memo import memoised
from kengraph.code.resolve.values import Module
from kengraph.code.resolve.workspace import Workspace
from kengraph.model import paths
from kengraph.packages.python import normalised
from kengraph.packages.reading import is_example_or_test

_SUFFIXES = (".py", ".pyi", ".pyw")
_MANIFESTS = ("pyproject.toml", "setup.py", "setup.cfg")
# Modules that came or went since 3.11 are added, so that the Python that runs us makes no difference.
_STANDARD_LIBRARY = (sys.stdlib_module_names - {"test"}) | frozenset(
    "aifc annotationlib asynchat asyncore audioop cgi cgitb chunk compression crypt distutils imghdr imp lib2to3 "  # noqa: SIM905
    "mailcap msilib nis nntplib ossaudiodev pipes profiling smtpd sndhdr spwd sunau telnetlib uu xdrlib".split()
)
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
            found_here = self._module_at(paths.join(paths.parent(package.path), name))
            return found_here or (
                self._remapped_subpackage(self.module_name(package.path), name) if self._remapped_packages() else None
            )
        if package.unit is not None or self._workspace.has_file(package.path):
            return None
        if renamed := self._remapped_subpackage(package.name.replace("/", "."), name):
            return renamed
        places = [package.path, *(paths.join(root, package.name) for root in self._project_roots() if package.name)]
        found = [
            module
            for place in places
            if (module := self._module_at(paths.join(place, name), paths.join(package.name, name)))
        ]
        return min(found, key=lambda module: module.unit is None, default=None)

    @memoised("")
    def module_name(self, path: str) -> str:
        folders = list(paths.ancestors(path))
        renamed = [(folder, name) for _, name, folder in self._remapped_packages() if folder in folders]
        if renamed:
            folder, package = max(renamed, key=lambda found: len(found[0]))
            inside = paths.without_suffix(path[len(folder) :].lstrip("/")).replace("/", ".")
            return f"{package}.{inside}".removesuffix(".__init__")
        packages = [folder for folder in folders if self._is_package(folder) and folder]
        declared = next(filter(self._project_roots().__contains__, folders))
        root = declared
        # A package below a plain folder is a top-level one, unless that folder is a namespace inside `src`.
        if packages and len(packages[-1]) > len(declared) and paths.base_name(declared) != "src":
            root = paths.parent(packages[-1])
        name = paths.without_suffix(path[len(root) :].lstrip("/")).replace("/", ".")
        return name.removesuffix(".__init__")

    @memoised(())
    def _absolute(self, folder: str, name: str) -> tuple[Module, ...]:
        """The modules that an absolute import could mean, best first. Two are enough: a file never imports itself."""
        relative, top = name.replace(".", "/"), name.partition(".")[0]
        if renamed := self._in_remapped_package(folder, name):
            return (renamed,)
        modules: list[Module] = []
        namespaces: list[Module] = []
        for root in self._roots_for(folder, top in _STANDARD_LIBRARY):
            if (
                self._module_at(paths.join(root, top), top)
                and (found := self._module_at(paths.join(root, relative), relative))
                and self._can_import_from(folder, root, top)
            ):
                (modules if self._workspace.has_file(found.path) else namespaces).append(found)
            if len(modules) == 2:
                break
        if len(modules) == 2 and self._is_ambiguous(folder, modules, len(relative)):
            return (AMBIGUOUS,)
        return tuple(modules + ([] if top in _STANDARD_LIBRARY else namespaces))

    def _in_remapped_package(self, importer: str, name: str) -> Module | None:
        """A module of a package that its manifest maps to a folder of another name. The longest name counts."""
        fitting = [
            (package, folder, project)
            for project, package, folder in self._remapped_packages()
            if f"{name}.".startswith(f"{package}.") and self._provides(project, name.partition(".")[0], importer)
        ]
        near = [found for found in fitting if _is_inside(importer, found[2])]
        if not near and len({project for *_, project in fitting}) > 1:
            return AMBIGUOUS
        for package, folder, _ in sorted(near or fitting, key=lambda found: (-len(found[0]), -len(found[2]))):
            stem = paths.join(folder, name[len(package) + 1 :].replace(".", "/"))
            if found := self._module_at(stem, name.replace(".", "/")):
                return found
        return None

    def _remapped_subpackage(self, package: str, name: str) -> Module | None:
        folders = {folder for _, renamed, folder in self._remapped_packages() if renamed == f"{package}.{name}"}
        return self._module_at(folders.pop(), f"{package}.{name}".replace(".", "/")) if len(folders) == 1 else None

    def _can_import_from(self, importer: str, root: str, top: str) -> bool:
        if _is_inside(importer, root) or root in self._declared_roots(importer):
            return True
        project = next((around for around in (root, *paths.ancestors(root)) if around in self._projects()), "")
        return self._provides(project, top, importer)

    @memoised(False)
    def _provides(self, project: str, top: str, importer: str) -> bool:
        """Whether a top-level name can mean a project's module, and not the dependency that has the same name."""
        other = self._project(project)
        around = [self._project(folder) for folder in (importer, *paths.ancestors(importer))]
        if _is_inside(importer, project) or any(project in own.linked or other.name in own.members for own in around):
            return True
        required = {name for own in around for name in own.requires}
        if normalised(top) not in required:
            return is_example_or_test(importer) or not is_example_or_test(project, seen_from=importer)
        is_required_distribution = not other.name or other.name in required
        return is_required_distribution and normalised(top) not in other.requires and not is_example_or_test(project)

    def _is_ambiguous(self, folder: str, modules: list[Module], name_length: int) -> bool:
        """Whether nothing favours the first module: not nearness, a declared root, or the other being an example."""
        root = paths.without_suffix(modules[0].path).removesuffix("/__init__")[:-name_length].rstrip("/")
        project = paths.parent(root) if paths.base_name(root) == "src" else root
        is_near = f"{folder}/".startswith(f"{project}/") or not project or root in self._declared_roots(folder)
        return not is_near and len({paths.file_category(module.path) for module in modules}) == 1

    def _declared_roots(self, folder: str) -> list[str]:
        roots = [posixpath.normpath(root) for root in self._workspace.settings.import_roots]
        return roots + [root for project in (folder, *paths.ancestors(folder)) for root in self._project(project).roots]

    @memoised(())
    def _roots_for(self, folder: str, is_standard: bool) -> tuple[str, ...]:
        """The enclosing folders that are not packages, nearest first, and then the roots of the other projects."""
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
        for project in self._projects():
            if project and self._is_package(project):
                continue
            for root in [*self._project(project).roots, paths.join(project, "src"), project]:
                if not root or (self._workspace.has_folder(root) and not self._is_package(root)):
                    roots.append(root)
        return tuple(dict.fromkeys(roots))

    @memoised(())
    def _projects(self) -> tuple[str, ...]:
        projects = {paths.parent(path) for name in _MANIFESTS for path in self._workspace.files_named(name)}
        return tuple(sorted(projects | {""}, key=lambda folder: (paths.file_category(folder + "/"), folder)))

    @memoised(())
    def _remapped_packages(self) -> tuple[tuple[str, str, str], ...]:
        """Each package in a folder of another name: its project, its name and that folder."""
        return tuple((project, *pair) for project in self._projects() for pair in self._project(project).renamed)

    @memoised(Project())
    def _project(self, folder: str) -> Project:
        return read_project(folder, self._workspace.text)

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


def _is_inside(folder: str, outer: str) -> bool:
    return not outer or f"{folder}/".startswith(f"{outer}/")
