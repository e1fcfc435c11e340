"""Open the project around the current folder for a command."""

from __future__ import annotations

import os
import re
from collections.abc import Callable
from typing import NamedTuple, TypeVar

from kengraph.api.project import Project
from kengraph.cli.output import warn
from kengraph.cli.progress import progress_bar

T = TypeVar("T")


class Ask(NamedTuple):
    """A callable that opens the project and runs one query on it."""

    sync: bool = True
    at: str | None = None

    def __call__(self, question: Callable[[Project], T]) -> T:
        with progress_bar() as progress, Project.open(sync=self.sync, progress=progress, warn=warn) as project:
            if self.at is None:
                return question(project)
            with project.at(self.at) as past:
                return question(past)


def absolute_name(name: str) -> str:
    """Make a path in a name absolute. Users give paths relative to the current folder, as the shell completes them."""
    for file in (name.partition(":")[0], re.split("[:#]", name)[0]):
        if "." in file and os.path.isfile(file):
            return os.path.realpath(file) + name[len(file) :]
    return name


def absolute_path(path: str) -> str:
    """A path that is not found from the current folder is left as it is, to be taken from the project's root."""
    return os.path.realpath(path) if os.path.exists(path) else path
