"""Spell the tests that a change reaches as arguments for a test runner."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import NamedTuple

from kengraph.model import paths
from kengraph.model.arguments import one_of
from kengraph.model.graph import INHERITANCE, TYPE_KINDS, Node
from kengraph.model.walking import reachable
from kengraph.query.impact import Change, reached_by
from kengraph.store.reader import GraphReader


class _Test(NamedTuple):
    path: str
    name: str  # within its file; empty for the whole file
    full_name: str


def _pytest(tests: list[_Test]) -> list[str]:
    whole = {test.path for test in tests if not test.name}
    return [test.path if test.path in whole else f"{test.path}::{test.name.replace('.', '::')}" for test in tests]


def _go(tests: list[_Test]) -> list[str]:
    names = "|".join(dict.fromkeys(re.escape(test.name.rpartition(".")[2]) for test in tests))
    return [f"-run=^({names})$", *(f"./{paths.parent(test.path)}" for test in tests)]


def _maven(tests: list[_Test]) -> list[str]:
    classes = [test.full_name if not test.name else "#".join(test.full_name.rsplit(".", 1)) for test in tests]
    return ["-Dtest=" + ",".join(dict.fromkeys(classes))]


# Each runner with the suffixes of the files that it runs.
RUNNERS: dict[str, tuple[tuple[str, ...], Callable[[list[_Test]], list[str]]]] = {
    "pytest": ((".py",), _pytest),
    "unittest": ((".py",), lambda tests: [test.full_name for test in tests]),
    "go": ((".go",), _go),
    "cargo": ((".rs",), lambda tests: [test.name.replace(".", "::") for test in tests]),
    "maven": ((".java", ".kt"), _maven),
    "files": (("",), lambda tests: [test.path for test in tests]),
}


def runner_arguments(change: Change, runner: str, limit: int) -> list[str]:
    (suffixes, spell), graph = RUNNERS[one_of(RUNNERS, "test runner that kg knows", runner)], change.graph
    reach, reached = reached_by(change)
    keys = [key for key in reached if reach.is_test(key) and (graph.node(key).path or "").endswith(suffixes)]
    tests: list[_Test] = []
    files_of: dict[int | None, list[_Test]] = {}
    for key in keys[: limit or None]:
        if (container := reach.container(key)) not in files_of:
            tests += files_of.setdefault(container, _files_of_heirs(graph, container))
        if not files_of[container]:
            tests.append(_named(graph.node(key)))
    return list(dict.fromkeys(spell(tests))) if tests else []


def _files_of_heirs(graph: GraphReader, container: int | None) -> list[_Test]:
    """A test in a base class runs under the names of its heirs, and perhaps not its own. So take their files whole."""
    if not container or graph.node(container).kind not in TYPE_KINDS:
        return []
    heirs = reachable(container, lambda type_: (edge.source for edge in graph.incoming(type_, *INHERITANCE)))
    files = dict.fromkeys(graph.node(heir).path or "" for heir in heirs) if len(heirs) > 1 else {}
    return [_Test(path, "", graph.node(module).fqn) for path in files if (module := graph.find(path, ""))]


def _named(node: Node) -> _Test:
    return _Test(node.path or "", re.sub(r"\(.*|~\d+$", "", node.id.partition("::")[2]), node.fqn)
