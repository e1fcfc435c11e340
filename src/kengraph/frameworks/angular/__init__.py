"""Angular: injection, signals and templates."""

import re
from dataclasses import replace

from kengraph.code.framework import Framework
from kengraph.code.languages.typescript import COMPONENT

_OWN_SYNTAX = rb"""\s(?:\*ng(?:If|For)|\([\w.]+\)|\[\(?[\w.-]+\)?\])="|^\s*@(?:if|for|switch) \(.*\) \{"""


def _is_template(path: str, content: bytes) -> bool:
    return path.endswith(".component.html") or re.search(_OWN_SYNTAX, content, re.MULTILINE) is not None


def _as_code(template: str) -> str:
    from kengraph.frameworks.angular.template import as_code

    return as_code(template)


FRAMEWORK = Framework(
    package=__name__,
    families=("typescript",),
    known_by={"Angular": ("@angular",)},
    languages=(replace(COMPONENT, name="angular", suffixes=(".html",), claims=_is_template, embedded_code=_as_code),),
)
