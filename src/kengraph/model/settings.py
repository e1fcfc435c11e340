"""The settings of `.kg/config.toml`: their defaults, meanings and checks."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, fields
from typing import Any

from kengraph.model.errors import SettingsError

SETTINGS_PATH = ".kg/config.toml"
FORMAT_VERSION = 1
_UNITS = {"": 1, "b": 1, "kb": 10**3, "mb": 10**6, "gb": 10**9, "kib": 2**10, "mib": 2**20, "gib": 2**30}


def _strings(value: Any) -> tuple[str, ...]:
    if not isinstance(value, list) or not all(isinstance(item, str) for item in value):
        raise ValueError('a list of strings, such as ["generated/"]')
    return tuple(value)


def _patterns(value: Any) -> tuple[str, ...]:
    patterns = _strings(value)
    for pattern in patterns:
        if pattern.strip() == "!" or (len(pattern) - len(pattern.rstrip("\\"))) % 2:
            raise ValueError('a list of .gitignore patterns, with "/" between folders')
    return patterns


def _folders(value: Any) -> tuple[str, ...]:
    folders = _strings(value)
    if any(folder.startswith("/") or "\\" in folder or ".." in folder.split("/") for folder in folders):
        raise ValueError('a list of folders inside the project, such as ["services/api"]')
    return folders


def _size(value: Any) -> int:
    size = re.fullmatch(r"(\d+(?:\.\d+)?) ?([a-z]*)", str(value).lower())
    if not size or size[2] not in _UNITS or not (count := int(float(size[1]) * _UNITS[size[2]])):
        raise ValueError('a number of bytes above 0, or a size such as "5 MB"')
    return count


def _platform(value: Any) -> str:
    if not isinstance(value, str) or not re.fullmatch(r"[a-z0-9]+/[a-z0-9]+", value):
        raise ValueError('a system and a processor as Go names them, such as "darwin/arm64"')
    return value


def _about(check: Callable[[Any], Any], meaning: str) -> dict[str, Any]:
    return {"check": check, "meaning": meaning}


@dataclass(frozen=True)
class Settings:
    exclude: tuple[str, ...] = field(default=(), metadata=_about(_patterns, "Paths to leave out, as in .gitignore."))
    include: tuple[str, ...] = field(
        default=(), metadata=_about(_patterns, "Paths to index although they look like dependencies or build output.")
    )
    max_file_size: int = field(default=2_000_000, metadata=_about(_size, "Larger files are skipped. In bytes."))
    import_roots: tuple[str, ...] = field(
        default=(), metadata=_about(_folders, "More folders from which absolute imports start.")
    )
    platform: str = field(
        default="linux/amd64",
        metadata=_about(_platform, "Code for this system and processor is preferred to its twins."),
    )


MEANINGS = {setting.name: str(setting.metadata["meaning"]) for setting in fields(Settings)}
_CHECKS = {setting.name: setting.metadata["check"] for setting in fields(Settings)}


def check_key(key: str) -> None:
    if key not in _CHECKS:
        from difflib import get_close_matches

        near = get_close_matches(key.rpartition(".")[2], _CHECKS, n=1)
        cure = f"Did you mean `{near[0]}`?" if near else f"The settings are: {', '.join(_CHECKS)}."
        raise SettingsError(f"there is no setting `{key}`. {cure}")


def checked(key: str, value: Any) -> Any:
    check_key(key)
    try:
        return _CHECKS[key](value)
    except ValueError as wanted:
        raise SettingsError(f"`{key}` cannot be {value!r}. Make it {wanted}.") from None


def parse_settings(text: str) -> Settings:
    import tomllib

    try:
        document = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        place = re.search(r" \(at (?:line (\d+), column \d+|end of document)\)", str(error))
        line = place[1] if place and place[1] else len(text.splitlines())
        problem = str(error).replace(place[0] if place else "", "")
        raise SettingsError(f"{SETTINGS_PATH}:{line}: this is not TOML: {problem}. Correct that line.") from None
    if (version := document.pop("version", FORMAT_VERSION)) != FORMAT_VERSION:
        raise SettingsError(
            f"{SETTINGS_PATH}:{_line_of('version', text)}: the file has version {version!r}, "
            f"and this kg reads version {FORMAT_VERSION}. Upgrade kengraph."
        )
    values = {}
    for key, value in _flattened(document):
        try:
            values[key] = checked(key, value)
        except SettingsError as error:
            raise SettingsError(f"{SETTINGS_PATH}:{_line_of(key, text)}: {error}") from None
    return Settings(**values)


def _flattened(table: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


def _line_of(key: str, text: str) -> int:
    """TOML parsers keep no positions, so find each part of the dotted key in turn."""
    offset = 0
    for part in key.split("."):
        written = re.compile(rf"""(?m)^[^#\n]*?(?<![\w-]){re.escape(part)}["']?\s*[=.\]]""")
        if found := written.search(text, offset):
            offset = found.start()
    return text.count("\n", 0, offset) + 1
