"""Tell which service a file belongs to. A service is a folder that is built or deployed on its own."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterable, Iterator

from kengraph.model import paths

_MARKS_A_SERVICE = re.compile(
    r"(?:pyproject\.toml|setup\.py|requirements\.(?:txt|in)|Pipfile|manage\.py|package\.json|go\.mod|Cargo\.toml"
    r"|pom\.xml|build\.gradle(?:\.kts)?|[^/]+\.csproj|Gemfile|composer\.json|Dockerfile)"
)
_BUILDS_A_PACKAGE = re.compile(r"(?m)^\s*(?:from|import) (?:setuptools|distutils|skbuild)\b")
_ENDINGS = ("toml", "py", "txt", "in", "file", "json", "mod", "xml", "gradle", "kts", "csproj")


def service_folders(files: Iterable[str]) -> list[str]:
    """The folders below the root that are services. The root is one too, and has all other files."""
    listed = {path for path in files if path.endswith(_ENDINGS)}
    marks = (path for path in listed if _MARKS_A_SERVICE.fullmatch(paths.base_name(path)))
    return sorted({paths.parent(path) for path in marks if not _is_a_module(path, listed)} - {""})


def _is_a_module(path: str, files: Collection[str]) -> bool:
    """Inside a package, `setup.py` and `manage.py` are modules like any other."""
    return path.endswith(".py") and paths.join(paths.parent(path), "__init__.py") in files


def only_looks_like_a_manifest(path: str, files: Collection[str], text: Callable[[str], str]) -> bool:
    """Some projects have a stray `__init__.py` beside their real `setup.py`, so its text decides."""
    return _is_a_module(path, files) and not _BUILDS_A_PACKAGE.search(text(path))


def services_around(path: str, folders: Collection[str]) -> Iterator[str]:
    """The service that a file belongs to, and then those around that."""
    return (folder for folder in paths.ancestors(path) if not folder or folder in folders)
