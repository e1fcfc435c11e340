"""What front ends need to know of the git repository around a project."""

from __future__ import annotations

from pathlib import Path

from kengraph.api.project import Project
from kengraph.sources import git


def folder_in_repository(project: Project) -> Path:
    """The path from the top of the repository to the project's root."""
    return project.root.relative_to(git.top_level(project.root) or project.root)
