"""Show and change a project's settings, keeping the file's comments and order."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any

from kengraph.model.errors import SettingsError
from kengraph.model.results import Configuration, Setting
from kengraph.model.settings import MEANINGS, SETTINGS_PATH, Settings, check_key, checked, parse_settings
from kengraph.sources.decoding import decode
from kengraph.sources.worktree import WorkTree


def configuration(settings: Settings, key: str | None) -> Configuration:
    if key is not None:
        _named(check_key, key)
    names = [key] if key else MEANINGS
    shown = {name: Setting(settings.value(name), Settings().value(name), MEANINGS[name]) for name in names}
    return Configuration(SETTINGS_PATH, shown)


def change(root: Path, key: str, value: Any) -> None:
    """None removes the key, even one that is no setting, so that a misspelt one can be taken out."""
    import tomlkit

    text = decode(WorkTree(root).own_files().get(SETTINGS_PATH, b""))
    try:
        document = tomlkit.parse(text)
    except tomlkit.exceptions.TOMLKitError:
        parse_settings(text)  # raises, with the line
        raise
    if value is not None:
        value = list(value) if isinstance(value, tuple) else value
        _named(check_key, key)
        value = [value] if isinstance(value, str) and isinstance(Settings().value(key), tuple) else value
        _named(checked, key, value)
        table, name = _place_of(document, key, create=True)
        table[name] = value
    else:
        table, name = _place_of(document, key, create=False)
        if table.pop(name, None) is None:
            _named(check_key, key)
    target = root / SETTINGS_PATH
    draft = target.with_name(f"config.{os.getpid()}.tmp")
    try:
        target.parent.mkdir(exist_ok=True)
        draft.write_text(tomlkit.dumps(document), encoding="utf-8")
        draft.replace(target)
    except OSError as error:
        raise SettingsError(f"Cannot write {target}: {error.strerror}. Check its folder's permissions.") from None


def _place_of(table: Any, key: str, create: bool) -> tuple[Any, str]:
    """The table that a dotted key belongs in, and its name there. It may already stand in quotes, dots and all."""
    while key not in table and "." in key:
        outer, _, key = key.partition(".")
        if not isinstance(table.get(outer), dict):
            if not create:
                return {}, key
            table[outer] = {} if "." not in key else _headless_table()
        table = table[outer]
    return table, key


def _headless_table() -> Any:
    import tomlkit

    return tomlkit.table(is_super_table=True)


def _named(check: Any, *arguments: Any) -> None:
    try:
        check(*arguments)
    except SettingsError as error:
        raise SettingsError(str(error)[0].upper() + str(error)[1:]) from None
