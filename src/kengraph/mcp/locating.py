"""Choose the project to serve.

Clients start servers in all sorts of folders, so the working directory is a last resort.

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

_ADVICE = "Start the server as `kg -C PATH mcp` with the project's folder. `kg index PATH` makes a folder a project."


def named_project() -> Path:
    """Return the project that `-C` names. That option has already changed the working directory."""
    return _project_around(".", is_named=True)


def project_here() -> Path:
    return _project_around(".")


def clients_project(roots: Sequence[str]) -> Path:
    """Find the project from the client's roots, else from CLAUDE_PROJECT_DIR, else from the working directory."""
    variable = os.environ.get("CLAUDE_PROJECT_DIR")
    hints = [variable] if variable else []
    folders = [Path(os.path.realpath(folder)) for folder in roots or hints]
    if not folders:
        return project_here()
    # If the client has several projects open, prefer the one for which it started this server.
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
        raise NoProjectError(f"{os.path.realpath(folder)} is not in a project. {_ADVICE}") from None
    if _contains_home(root) and not (is_named and root.samefile(folder)):
        raise NoProjectError(
            f"The nearest project around {os.path.realpath(folder)} is {root}, which contains your whole home folder. "
            f"kg serves that only if -C names it. {_ADVICE}"
        )
    return root


def _contains_home(root: Path) -> bool:
    """Whether the root is or contains the home folder. This compares files, since a file system may ignore case."""
    home = Path(os.path.realpath(os.path.expanduser("~")))
    return any(os.path.exists(folder) and root.samefile(folder) for folder in (home, *home.parents))
