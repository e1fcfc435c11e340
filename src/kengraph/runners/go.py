"""Arguments for `go test`."""

from __future__ import annotations

import re

from kengraph.code.languages.go.constraints import custom_tags
from kengraph.model import paths
from kengraph.runners.suite import Suite

_IGNORED_BY_GO = re.compile(r"(?:^|/)(?:testdata/|[._])")


def for_go(suite: Suite, tests: list[int]) -> list[str]:
    nodes = [node for node in map(suite.graph.node, tests) if node.attrs.get("is_test")]
    nodes = [node for node in nodes if not _IGNORED_BY_GO.search(node.path or "")]
    if not nodes:
        return []
    files = list(dict.fromkeys(node.path or "" for node in nodes))
    names = list(dict.fromkeys(node.name for node in nodes))
    benchmarks = [name for name in names if name.startswith("Benchmark")]
    start = _folder_to_run_in(suite, files)
    flags = [f"-C={start}"] if start else []
    if "TestMain" not in names:  # it is no test, and runs around all those of its package
        flags.append(f"-run=^({'|'.join(name for name in names if name not in benchmarks)})$")
    if benchmarks:
        flags += [f"-bench=^({'|'.join(benchmarks)})$", "-benchtime=1x"]
    if tags := custom_tags([_constraints(suite, path) for path in files]):
        flags.append(f"-tags={','.join(tags)}")
    return flags + [f"./{paths.parent(path).removeprefix(start).lstrip('/')}" for path in files]


def _folder_to_run_in(suite: Suite, files: list[str]) -> str:
    """Go refuses a package outside the current module, unless a go.work is in force."""

    def nearest(name: str, path: str) -> str | None:
        return next((above for above in paths.ancestors(path) if any(suite.graph.lines(paths.join(above, name)))), None)

    for manifest in ("go.work", "go.mod"):
        folders = {nearest(manifest, path) for path in files}
        if len(folders) == 1 and (folder := folders.pop()) is not None:
            return folder
    return ""


def _constraints(suite: Suite, path: str) -> list[str]:
    return [line for line in suite.graph.lines(path) if line.startswith(("//go:build ", "// +build "))]
