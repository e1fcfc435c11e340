"""What a path says about a file. Paths are relative to the root and use `/`; the root itself is the empty string."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterable, Iterator
from enum import IntEnum
from functools import lru_cache
from typing import TypeVar

from kengraph.model.text import common_prefix_length

T = TypeVar("T")

# A folder called `test` deep in a package is usually a library for tests, so it counts only near the top.
_TEST = re.compile(
    r"(?:^|/)(?:tests|Tests|__tests__|testdata|[^/]*\.\w*Tests?)/|(?:^|(?:^|/)src/)(?:test|spec)/"
    r"|(?:^|/)(?:test_[^/]*|tests|conftest|[^/]*[._](?:test|spec)|[^/]*[a-z]Tests?)\.\w+$"
)
_EXAMPLE = re.compile(r"(?:^|/)(?:examples?|samples?|demos?|docs?|benchmarks?)/")
_FAKES = re.compile(r"(?:^|/)_*(?:test|testing|spec|fixtures?|mocks?|fakes?)_*(?:/|\.\w+$)")
VENDORED = re.compile(r"(?:^|/)(?:_?vendor(?:ed)?|third[_-]?party|(?:public|static|wwwroot)/libs?)/|\.min\.\w+$")
_FOLDER_FILES = ("__init__", "index", "mod")
_CHANGELOG = re.compile(r"(?i)(?:^|/)(?:change(?:s|logs?)|history|news|releases?|release[-_ ]?notes|whatsnew)[./]")


class FileCategory(IntEnum):
    """The category of a file, in the order in which results list them."""

    SOURCE = 0
    EXAMPLE = 1
    TEST = 2
    NO_FILE = 3


def may_hold_fakes(path: str) -> bool:
    """Whether it is a test, or by its name a helper for tests."""
    return is_test(path) or _FAKES.search(path) is not None


def can_affect(source: str, target: str) -> bool:
    """Whether what one file sets up may apply to another. A test's set-up applies only to tests."""
    return is_test(target) or not is_test(source)


def is_changelog(path: str) -> bool:
    return _CHANGELOG.search(path) is not None


@lru_cache(maxsize=10_000)
def is_test(path: str) -> bool:
    return _TEST.search(path) is not None


@lru_cache(maxsize=10_000)
def file_category(path: str | None) -> FileCategory:
    if path is None:
        return FileCategory.NO_FILE
    return (
        FileCategory.TEST if is_test(path) else FileCategory.EXAMPLE if _EXAMPLE.search(path) else FileCategory.SOURCE
    )


def reading_order(path: str | None) -> tuple[FileCategory, str]:
    return file_category(path), path or ""


def stays_inside(path: str) -> bool:
    """Whether a path stays inside the root. Git's own files, or a snapshot, can be forged to list one that does not."""
    return not path.startswith(("/", "../")) and "/../" not in path


def parent(path: str) -> str:
    return path.rpartition("/")[0]


def base_name(path: str) -> str:
    return path.rpartition("/")[2]


def without_suffix(path: str) -> str:
    stem, dot, suffix = path.rpartition(".")
    return stem if dot and "/" not in suffix else path


def stands_for_folder(path: str) -> bool:
    return base_name(without_suffix(path)) in _FOLDER_FILES


def module_path(path: str) -> str:
    """A file's path as an import spells it: with no suffix, and as its folder if it stands for that."""
    return parent(path) if stands_for_folder(path) and "/" in path else without_suffix(path)


def join(folder: str, name: str) -> str:
    return f"{folder}/{name}" if folder and name else folder or name


def within(folder: str, relative: str) -> str:
    """Join paths and resolve `.` and `..`.

    A path that leaves the root stays outside it, where the project has no file.
    """
    path = posixpath.normpath(posixpath.join(folder, relative))
    return "" if path == "." else path


def top_folder(path: str) -> str:
    """Return the path's top-level folder, or "" for a file in the root."""
    folder, slash, _ = path.partition("/")
    return folder if slash else ""


def ancestors(path: str) -> Iterator[str]:
    """Yield the folders that contain `path`, nearest first, ending with the root."""
    while path:
        path = parent(path)
        yield path


def folders_between(root: str, path: str) -> list[str]:
    """The folders that contain `path`, nearest first, ending with `root`, which must be one of them."""
    return [folder for folder in ancestors(path) if len(folder) >= len(root)]


def nearest(path: str, candidates: Iterable[tuple[str, T]]) -> list[T]:
    """Of things that each come with a path, those that share the most folders with `path`."""
    listed = list(candidates)
    for folder in ancestors(path):
        if near := [found for other, found in listed if not folder or other.startswith(f"{folder}/")]:
            return near
    return []


def folders_of(files: Iterable[str]) -> set[str]:
    folders = {parent(path) for path in files}
    return folders.union(*map(ancestors, folders))


def common_folder(files: Iterable[str]) -> str:
    """Return the innermost folder that holds all the paths, ending in `/`, or the root."""
    listed = list(files)
    first, last = min(listed), max(listed)
    return first[: first.rfind("/", 0, common_prefix_length(first, last)) + 1]
