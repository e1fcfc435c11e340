"""Sparse checkouts. A file that git has not put on the disk is absent, and that is not the same as deleted."""

from __future__ import annotations

import os
from collections.abc import Collection, Mapping
from contextlib import closing
from pathlib import Path

from kengraph.model import paths
from kengraph.sources import git
from kengraph.sources.disk import for_system
from kengraph.sources.head import git_folders
from kengraph.sources.source import UnreadableError, check_size


def absent_files(folder: Path, below: str) -> dict[str, str]:
    """Map each file at or below a path that a sparse checkout leaves out to its blob. Paths start at `folder`."""
    if (top := _sparse_top(folder)) is None:
        return {}
    prefix = "".join(f"{part}/" for part in folder.relative_to(top).parts)  # the folder itself may be absent
    marked = {path.removeprefix(prefix): blob for path, blob in git.sparse_blobs(top, prefix + below).items()}
    return {path: blob for path, blob in marked.items() if not os.path.lexists(folder / for_system(path))}


def may_be_absent(file: Path) -> bool:
    """Whether a file that is not on the disk may still exist in git, so that writing it would replace git's copy."""
    if os.path.lexists(file) or (top := _sparse_top(file.parent)) is None:
        return False
    return bool(absent_files(file.parent, file.name)) or git.run(top, "rev-parse", "--git-dir") is None


def read_absent(folder: Path, blob: str, max_size: int) -> bytes:
    with closing(git.Blobs(git.top_level(folder) or folder)) as blobs:
        content = blobs.read(blob, lambda size: check_size(size, max_size))
    if content is None:
        raise UnreadableError("it is outside the sparse checkout, and `git sparse-checkout add .kg` must fetch it")
    return content


def outermost(absent: Mapping[str, str], present: Collection[str]) -> dict[str, str]:
    """Replace the files of each wholly absent folder by that folder, since there can be millions of them."""
    in_use = paths.folders_of(present) | {""}
    found: dict[str, str] = {}
    for path, reason in absent.items():
        while (parent := paths.parent(path)) not in in_use:
            path = parent
        found.setdefault(path, reason)
    return found


def _sparse_top(folder: Path) -> Path | None:
    top = git.top_level(folder)
    return top if top and os.path.exists(git_folders(top)[0] / "info/sparse-checkout") else None
