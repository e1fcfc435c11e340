"""Read the manifests that say where imports lead. One that is damaged, or of another shape, says nothing."""

from __future__ import annotations

import posixpath
import re
from typing import Any

from kengraph.model import paths
from kengraph.model.jsonc import parse_jsonc
from kengraph.model.toml import TomlError, load_toml

_FIXTURES = re.compile(r"(?:^|/)(?:test|_*fixtures?_*|_*mocks_*|_examples?)/")


def is_example_or_test(project: str, seen_from: str = "") -> bool:
    """Such a project may imitate a dependency. The folders that it shares with `seen_from` do not count."""
    own = project.removeprefix(posixpath.commonpath([project, seen_from])).lstrip("/") + "/"
    return paths.file_category(own) != paths.FileCategory.SOURCE or _FIXTURES.search(own) is not None


def json_table(text: str | None) -> dict[str, Any]:
    """With comments and trailing commas allowed."""
    try:
        return table_at(parse_jsonc(text or "{}", allow_unclosed_comment=True).value)
    except ValueError:
        return {}


def toml_table(text: str | None) -> dict[str, Any]:
    try:
        return load_toml(text or "")
    except TomlError:
        return {}


def value_at(table: Any, *keys: str) -> Any:
    for key in keys:
        table = table.get(key) if isinstance(table, dict) else None
    return table


def table_at(table: Any, *keys: str) -> dict[str, Any]:
    found = value_at(table, *keys)
    return found if isinstance(found, dict) else {}


def strings(value: Any) -> list[str]:
    """Every string in it, in order, through lists and tables."""
    if isinstance(value, dict | list):
        return [text for item in (value.values() if isinstance(value, dict) else value) for text in strings(item)]
    return [value] if isinstance(value, str) else []
