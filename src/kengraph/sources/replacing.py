"""Replace a file in one step, so that a reader, or a kill, meets the old one or the new."""

from __future__ import annotations

import os
import stat
from contextlib import suppress
from pathlib import Path
from time import sleep

_IN_USE = (5, 32)  # ERROR_ACCESS_DENIED, which an open target gives, and ERROR_SHARING_VIOLATION
_PAUSES = (0.01,) * 20 + (0.1,) * 98  # ten seconds in all


def replace_file(path: Path, content: bytes, mode: int | None = None) -> None:
    """With no `mode`, it keeps the one that it has."""
    draft = path.with_name(f"{path.name}.{os.urandom(4).hex()}.tmp")
    try:
        with draft.open("xb") as stream:
            with suppress(FileNotFoundError):
                draft.chmod(mode or stat.S_IMODE(path.stat().st_mode))  # before the content, which may hold tokens
            stream.write(content)
        rename_over(draft, path)
    finally:
        draft.unlink(missing_ok=True)


def rename_over(draft: Path, path: Path) -> None:
    """Windows refuses while any program has either file open. Readers and virus scanners soon let go, so wait."""
    for pause in _PAUSES:
        try:
            draft.replace(path)
            return
        except PermissionError as error:
            if getattr(error, "winerror", None) not in _IN_USE:
                raise
        sleep(pause)
    draft.replace(path)
