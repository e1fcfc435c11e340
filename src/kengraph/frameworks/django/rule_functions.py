"""The functions that Django's rules call."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from kengraph.code.languages.python.syntax import literal_text
from kengraph.frameworks.django import model_syntax, url_syntax

FUNCTIONS: dict[str, Callable[..., Any]] = {
    "is-include": url_syntax.is_include,
    "holder-of": url_syntax.holder_of,
    "wrapping-of": url_syntax.wrapping_of,
    "listed-in": url_syntax.listed_in,
    "lists-joined": url_syntax.lists_joined,
    "call-lookups": model_syntax.call_lookups,
    "listed-lookups": model_syntax.listed_lookups,
    "classes-named-in": model_syntax.classes_named_in,
    "assigned-text": model_syntax.assigned_text,
    "literal-text": literal_text,
    "dotted-paths": model_syntax.dotted_paths,
    "last-name": model_syntax.last_name,
    "name-offset": model_syntax.name_offset,
    "is-parameter": model_syntax.is_parameter,
}
