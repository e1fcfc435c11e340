"""Jinja templates, and Django's, which have nearly the same syntax. Also the Python code that renders them."""

from __future__ import annotations

import re
from dataclasses import replace

from kengraph.code.framework import Framework
from kengraph.code.languages.python import PYTHON

_OWN_SUFFIXES = (".jinja", ".jinja2", ".j2", ".djhtml")
_IN_FOLDER = re.compile(r"(^|/)(templates|jinja2)/")
_OURS = re.compile(rb"\{%|\{\{-?\s*[A-Za-z_]")
# Go's templates, Handlebars, Angular and Vue have the same braces.
_ANOTHERS = re.compile(rb"\{\{-?\s*([#/>.$]|end\b)|\s(\*ng[A-Z]|ng-[a-z]+=|v-(if|for|bind)\b|\(click\)=)")


def _claims(path: str, content: bytes) -> bool:
    if not (_IN_FOLDER.search(path) and _OURS.search(content)):
        return False
    return b"{%" in content or path.endswith(_OWN_SUFFIXES) or not _ANOTHERS.search(content)


TEMPLATES = replace(PYTHON, name="jinja", suffixes=(".html", ".htm", *_OWN_SUFFIXES), claims=_claims, manifests=None)

FRAMEWORK = Framework(package=__name__, families=("python",), known_by={"Jinja": ("jinja2",)}, languages=(TEMPLATES,))
