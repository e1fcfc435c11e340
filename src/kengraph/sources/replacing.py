"""Replace a file atomically, so that readers see the old content or the new, even if the process is killed."""

from __future__ import annotations

import os
import stat
from contextlib import suppress
from pathlib import Path
from time import sleep

_IN_USE = (5, 32)  # ERROR_ACCESS_DENIED, which an open target gives, and ERROR_SHARING_VIOLATION
_RETRY_DELAYS = (0.01,) * 20 + (0.1,) * 98  # ten seconds in all


def replace_file(path: Path, content: bytes, mode: int | None = None) -> None:
    """Write a file through a temporary file. With no `mode`, the file keeps its permissions."""
    temporary = path.with_name(f"{path.name}.{os.urandom(4).hex()}.tmp")
    try:
        with temporary.open("xb") as stream:
            with suppress(FileNotFoundError):
                temporary.chmod(mode or stat.S_IMODE(path.stat().st_mode))  # before the content, which may hold tokens
            stream.write(content)
        rename_over(temporary, path)
    finally:
        temporary.unlink(missing_ok=True)


def rename_over(temporary: Path, path: Path) -> None:
    """Rename with retries: Windows refuses while a reader or a virus scanner has either file open."""
    for delay in _RETRY_DELAYS:
        try:
            temporary.replace(path)
            return
        except PermissionError as error:
            if getattr(error, "winerror", None) not in _IN_USE:
                raise
        sleep(delay)
    temporary.replace(path)
