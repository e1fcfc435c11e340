"""Choose the project to serve. Clients start a server in all sorts of folders, so that one is only the last resort.

Invariant: the home folder, or one above it, is served only if `-C` names that very folder. It is often a repository of
dotfiles, and it holds everything that is private.
"""

from __future__ import annotations

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from kengraph.api.project import Project
from kengraph.model.errors import NoProjectError

_CURE = "Start the server as `kg -C PATH mcp` with the project's folder. `kg index PATH` makes a folder a project."


def named_project() -> Path:
    """With `-C`, which has changed the working directory."""
    return _project_around(".", is_named=True)


def project_here() -> Path:
    return _project_around(".")


def clients_project(roots: Sequence[str]) -> Path:
    """The project of the client's roots, else that of its variable, else that of the working directory."""
    variable = os.environ.get("CLAUDE_PROJECT_DIR")
    hints = [variable] if variable else []
    folders = [Path(os.path.realpath(folder)) for folder in roots or hints]
    if not folders:
        return project_here()
    # Of several projects that the client has open, the one for which it started this server.
    for hint in (".", *hints):
        with suppress(NoProjectError):
            root = _project_around(hint)
            if any(root.is_relative_to(folder) for folder in folders):
                return root
    errors = []
    for folder in folders:
        try:
            return _project_around(folder)
        except NoProjectError as error:
            errors.append(error)
    raise errors[0]


def _project_around(folder: str | Path, is_named: bool = False) -> Path:
    try:
        with Project.open(folder) as project:
            root = project.root
    except NoProjectError:
        if not os.path.isdir(folder):
            raise
        raise NoProjectError(f"{os.path.realpath(folder)} is in no project. {_CURE}") from None
    if _holds_home(root) and not (is_named and root.samefile(folder)):
        raise NoProjectError(
            f"The nearest project around {os.path.realpath(folder)} is {root}, which takes in your whole home folder. "
            f"kg serves that only if -C names it. {_CURE}"
        )
    return root


def _holds_home(root: Path) -> bool:
    """It compares files and not their names, since a file system may ignore case."""
    home = Path(os.path.realpath(os.path.expanduser("~")))
    return any(os.path.exists(folder) and root.samefile(folder) for folder in (home, *home.parents))
