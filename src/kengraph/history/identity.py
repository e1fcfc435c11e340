"""`.kg/local/`, whose random id lets a project find its snapshots after it has moved.

Release 0.1 kept the index and the snapshots in that folder. Every reading command checks it, so this imports little.
"""

from __future__ import annotations

import os
import re
from contextlib import suppress
from pathlib import Path

from kengraph.sources.disk import read_regular
from kengraph.sources.replacing import replace_file
from kengraph.sources.source import UnreadableError
from kengraph.store.local import INDEX_FILE, SNAPSHOTS_FILE, has_unsafe_entries, is_owned_by_user

ID_FILE = "id"
_ID = re.compile(rb"[0-9a-f]{32}")
_OLD_DERIVED_FILES = ("seal", "head.json", "mending.lock", f"{INDEX_FILE}-wal", f"{INDEX_FILE}-shm", INDEX_FILE)


def id_folder(root: Path) -> Path:
    return root / ".kg" / "local"


def id_in(folder: Path) -> str | None:
    try:
        found = _ID.fullmatch(read_regular(folder / ID_FILE, 100).strip())
    except UnreadableError:
        return None
    return found and found[0].decode()


def new_id() -> str:
    return os.urandom(16).hex()


def can_hold_id(root: Path) -> bool:
    """Whether `.kg/local/` exists or can be created, and is safe to write to."""
    folder = id_folder(root)
    try:
        if folder.parent.is_symlink() or folder.is_symlink():
            return False
        nearest = folder if folder.exists() else folder.parent
        return (
            is_owned_by_user(nearest)
            and os.access(nearest, os.W_OK)
            and (nearest != folder or not has_unsafe_entries(folder))
        )
    except OSError:
        return False


def write_id(root: Path, project_id: str) -> None:
    (folder := id_folder(root)).mkdir(exist_ok=True)
    replace_file(folder / ".gitignore", b"*\n")
    replace_file(folder / ID_FILE, f"{project_id}\n".encode())


def needs_migration(root: Path) -> bool:
    """Whether the project needs an id and has none, or still has release 0.1's databases in its work tree."""
    folder = id_folder(root)
    has_databases = any(os.path.lexists(folder / name) for name in (INDEX_FILE, SNAPSHOTS_FILE))
    lacks_id = not os.path.lexists(root / ".git") and not os.path.lexists(folder / ID_FILE)
    return (has_databases or lacks_id) and can_hold_id(root)


def delete_old_index(root: Path) -> None:
    import shutil

    folder = id_folder(root)
    shutil.rmtree(folder / "past", ignore_errors=True)
    with suppress(OSError):  # on Windows another process may have it open, and then the next command tries again
        for name in _OLD_DERIVED_FILES:  # the index goes last, since it signals that there is cleaning up to do
            (folder / name).unlink(missing_ok=True)
        if os.listdir(folder) == [".gitignore"]:
            shutil.rmtree(folder)
