"""Spell the tests that a change reaches as arguments for a test runner.

Invariant: the runner accepts the arguments, and runs at least those of the tests that it would run unasked. Where a
test's name is not certain, its class or its file is named instead.
"""

from __future__ import annotations

from collections.abc import Callable
from itertools import islice

from kengraph.model.arguments import one_of
from kengraph.query.impact import Change, reached_by
from kengraph.query.selection import Selection
from kengraph.runners.go import for_go
from kengraph.runners.maven import for_maven
from kengraph.runners.python import for_pytest, for_unittest
from kengraph.runners.suite import Suite, as_argument


def _for_cargo(suite: Suite, tests: list[int]) -> list[str]:
    """A filter matches any part of a test's path. So it can start at the file, and covers the cases of a macro."""
    return ["::".join(suite.graph.node(key).name for key in suite.nesting(test)) for test in tests]


def _files(suite: Suite, tests: list[int]) -> list[str]:
    holders = (holder for test in tests for key in suite.nesting(test) for holder in suite.with_subclasses(key))
    return [as_argument(suite.path(holder)) for holder in holders]


# Each runner with the suffixes of the files that it runs.
RUNNERS: dict[str, tuple[tuple[str, ...], Callable[[Suite, list[int]], list[str]]]] = {
    "pytest": ((".py",), for_pytest),
    "unittest": ((".py",), for_unittest),
    "go": ((".go",), for_go),
    "cargo": ((".rs",), _for_cargo),
    "maven": ((".java", ".kt"), for_maven),
    "files": (("",), _files),
}


def runner_arguments(change: Change, runner: str, limit: int) -> list[str]:
    suffixes, spell = RUNNERS[one_of(RUNNERS, "test runner that kg knows", runner)]
    reach, reached = reached_by(change)
    suite = Suite(change.graph, reach.nesting)
    tests = [key for key in Selection(change.graph, reach, reached).tests if suite.path(key).endswith(suffixes)]
    if limit:  # a test that the runner would not run takes up no place
        tests = list(islice((test for test in tests if spell(suite, [test])), limit))
    return list(dict.fromkeys(spell(suite, tests)))
