"""Show and change a project's settings, keeping the file's comments and order."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any

from kengraph.model.errors import SettingsError
from kengraph.model.results import Configuration, Setting
from kengraph.model.settings import MEANINGS, SETTINGS_PATH, Settings, check_key, checked, parse_settings
from kengraph.sources.decoding import decode
from kengraph.sources.source import settings_in
from kengraph.sources.worktree import WorkTree


def configuration(root: Path, key: str | None) -> Configuration:
    if key is not None:
        _named(check_key, key)
    settings, defaults = settings_in(WorkTree(root).own_files()), Settings()
    names = [key] if key else MEANINGS
    shown = {name: Setting(getattr(settings, name), getattr(defaults, name), MEANINGS[name]) for name in names}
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
        value = [value] if isinstance(value, str) and isinstance(getattr(Settings(), key, None), tuple) else value
        _named(checked, key, value)
        document[key] = value
    elif document.pop(key, None) is None:
        _named(check_key, key)
    target = root / SETTINGS_PATH
    draft = target.with_name(f"config.{os.getpid()}.tmp")
    try:
        target.parent.mkdir(exist_ok=True)
        draft.write_text(tomlkit.dumps(document), encoding="utf-8")
        draft.replace(target)
    except OSError as error:
        raise SettingsError(f"Cannot write {target}: {error.strerror}. Check its folder's permissions.") from None


def _named(check: Any, *arguments: Any) -> None:
    try:
        check(*arguments)
    except SettingsError as error:
        raise SettingsError(str(error)[0].upper() + str(error)[1:]) from None
