"""Where a project starts, and where its derived files go."""

from __future__ import annotations

import os
import sys
from contextlib import suppress
from pathlib import Path

from kengraph.model.errors import NoProjectError, StorageError


def existing_folder(path: str | os.PathLike[str]) -> Path:
    folder = Path(path).resolve()
    if not folder.is_dir():
        problem = "is a file" if folder.exists() else "does not exist"
        raise NoProjectError(f"{folder} {problem}. Give the project's folder.")
    return folder


def find_root(start: Path) -> Path:
    for folder in (start, *start.parents):
        if (folder / ".kg").is_dir() or (folder / ".git").exists():
            return folder
    raise NoProjectError(
        f"{start} is in no project: no folder around it has .kg or .git. "
        "Run `kg index PATH` with the project's folder, such as `kg index .`"
    )


def local_folder(root: Path) -> Path:
    """`.kg/local/`; or, with KG_CACHE_DIR or in a checkout that we cannot write to, a folder in the user's cache."""
    chosen, local = os.environ.get("KG_CACHE_DIR"), root / ".kg" / "local"
    if not chosen and not (local.is_symlink() or local.parent.is_symlink()):
        with suppress(OSError):
            local.mkdir(parents=True, exist_ok=True)
            if not os.path.lexists(local / ".gitignore"):
                (local / ".gitignore").write_text("*\n")
            if os.access(local, os.W_OK):
                return local

    import hashlib

    cached = Path(chosen or _user_cache() / "kengraph") / hashlib.sha256(os.fsencode(root)).hexdigest()[:16]
    try:
        cached.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise StorageError(
            f"Cannot create {cached}: {error.strerror}. Set KG_CACHE_DIR to a writable folder."
        ) from None
    return cached


def _user_cache() -> Path:
    if chosen := os.environ.get("LOCALAPPDATA" if sys.platform == "win32" else "XDG_CACHE_HOME"):
        return Path(chosen)
    return Path.home() / ("Library/Caches" if sys.platform == "darwin" else ".cache")
