"""Guess which code uses a file by a computed name, as `render(f"emails/{kind}.html")` does."""

from __future__ import annotations

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from functools import cache

from kengraph.model import paths
from kengraph.query.names import innermost
from kengraph.store.reader import GraphReader

_STRING = re.compile(r"""["'`]([\w/.%${}#()-]{4,200})["'`]""")
_FIELD = re.compile(r"%(?:\(\w+\))?s|[$#]?\{[^{}]*\}")


class ComputedPaths:
    def __init__(self, graph: GraphReader) -> None:
        self._graph = graph
        self._patterns = cache(self._patterns_naming)

    def users(self, path: str) -> Iterator[int]:
        """The definitions that have a string which names the file's folder, and may be filled in to give its path."""
        for pattern, user in self._patterns(paths.base_name(paths.parent(path))):
            if any(fnmatchcase(f"/{each}", f"*/{pattern}") for each in (path, _without_suffixes(path))):
                yield user

    def _patterns_naming(self, folder: str) -> list[tuple[str, int]]:
        found = []
        for file in self._graph.spellings.files_with(folder) if folder else ():
            if not file.is_parsed or file.is_note or f"{folder}/" not in file.text:
                continue
            for string in _STRING.finditer(file.text):
                pattern = _FIELD.sub("*", string[1])
                if "*" in pattern and f"{folder}/" in pattern:
                    user = innermost(self._graph, file.path, file.text.count("\n", 0, string.start()) + 1, 0)
                    found += [(pattern, user)] if user else []
        return found


def _without_suffixes(path: str) -> str:
    return paths.join(paths.parent(path), paths.base_name(path).partition(".")[0])
