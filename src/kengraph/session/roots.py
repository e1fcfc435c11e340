"""Find a project's root folder."""

from __future__ import annotations

import os
from pathlib import Path

from kengraph.model.errors import NoProjectError
from kengraph.sources.sparse import absent_files
from kengraph.store.local import is_root


def existing_folder(path: str | os.PathLike[str]) -> Path:
    try:
        folder = Path(os.path.realpath(path))
    except FileNotFoundError:
        raise NoProjectError("The current folder has been deleted. Go to the project's folder.") from None
    except ValueError:
        raise NoProjectError(f"{path!r} cannot be a path. Give the project's folder.") from None
    if not os.path.isdir(folder):
        problem = "is a file" if os.path.exists(folder) else "does not exist, or cannot be reached"
        raise NoProjectError(f"{folder} {problem}. Give the project's folder.")
    return folder


def find_root(start: Path) -> Path:
    for folder in (start, *start.parents):
        if is_root(folder) or absent_files(folder, ".kg"):
            return folder
    raise NoProjectError(
        f"{start} is not in a project: neither it nor a parent folder has .kg or .git. "
        "Run `kg index PATH` with the project's folder, such as `kg index .`"
    )
