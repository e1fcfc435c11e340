"""The folder of a project's derived files and snapshots.

A repository can bring a `.kg/local/` of its own. So that folder is used only if nothing in it leads elsewhere, and an
index in it only if it bears the folder's seal.
"""

from __future__ import annotations

import os
import sys
import zlib
from contextlib import suppress
from pathlib import Path

from kengraph.model.errors import NoProjectError, StorageError

INDEX_FILE = "index.db"
_SEAL = "seal"
_ROOT_MARK = "root"


def local_folder(root: Path) -> Path:
    """`.kg/local/`; or, with KG_CACHE_DIR or where that cannot be used, a folder in the user's cache."""
    if not os.path.isdir(root):
        raise NoProjectError(f"{root} has been moved or deleted. Open the project where it is now.")
    local = root / ".kg" / "local"
    if not os.environ.get("KG_CACHE_DIR"):
        with suppress(OSError):
            if _prepare(local):
                return local
    cached = _in_cache(root)
    try:
        cached.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise StorageError(
            f"Cannot create {cached}: {error.strerror}. Set KG_CACHE_DIR to a writable folder."
        ) from None
    return cached


def seal_of(local: Path) -> int:
    """A number that whoever sent the folder could not know: it comes from when its empty file `seal` arrived here.

    The user's cache has no seal, so a copy of it can be used on another machine.
    """
    try:
        status = (local / _SEAL).lstat()
    except OSError:
        return 0
    arrival = status.st_ino if os.name == "nt" else status.st_ctime_ns  # Windows lets an archive set all the times
    return zlib.crc32(str(arrival).encode()) // 2


def mark_as_root(folder: Path) -> None:
    try:
        (folder / ".kg").mkdir(exist_ok=True)
    except OSError:
        (local_folder(folder) / _ROOT_MARK).touch()


def is_root(folder: Path) -> bool:
    if os.path.isdir(folder / ".kg") or os.path.exists(folder / ".git"):
        return True
    may_be_marked = os.path.lexists(folder / ".kg") or not os.access(folder, os.W_OK)
    return may_be_marked and os.path.exists(_in_cache(folder) / _ROOT_MARK)


def has_index(root: Path) -> bool:
    """Unlike `local_folder`, it creates nothing."""
    return any(os.path.exists(folder / INDEX_FILE) for folder in (root / ".kg" / "local", _in_cache(root)))


def user_folder() -> Path:
    """Ours, in the user's cache. No project can put anything there."""
    chosen = os.environ.get("KG_CACHE_DIR")
    return Path(os.path.realpath(chosen)) if chosen else _user_cache() / "kengraph"


def _prepare(local: Path) -> bool:
    if local.parent.is_symlink() or local.is_symlink():
        return False
    local.mkdir(parents=True, exist_ok=True)
    if not os.access(local, os.W_OK) or _has_traps(local):
        return False
    with suppress(FileExistsError):
        (local / _SEAL).touch(exist_ok=False)
    ignore_file = local / ".gitignore"
    if not ignore_file.exists() or not ignore_file.stat().st_size:
        with suppress(OSError):  # on a full disk, the index must still be looked for here
            ignore_file.write_bytes(b"*\n")
    return True


def _has_traps(folder: str | Path, is_top: bool = True) -> bool:
    """Links, pipes and devices, or a folder in the place of a file. Only `past` is entered, as we use no other."""
    with os.scandir(folder) as entries:
        for entry in entries:
            if entry.is_dir(follow_symlinks=False):
                if "." in entry.name or (is_top and entry.name.lower() == "past" and _has_traps(entry.path, False)):
                    return True
            elif not entry.is_file(follow_symlinks=False) and os.path.lexists(entry.path):
                return True
    return False


def _in_cache(root: Path) -> Path:
    import hashlib

    return user_folder() / hashlib.sha256(os.fsencode(root)).hexdigest()[:16]


def _user_cache() -> Path:
    chosen = os.environ.get("LOCALAPPDATA" if sys.platform == "win32" else "XDG_CACHE_HOME", "")
    if os.path.isabs(chosen):
        return Path(chosen)
    if (home := os.path.expanduser("~")) == "~":
        raise StorageError("This user has no home folder to keep an index in. Set KG_CACHE_DIR to a writable folder.")
    return Path(home, "Library/Caches" if sys.platform == "darwin" else ".cache")
