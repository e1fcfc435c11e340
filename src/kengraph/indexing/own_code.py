"""Checksums of kg's own code, so that a change to it discards what it would store differently, and nothing else.

Invariant: all that indexing imports or reads counts towards `OwnVersion.graph`. A new file in one of its packages
counts unless it is listed here. `tests/test_own_code.py` compares the lists with the imports.
"""

from __future__ import annotations

import os
import sys
import time
import zlib
from collections.abc import Iterator
from typing import NamedTuple

from kengraph.model.version import VERSION

GRAPH, VECTORS, QUERIES = "graph", "vectors", "queries"
TOP = os.path.dirname(os.path.dirname(__file__))

_GRAPH_PACKAGES = (
    *("code", "endpoints", "frameworks", "indexing", "model", "notes", "packages", "records", "sources", "store"),
    *("text", "tsg", "workers"),
)
_PACKAGES = dict.fromkeys(_GRAPH_PACKAGES, GRAPH) | dict.fromkeys(("history", "query", "search", "session"), QUERIES)
_LOOKUPS = (
    "__init__",
    "anchor_context",
    "anchors",
    "citations",
    "external_successors",
    "inheritance",
    "misread_files",
    "names",
    "records",
    "successors",
)
_RESULTS = (
    *("calls", "changes", "events", "hints", "index_report", "note_graph", "options", "overview", "pictures"),
    *("results", "review", "search", "serialising", "setup", "shared", "snapshots", "sql", "unused", "version"),
)
_EXCEPTIONS = {
    **{f"query/{name}.py": GRAPH for name in _LOOKUPS},  # notes and records are linked with these
    **{f"model/{name}.py": QUERIES for name in _RESULTS},
    **{f"store/{name}.py": QUERIES for name in ("prefixes", "public_views", "user_sql")},
    **{f"search/{name}": VECTORS for name in ("__init__.py", "catalog.py", "checksums.py", "models", "vectors.py")},
    "store/search_tables.py": VECTORS,
}
# The distributions that read files or encode facts, by the start of their names. A release may change only a pin.
LIBRARIES = ("tree_sitter", "chardet", "msgspec", "pyromark", "pyyaml")
_CLOCK_TICK_NS = 2 * 10**9  # a file this young can change again and keep its times


class OwnVersion(NamedTuple):
    graph: str
    vectors: str
    queries: str  # the rest below the front ends: search's other arrays, and the graphs of the past
    stamp: str  # of the files' sizes and times, or empty. While it holds, so do the checksums.


_of_this_process: OwnVersion | None = None  # files may be replaced while it runs, but its code stays


def own_version(stored: str | None = None) -> OwnVersion:
    """`stored` is an earlier result, joined by spaces. It saves reading the files if none has been touched since."""
    global _of_this_process
    _of_this_process = _of_this_process or version_at(TOP, stored)
    return _of_this_process


def version_at(top: str, stored: str | None = None) -> OwnVersion:
    files, libraries = list(parts_by_file(top)), _libraries()
    stamp, earlier = _stamp([file for file, _ in files], f"{top} {VERSION} {libraries}"), (stored or "").split(" ")
    if stamp and len(earlier) == len(OwnVersion._fields) and earlier[-1] == stamp:
        return OwnVersion(*earlier)
    sums = {GRAPH: zlib.crc32(os.fsencode(libraries)), VECTORS: 0, QUERIES: 0}
    for name, part in sorted((file.path[len(top) :].replace(os.sep, "/"), part) for file, part in files):
        with open(top + name, "rb", buffering=0) as stream:
            sums[part] = zlib.crc32(os.fsencode(name) + stream.read(), sums[part])
    return OwnVersion(str(sums[GRAPH]), str(sums[VECTORS]), str(sums[QUERIES]), stamp)


def parts_by_file(top: str) -> Iterator[tuple[os.DirEntry[str], str]]:
    """Yield each file below the front ends, with the checksum that it counts towards."""
    folders = list(_PACKAGES.items())
    while folders:
        folder, inherited = folders.pop()
        for entry in list(os.scandir(f"{top}{os.sep}{folder}")):
            part = _EXCEPTIONS.get(name := f"{folder}/{entry.name}", inherited)
            if not entry.is_dir():
                yield entry, part
            elif entry.name != "__pycache__":
                folders.append((name, part))


def _stamp(files: list[os.DirEntry[str]], installation: str) -> str:
    states = [(each.st_ctime_ns, each.st_mtime_ns, each.st_size, each.st_ino) for each in map(os.DirEntry.stat, files)]
    if max(max(states)[0], max(state[1] for state in states)) > time.time_ns() - _CLOCK_TICK_NS:
        return ""
    names = os.fsencode(installation + "".join(file.path for file in files))
    return str(hash((zlib.crc32(names), *states)))  # only the hashes of strings differ between processes


def _libraries() -> str:
    """Name the installed versions. `importlib.metadata` would take longer to import than all of this takes."""
    found = set()
    for folder in filter(os.path.isdir, sys.path):
        if os.access(folder, os.R_OK):
            found |= {name.lower() for name in os.listdir(folder) if name.endswith(".dist-info")}
    return " ".join(sorted(name for name in found if name.startswith(LIBRARIES)))
