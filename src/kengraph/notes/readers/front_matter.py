"""Read the properties at the top of a Markdown note. They are often invalid, so as much as possible is recovered."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import Any, NamedTuple

from kengraph.model.toml import TomlError, load_toml

_FENCED = re.compile(r"(?s)(---|\+\+\+)[ \t]*\n((?:.*?\n)??)(?:\1|\.\.\.)[ \t]*(?:\n|$)")
_STARTS_WITH_KEY = re.compile(r"""(?:[ \t]*(?:#.*)?\n)*+[ \t]*["']?[\w-]+(?: [\w-]+)?["']?[ \t]*[:=](?:\s|$)""")
_PROPERTY = re.compile(r"(?m)^([\w-]+)[ \t]*[:=][ \t]*(.*)((?:\n[ \t]*- .*)*)")
_PLACEHOLDER = re.compile(r"\{[{%]|<%")
MAX_DEPTH = 60  # the YAML parser recurses in C, with no limit of its own
MAX_EXPANSION = 10_000_000  # characters, if each alias expanded to the whole text
_ALWAYS_SAFE_LENGTH = 1_000
_NULLS = frozenset({"", "~", "null"})


class FrontMatter(NamedTuple):
    end: int
    properties: dict[str, Any]
    problem: tuple[int, str] | None = None


def read_front_matter(text: str) -> FrontMatter:
    if not text.startswith(("---", "+++")):
        return FrontMatter(0, {})
    fenced = _FENCED.match(text)
    if fenced is None:
        is_unclosed = text[3:4] == "\n" and _STARTS_WITH_KEY.match(text, 4)
        return FrontMatter(
            0, {}, (1, f"the front matter has no end. Close it with {text[:3]}") if is_unclosed else None
        )
    try:
        loaded = _yaml(fenced[2]) if fenced[1] == "---" else _toml(fenced[2])
    except _InvalidError as error:
        if not _STARTS_WITH_KEY.match(fenced[2]):
            return FrontMatter(0, {})  # prose between two horizontal rules
        is_template = _PLACEHOLDER.search(fenced[2])  # it need be valid only once it is filled in
        return FrontMatter(fenced.end(), _salvaged(fenced[2]), None if is_template else (error.line + 1, str(error)))
    if not isinstance(loaded, dict):
        return FrontMatter(0 if loaded else fenced.end(), {})
    return FrontMatter(fenced.end(), {str(key).lower(): value for key, value in loaded.items()})


def strings(properties: dict[str, Any], *keys: str, separators: str = "") -> list[str]:
    """Return the strings under some keys. A value is a list or one string, and only the latter is split."""
    found: list[Any] = []
    for value in filter(None, map(properties.get, keys)):
        if isinstance(value, str):
            found += re.split(f"[{separators}]", value) if separators else [value]
        elif isinstance(value, list):
            found += [item.get("label") if isinstance(item, dict) else item for item in value]
    return [item.strip() for item in found if isinstance(item, str) and item.strip() not in _NULLS]


class _InvalidError(Exception):
    def __init__(self, language: str, reason: str, line: int) -> None:
        super().__init__(f"the front matter is not valid {language} ({reason}), so some properties may be lost")
        self.line = line


def _yaml(text: str) -> Any:
    """Load YAML with every scalar as a string, so that `2024`, `no` and `1.10` stay as they are written."""
    import yaml

    loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
    try:
        if len(text) > _ALWAYS_SAFE_LENGTH:
            _check_size(yaml.parse(text, loader), len(text))
        return yaml.load(text, loader)
    except (yaml.YAMLError, RecursionError) as error:
        mark = getattr(error, "context_mark", None) or getattr(error, "problem_mark", None)
        reason = getattr(error, "problem", None) or "it cannot be read"
        raise _InvalidError("YAML", reason, mark.line + 1 if mark else 1) from None


def _check_size(events: Iterable[Any], length: int) -> None:
    import yaml

    depth = aliases = 0
    for event in events:
        if isinstance(event, yaml.CollectionStartEvent):
            depth += 1
        elif isinstance(event, yaml.CollectionEndEvent):
            depth -= 1
        elif isinstance(event, yaml.AliasEvent):
            aliases += 1
        if depth > MAX_DEPTH or aliases * length > MAX_EXPANSION:
            reason = f"it is nested over {MAX_DEPTH} deep" if depth > MAX_DEPTH else "it has too many aliases"
            raise _InvalidError("YAML", reason, event.start_mark.line + 1)


def _toml(text: str) -> Any:
    try:
        return load_toml(text)
    except TomlError as error:
        raise _InvalidError("TOML", str(error), error.line) from None


def _salvaged(text: str) -> dict[str, Any]:
    """Recover properties line by line. A value is a string, a list in brackets, or a list of dashes."""
    properties: dict[str, Any] = {}
    for key, value, dashes in _PROPERTY.findall(text):
        is_list = value.startswith("[") and not value.startswith("[[")
        items = value.strip("[] ").split(",") if is_list else re.findall(r"- (.*)", dashes)
        properties[key.lower()] = [item.strip(" \"'") for item in items] or value.strip(" \"'")
    return properties
