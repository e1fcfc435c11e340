"""Read what a project's manifests say about imports: where its packages lie, and what it depends on."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from kengraph.model import paths
from kengraph.model.ini import ini_section
from kengraph.packages.python import normalised
from kengraph.packages.reading import strings, table_at, toml_table, value_at

# The settings under [tool] in pyproject.toml that list folders of top-level packages.
_ROOT_SETTINGS = (
    ("setuptools", "packages", "find", "where"),
    ("pdm", "build", "package-dir"),
    ("maturin", "python-source"),
    ("uv", "build-backend", "module-root"),
    ("pytest", "pythonpath"),
    ("pytest", "ini_options", "pythonpath"),
    ("pyright", "extraPaths"),
)
_REQUIREMENTS_FILES = ("requirements.txt", "requirements-dev.txt", "dev-requirements.txt")
_NAME = re.compile(r"\s*+([A-Za-z0-9][\w.-]*+)(?![/:+])")
_LOCAL_PATH = re.compile(r"(?:^(?:-e|--editable)[ =]++|^(?=\.)|file:(?:/*+\$?\{\w+(?::uri)?\}/)?)(?!file:)([\w./-]++)")
# setup.py is never run, so only an argument that is a literal counts.
_SETUP_NAME = re.compile(r"""\bname\s*+=\s*+["']([\w.-]++)["']""")
_SETUP_REQUIRES = re.compile(r"""\binstall_requires\s*+=\s*+\[((?:[^\[\]]|\[[\w, -]*+\])*+)""")
_SETUP_FOLDERS = re.compile(r"\bpackage_dir\s*+=\s*+\{([^{}]*+)")
_STRING = r"""["']([^"'\n]*+)["']"""
_MAX_FOLDERS = 1_000  # that one project declares


class Project(NamedTuple):
    """Names of distributions are normalised, and folders are relative to the root of the tree."""

    name: str = ""
    roots: tuple[str, ...] = ()  # folders that hold top-level packages
    renamed: tuple[tuple[str, str], ...] = ()  # each package whose folder has another name, with that folder
    requires: frozenset[str] = frozenset()
    linked: frozenset[str] = frozenset()  # the folders of the projects that it depends on by path
    members: frozenset[str] = frozenset()  # the names of the dependencies that are workspace members


def read_project(folder: str, text_of: Callable[[str], str | None]) -> Project:
    def text(name: str) -> str:
        return text_of(paths.join(folder, name)) or ""

    pyproject, setup_cfg, setup_py = toml_table(text("pyproject.toml")), text("setup.cfg"), text("setup.py")
    tools = table_at(pyproject, "tool")
    hatch = table_at(toml_table(text("hatch.toml")), "build") or table_at(tools, "hatch", "build")
    package_folders = [
        *_setuptools_packages(tools, setup_cfg, setup_py),
        *_hatch_packages(hatch),
        *_poetry_packages(tools),
    ]
    package_folders += [("", root) for keys in _ROOT_SETTINGS for root in _strings_at(tools, keys)]
    roots, renamed = [], []
    for written_name, written in package_folders[:_MAX_FOLDERS]:
        package, path = written_name.strip("./").replace("/", "."), paths.within(folder, written)
        ending = "/" + package.replace(".", "/")
        if not package:
            roots.append(path)
        elif f"/{path}".endswith(ending) and path != folder:
            roots.append(path[: -len(ending)])
        else:
            renamed.append((package, path))

    requirements = _requirements(pyproject, setup_cfg, setup_py)
    requirements += [line.strip() for name in _REQUIREMENTS_FILES for line in text(name).splitlines()]
    sources = table_at(tools, "uv", "sources")
    tables = [sources, *_poetry_dependencies(tools)]
    linked = [path for table in tables for entry in table.values() for path in _strings_at(entry, ("path",))]
    linked += [found[1] for line in requirements if (found := _LOCAL_PATH.search(line))]
    names = [value_at(pyproject, "project", "name"), value_at(tools, "poetry", "name")]
    names += [
        value_at(ini_section(setup_cfg, "metadata"), "name"),
        *_SETUP_NAME.findall(setup_py.partition("setup(")[2]),
    ]
    name = normalised(next(iter(strings(names)), ""))
    requires = {normalised(found[1]) for line in requirements if (found := _NAME.match(line))}
    return Project(
        name,
        tuple(roots),
        tuple(renamed),
        frozenset(requires - {name}),  # its extras may name one another
        frozenset(paths.within(folder, path) for path in linked),
        frozenset(normalised(key) for key, source in sources.items() if value_at(source, "workspace")),
    )


def _setuptools_packages(tools: dict[str, Any], setup_cfg: str, setup_py: str) -> Iterator[tuple[str, str]]:
    """Pairs of a package and its folder, as for Hatch and Poetry. A folder of top-level packages has an empty name."""
    yield from _pairs(table_at(tools, "setuptools", "package-dir"))
    for line in re.split(r"[\n,]", value_at(ini_section(setup_cfg, "options"), "package_dir") or ""):
        package, is_pair, folder = line.partition("=")
        if is_pair:
            yield package.strip(), folder.strip()
    searched = value_at(ini_section(setup_cfg, "options.packages.find"), "where") or ""
    yield from (("", folder) for folder in searched.split())
    for table in _SETUP_FOLDERS.findall(setup_py):
        yield from re.findall(rf"{_STRING}\s*+:\s*+{_STRING}\s*+(?:,|$)", table)


def _hatch_packages(build: dict[str, Any]) -> Iterator[tuple[str, str]]:
    options = build | table_at(build, "targets", "wheel")
    sources = options.get("sources")
    yield from (("", folder) for folder in strings(sources) if isinstance(sources, list))
    yield from ((package, folder) for folder, package in _pairs(table_at(sources)))
    yield from ((package, folder) for folder, package in _pairs(table_at(options, "force-include")))
    yield from (("", paths.parent(package.rstrip("/"))) for package in strings(options.get("packages")))


def _poetry_packages(tools: dict[str, Any]) -> Iterator[tuple[str, str]]:
    listed = value_at(tools, "poetry", "packages")
    for entry in listed if isinstance(listed, list) else ():
        options = dict(_pairs(table_at(entry)))
        included = options.get("include", "").partition("*")[0].strip("/") if options.get("to") else ""
        yield paths.join(options.get("to", ""), included), paths.join(options.get("from", ""), included)


def _requirements(pyproject: dict[str, Any], setup_cfg: str, setup_py: str) -> list[str]:
    lists = [value_at(pyproject, "project", key) for key in ("dependencies", "optional-dependencies")]
    lists += [pyproject.get("dependency-groups"), value_at(pyproject, "tool", "pdm", "dev-dependencies")]
    lists += [list(table) for table in _poetry_dependencies(table_at(pyproject, "tool"))]
    lists += (value_at(ini_section(setup_cfg, "options"), "install_requires") or "").splitlines()
    lists += [re.findall(_STRING, listed) for listed in _SETUP_REQUIRES.findall(setup_py)]
    return strings(lists)


def _poetry_dependencies(tools: dict[str, Any]) -> list[dict[str, Any]]:
    groups = [table_at(group, "dependencies") for group in table_at(tools, "poetry", "group").values()]
    return [table_at(tools, "poetry", "dependencies"), table_at(tools, "poetry", "dev-dependencies"), *groups]


def _pairs(table: dict[str, Any]) -> Iterator[tuple[str, str]]:
    return ((key, value) for key, value in table.items() if isinstance(value, str))


def _strings_at(value: Any, keys: tuple[str, ...]) -> Iterator[str]:
    if isinstance(value, list):
        for item in value:
            yield from _strings_at(item, keys)
    elif keys and isinstance(value, dict):
        yield from _strings_at(value.get(keys[0]), keys[1:])
    elif not keys and isinstance(value, str):
        yield value
