"""What a path says about a file. Paths are relative to the root and use `/`; the root itself is the empty string."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

# A folder called `test` deep in a package is usually a library for tests, so it counts only near the top.
_TEST = re.compile(
    r"(?:^|/)(?:tests|__tests__|testdata)/|(?:^|(?:^|/)src/)(?:test|spec)/"
    r"|(?:^|/)(?:test_[^/]*|tests|conftest|[^/]*[._](?:test|spec)|[^/]*[a-z]Tests?)\.\w+$"
)
_EXAMPLE = re.compile(r"(?:^|/)(?:examples?|samples?|demos?|docs?|benchmarks?)/")
_CHANGELOG = re.compile(r"(?i)(?:^|/)(?:change(?:s|logs?)|history|news|releases?|release[-_ ]?notes|whatsnew)[./]")


def is_changelog(path: str) -> bool:
    return _CHANGELOG.search(path) is not None


@lru_cache(maxsize=10_000)
def is_test(path: str) -> bool:
    return _TEST.search(path) is not None


@lru_cache(maxsize=10_000)
def reading_order(path: str | None) -> tuple[int, str]:
    """Sorts source first, then examples, then tests, then what has no file."""
    if path is None:
        return 3, ""
    return 2 if is_test(path) else 1 if _EXAMPLE.search(path) else 0, path


def stays_inside(path: str) -> bool:
    """Git's own files, or a snapshot, can be forged to list a path that leaves the root."""
    return not path.startswith(("/", "../")) and "/../" not in path


def parent(path: str) -> str:
    return path.rpartition("/")[0]


def base_name(path: str) -> str:
    return path.rpartition("/")[2]


def without_suffix(path: str) -> str:
    stem, dot, suffix = path.rpartition(".")
    return stem if dot and "/" not in suffix else path


def join(folder: str, name: str) -> str:
    return f"{folder}/{name}" if folder and name else folder or name


def ancestors(path: str) -> Iterator[str]:
    """The folders around `path`, nearest first, ending with the root."""
    while path:
        path = parent(path)
        yield path


def folders_of(files: Iterable[str]) -> set[str]:
    folders = {parent(path) for path in files}
    return folders.union(*map(ancestors, folders))
