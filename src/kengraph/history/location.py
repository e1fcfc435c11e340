"""Where a project's snapshots are kept, and how they follow it when it moves.

They are in git's directory, or else in the user's data folder. A repository takes them along when it moves. Any other
project has an id, and under that id the user's data folder records where its snapshots were last.

Invariant: snapshots are deleted from the old folder only once they are all in the new one, so an interrupted move is
simply repeated.
"""

from __future__ import annotations

import filecmp
import json
import os
import shutil
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock
from platformdirs import user_data_path

from kengraph.history import identity
from kengraph.history.archive import Archive
from kengraph.model.errors import StorageError
from kengraph.sources.replacing import replace_file
from kengraph.store import local
from kengraph.store.local import SNAPSHOTS_FILE

_LAST_SEEN = "last-seen.json"


class _LastSeen(NamedTuple):
    root: Path
    folder: Path  # of the snapshots


def snapshot_folder(root: Path) -> Path:
    """Return the snapshots' folder, after moving them there if need be. Raises StorageError if the move fails."""
    index_folder = local.local_folder(root)
    if local.has_custom_cache():
        return index_folder
    in_git = local.folder_in_git(root)
    try:
        with FileLock(index_folder / "moving.lock"):
            return _gather_snapshots(root, in_git)
    except OSError as error:
        raise StorageError(
            f"Cannot use the snapshots of {root}: {error}. Nothing is lost. Check that disk's space and permissions."
        ) from None


def _gather_snapshots(root: Path, in_git: Path | None) -> Path:
    by_path = _data_folder() / local.folder_name(root)
    former = [by_path, local.folder_in_cache(root)]
    folder = in_git or by_path
    if identity.can_hold_id(root):
        former.append(identity.id_folder(root))
        if identity.id_in(identity.id_folder(root)) or not (in_git and os.path.lexists(root / ".git")):
            folder = _folder_by_id(root, in_git)
    elif project_id := identity.id_in(identity.id_folder(root)):  # the project has become read-only
        last = _last_seen(project_id)
        if last and last.root == root and not in_git:
            folder = last.folder
    try:
        for place in former:
            _transfer(place, folder, keep=False)
    finally:
        if identity.can_hold_id(root):
            identity.delete_old_index(root)
    return folder


def _folder_by_id(root: Path, in_git: Path | None) -> Path:
    """Find the folder by the project's id. A moved project keeps its snapshots; a copy gets copies and a new id."""
    old_id = identity.id_in(identity.id_folder(root))
    last = _last_seen(old_id) if old_id else None
    is_copy = last is not None and _is_another_with_id(last.root, root, old_id)
    project_id = old_id if old_id and not is_copy else identity.new_id()
    folder = in_git or _data_folder() / project_id
    if last and identity.id_in(last.folder) == old_id:  # otherwise another project has since taken that folder
        _transfer(last.folder, folder, keep=is_copy)
    if project_id != old_id:
        identity.write_id(root, project_id)
    if (last, identity.id_in(folder)) != ((root, folder), project_id):
        local.make_private(folder)
        local.make_private(record := _data_folder() / project_id)
        replace_file(folder / identity.ID_FILE, project_id.encode())
        replace_file(record / _LAST_SEEN, json.dumps([str(root), str(folder)]).encode())
    return folder


def _is_another_with_id(other: Path, root: Path, project_id: str | None) -> bool:
    return identity.id_in(identity.id_folder(other)) == project_id and not os.path.samefile(other, root)


def _last_seen(project_id: str) -> _LastSeen | None:
    try:
        return _LastSeen(*map(Path, json.loads((_data_folder() / project_id / _LAST_SEEN).read_bytes())))
    except (FileNotFoundError, ValueError, TypeError):
        return None


def _transfer(source: Path, target: Path, keep: bool) -> None:
    old, new = source / SNAPSHOTS_FILE, target / SNAPSHOTS_FILE
    if not os.path.isfile(old) or not local.is_owned_by_user(old) or (new.exists() and old.samefile(new)):
        return
    local.make_private(target)
    with closing(Archive(source)) as theirs, closing(Archive(target)) as ours:
        if not new.exists():
            with suppress(StorageError):  # a corrupt file is moved unchanged
                theirs.rows()  # rolls back the last write, if it was interrupted
            _copy_atomically(old, new)
        if not filecmp.cmp(old, new, shallow=False):
            ours.merge_from(theirs)
    if not keep:
        old.unlink()
        old.with_name(f"{SNAPSHOTS_FILE}-journal").unlink(missing_ok=True)


def _copy_atomically(old: Path, new: Path) -> None:
    temporary = new.with_suffix(".draft")
    with old.open("rb") as original, temporary.open("wb") as copy:
        temporary.chmod(0o600)
        shutil.copyfileobj(original, copy)
        copy.flush()
        os.fsync(copy.fileno())
    temporary.replace(new)


def _data_folder() -> Path:
    return user_data_path("kengraph", appauthor=False) / "snapshots"
