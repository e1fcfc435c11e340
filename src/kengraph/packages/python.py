"""pyproject.toml and requirements files."""

from __future__ import annotations

import re
from collections.abc import Iterator

from kengraph.packages.statements import Named, Place, Statement, about_packages
from kengraph.packages.tables import Entry, read_toml

# What follows the name tells a requirement from a path, a URL or a line of prose.
_REQUIREMENT = re.compile(r"\s*([A-Za-z0-9](?:[\w.-]*[A-Za-z0-9])?)\s*(?:$|[\[(<>=!~;@#\\]|(?<=\s)--)", re.ASCII)
_ARCHIVE = re.compile(r"\.(whl|zip|tar\.\w+|tgz)$")
_EGG = re.compile(r"(?<=\S)[#&]egg=([\w.-]+)", re.ASCII)
_EDITABLE = re.compile(r"\s*(?:-e|--editable)[\s=]+")


def read_pyproject(text: str) -> Iterator[Statement]:
    document = read_toml(text)
    project, poetry = document.at("project"), document.at("tool", "poetry")
    name = project.at("name") if project.at("name").text else poetry.at("name")
    return about_packages(name.named(normalised(name.text)), [*_listed(document), *_of_poetry(poetry)])


def _listed(document: Entry) -> Iterator[Named]:
    lists = [document.at("project", "dependencies"), document.at("tool", "uv", "dev-dependencies")]
    for groups in (("project", "optional-dependencies"), ("dependency-groups",), ("tool", "pdm", "dev-dependencies")):
        lists += document.at(*groups).members()
    for item in (item for listed in lists for item in listed.items()):
        if found := _name_in(item.text):
            yield item.named(normalised(found[1]))


def _of_poetry(poetry: Entry) -> Iterator[Named]:
    groups = [group.at("dependencies") for group in poetry.at("group").members()]
    for table in (poetry.at("dependencies"), poetry.at("dev-dependencies"), *groups):
        yield from (entry.named(normalised(entry.key)) for entry in table.members() if entry.key != "python")


def read_requirements(text: str) -> Iterator[Statement]:
    needed, is_continued = [], False
    for number, line in enumerate(text.split("\n"), 1):
        if not is_continued and (found := _name_in(line)):
            needed.append(Named(normalised(found[1]), Place(number, found.start(1) + 1)))
        is_continued = line.endswith("\\") and not line.lstrip().startswith("#")
    return about_packages(None, needed)


def _name_in(requirement: str) -> re.Match[str] | None:
    editable = _EDITABLE.match(requirement)
    found = _REQUIREMENT.match(requirement, editable.end() if editable else 0)
    if found and not _ARCHIVE.search(found[1]) and not (editable and "@" not in found[0]):
        return found
    return None if requirement.lstrip().startswith("#") else _EGG.search(requirement)


def normalised(name: str) -> str:
    """The name of a distribution, as package indexes compare it."""
    return re.sub(r"[-_.]+", "-", name).lower()
