"""The one place that runs git.

Invariant: a repository's own configuration can make us run nothing. Only plumbing commands are used, with the
file-system monitor and lazy fetching off.
"""

from __future__ import annotations

import os
import subprocess
from pathlib import Path
from typing import NamedTuple

# A hook inherits these, and they would point us at another repository or index.
_REDIRECTIONS = ("GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_PREFIX")
_TIMEOUT_SECONDS = 60


class GitFiles(NamedTuple):
    tracked: list[str]
    untracked: list[str]  # and not ignored
    repositories: list[str]  # submodules and other nested repositories, which git does not list


def run(folder: Path, *arguments: str) -> bytes | None:
    """What git printed, or None if it is not installed or refuses."""
    environment = {name: value for name, value in os.environ.items() if name not in _REDIRECTIONS}
    try:
        done = subprocess.run(
            ["git", "--no-optional-locks", "-c", "core.fsmonitor=", "-C", folder, *arguments],
            env={**environment, "GIT_NO_LAZY_FETCH": "1"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_TIMEOUT_SECONDS,
        )
    except (OSError, subprocess.TimeoutExpired):
        return None
    return None if done.returncode else done.stdout


def list_files(folder: Path) -> GitFiles | None:
    """What git sees below `folder`; None outside a repository, and in a folder that its repository ignores."""
    if not any((place / ".git").exists() for place in (folder, *folder.parents)):
        return None
    output = run(folder, "ls-files", "-z", "-t", "--stage", "--cached", "--others", "--exclude-standard")
    if not output:
        return None
    files = GitFiles([], [], [])
    for entry in os.fsdecode(output).split("\0")[:-1]:
        if entry[0] != "?":
            (files.repositories if entry.startswith("160000", 2) else files.tracked).append(entry.partition("\t")[2])
        elif entry.endswith("/"):
            files.repositories.append(entry[2:-1])
        else:
            files.untracked.append(entry[2:])
    return files
