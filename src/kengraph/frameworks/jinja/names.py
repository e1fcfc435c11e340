"""The names by which code asks for a template or a library of tags."""

from __future__ import annotations

import re

from kengraph.model import paths

_TEMPLATE_FOLDER = re.compile(r"(?:^|(?<=/))(?:templates|jinja2)/")


def template_names(path: str) -> list[str]:
    """Its path below each folder of templates that holds it."""
    return [path[folder.end() :] for folder in _TEMPLATE_FOLDER.finditer(path)]


def library_name(path: str) -> str:
    """What `{% load %}` calls a module. Empty if it is not in a `templatetags` package."""
    _, folder, inside = f"/{path}".rpartition("/templatetags/")
    return paths.without_suffix(inside).replace("/", ".").removesuffix(".__init__") if folder else ""
