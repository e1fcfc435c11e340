"""Which files, classes and functions pytest takes for tests, by the project's settings."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from fnmatch import fnmatchcase
from functools import cache
from typing import Any, NamedTuple

from kengraph.model import paths
from kengraph.model.ini import ini_section
from kengraph.model.toml import TomlError, load_toml

# In the order in which pytest looks, each with its section. A file named for pytest counts even without it.
_FILES = {
    **dict.fromkeys(("pytest.toml", ".pytest.toml", "pytest.ini", ".pytest.ini"), "pytest"),
    "pyproject.toml": "tool.pytest",
    "tox.ini": "pytest",
    "setup.cfg": "tool:pytest",
}


class Naming(NamedTuple):
    python_files: tuple[str, ...] = ("test_*.py", "*_test.py")
    python_classes: tuple[str, ...] = ("Test",)
    python_functions: tuple[str, ...] = ("test",)

    def has_file(self, path: str) -> bool:
        if not path.endswith(".py"):
            return False
        name = paths.base_name(path)
        return any(fnmatchcase(f"/{path}", f"*/{p}") if "/" in p else fnmatchcase(name, p) for p in self.python_files)

    def has_class(self, name: str) -> bool:
        return _fits(name, self.python_classes)

    def has_function(self, name: str) -> bool:
        return _fits(name, self.python_functions)


class PytestSettings:
    def __init__(self, lines_of: Callable[[str], list[str]]) -> None:
        self._lines_of = lines_of
        self._in_folder = cache(self._nearest)

    def of(self, path: str) -> Naming:
        return self._in_folder(paths.parent(path)) if path.endswith(".py") else Naming()

    def _nearest(self, folder: str) -> Naming:
        for name, section in _FILES.items():
            text = "\n".join(self._lines_of(paths.join(folder, name)))
            options = _toml_section(text, section) if name.endswith(".toml") else ini_section(text, section)
            if options is not None or (text and "pytest" in name):
                return Naming(**{key: _words(value) for key, value in (options or {}).items() if key in Naming._fields})
        return self._in_folder(paths.parent(folder)) if folder else Naming()


def _toml_section(text: str, section: str) -> Mapping[str, Any] | None:
    try:
        table: Any = load_toml(text) if "pytest" in text else None
    except TomlError:
        return None
    for key in section.split("."):
        table = table.get(key) if isinstance(table, dict) else None
    table = table.get("ini_options", table) if isinstance(table, dict) else None
    return table if isinstance(table, dict) else None


def _words(value: Any) -> tuple[str, ...]:
    return tuple(str(word).strip("\"'") for word in (value if isinstance(value, list) else str(value).split()))


def _fits(name: str, patterns: tuple[str, ...]) -> bool:
    return any(name.startswith(pattern) or fnmatchcase(name, pattern) for pattern in patterns)
