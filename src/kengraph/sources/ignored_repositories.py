"""Find the repositories inside a project that git ignores.

The search is shallow and skips dependencies, since ignored folders can be huge. Only `kg status` and the setting
`include` pay for it.
"""

from __future__ import annotations

import os
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from kengraph.model import paths
from kengraph.sources import exclusion
from kengraph.sources.disk import for_system, from_system
from kengraph.sources.head import is_repository

MAX_DEPTH = 3  # below a folder that has files of the project
MAX_ENTRIES = 1000  # that are looked at in a folder that has none
MAX_FOLDERS = 2000  # that are looked at below one such folder


def unlisted_repositories(root: Path, files: Iterable[str]) -> list[str]:
    """Return the repositories that hold none of the files. Symbolic links are not followed."""
    listed = paths.folders_of(files) | {""}
    tops = (folder for outer in listed for folder in _subfolders(root, outer, None) if folder not in listed)
    return sorted(found for top in tops for found in _repositories_in(root, top))


def named_repositories(root: Path, patterns: Collection[str]) -> list[str]:
    """Return the repositories that patterns spell out in full, however deep they lie."""
    folders = (paths.within("", pattern.removesuffix("/**").strip("/")) for pattern in patterns)
    inside = (folder for folder in folders if folder and paths.stays_inside(folder + "/"))
    return [folder for folder in inside if _is_repository(root, folder)]


def _repositories_in(root: Path, top: str) -> Iterator[str]:
    level, budget = [top], MAX_FOLDERS
    for depth in range(1, MAX_DEPTH + 1):
        deeper: list[str] = []
        for folder in level:
            if _is_repository(root, folder):
                yield folder
            elif depth < MAX_DEPTH and len(deeper) < budget and not _is_third_party(root, folder):
                deeper += _subfolders(root, folder, MAX_ENTRIES)
        level, budget = deeper, budget - len(deeper)


def _is_repository(root: Path, folder: str) -> bool:
    return os.path.exists(root / for_system(folder) / ".git") and is_repository(root / for_system(folder))


def _is_third_party(root: Path, folder: str) -> bool:
    return exclusion.is_third_party(folder, lambda path: os.path.lexists(root / for_system(path)))


def _subfolders(root: Path, folder: str, limit: int | None) -> list[str]:
    with suppress(OSError), os.scandir(os.path.join(root, for_system(folder))) as entries:
        names = [from_system(entry.name) for entry in islice(entries, limit) if entry.is_dir(follow_symlinks=False)]
        return [paths.join(folder, name) for name in sorted(names) if name not in exclusion.NEVER_READ]
    return []
