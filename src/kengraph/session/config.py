"""Show and change a project's settings, keeping the file's comments and order."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from kengraph.model.errors import SettingsError
from kengraph.model.results import Configuration, Setting
from kengraph.model.settings import (
    FORMAT_VERSION,
    MEANINGS,
    SETTINGS_PATH,
    Settings,
    check_key,
    checked_value,
    parse_settings,
)
from kengraph.records.durable import DurableFile
from kengraph.records.fields import is_text
from kengraph.sources.decoding import decode
from kengraph.sources.source import MAX_OWN_FILE_SIZE

_INTEGER_BITS = 63


def configuration(settings: Settings, key: str | None) -> Configuration:
    if key is not None:
        _as_sentence(check_key, key)
    names = [key] if key else MEANINGS
    shown = {name: Setting(settings.value(name), Settings().value(name), MEANINGS[name]) for name in names}
    return Configuration(SETTINGS_PATH, shown)


def change(root: Path, key: str, value: Any) -> None:
    """Set a key. None removes it, even if it is not a known setting, so that a misspelt key can be removed."""
    import tomlkit

    file = DurableFile(root / SETTINGS_PATH, SETTINGS_PATH, MAX_OWN_FILE_SIZE, SettingsError)
    if value is not None:
        value = _as_written(key, value)
    with file.locked():
        document = _editable(decode(file.read() or b""))
        table, name = _place_of(document, key, create=value is not None)
        if value is not None:
            table[name] = value
        elif table.pop(name, None) is None:
            _as_sentence(check_key, key)
            return
        file.replace(tomlkit.dumps(document).encode())


def _as_written(key: str, value: Any) -> Any:
    _as_sentence(check_key, key)
    value = list(value) if isinstance(value, tuple) else value
    value = [value] if isinstance(value, str) and isinstance(Settings().value(key), tuple) else value
    for item in value if isinstance(value, list) else [value]:
        if isinstance(item, str) and ("\0" in item or not is_text(item)):
            raise SettingsError(f"`{key}` cannot be {item!a}. A setting cannot contain a NUL or a lone surrogate.")
        if isinstance(item, int) and item.bit_length() > _INTEGER_BITS:
            raise SettingsError(f"`{key}` cannot be such a large number. TOML's largest is 2**{_INTEGER_BITS} - 1.")
    _as_sentence(checked_value, key, value)
    return value


def _editable(text: str) -> Any:
    """Parse the file for editing. A wrong value can be fixed here, but invalid TOML or another version is refused."""
    import tomlkit

    try:
        document = tomlkit.parse(text)
    except (tomlkit.exceptions.TOMLKitError, RecursionError) as error:
        with suppress(RecursionError):
            parse_settings(text)  # raises, with the line
        raise SettingsError(f"{SETTINGS_PATH} cannot be edited by kg: {error}. Edit it by hand.") from None
    if document.get("version", FORMAT_VERSION) != FORMAT_VERSION:
        parse_settings(text)  # raises
    return document


def _place_of(table: Any, key: str, create: bool) -> tuple[Any, str]:
    """Return the table that a dotted key belongs in, and its name there. The file may have it as one quoted key."""
    while key not in table and "." in key:
        outer, _, key = key.partition(".")
        if not isinstance(table.get(outer), dict):
            if not create:
                return {}, key
            table[outer] = {} if "." not in key else _table_without_header()
        table = table[outer]
    return table, key


def _table_without_header() -> Any:
    import tomlkit

    return tomlkit.table(is_super_table=True)


def _as_sentence(check: Callable[..., object], *arguments: Any) -> None:
    """Run a check and capitalise its error.

    The messages are written to follow a line number, and here there is none.
    """
    try:
        check(*arguments)
    except SettingsError as error:
        raise SettingsError(str(error)[0].upper() + str(error)[1:]) from None
