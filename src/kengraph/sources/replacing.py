"""Replace a file in one step, so that a reader, or a kill, meets the old one or the new."""

from __future__ import annotations

import os
import stat
from contextlib import suppress
from pathlib import Path


def replace_file(path: Path, content: bytes, mode: int | None = None) -> None:
    """With no `mode`, it keeps the one that it has."""
    draft = path.with_name(f"{path.name}.{os.urandom(4).hex()}.tmp")
    try:
        with draft.open("xb") as stream:
            with suppress(FileNotFoundError):
                draft.chmod(mode or stat.S_IMODE(path.stat().st_mode))  # before the content, which may hold tokens
            stream.write(content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
