"""Choose the tests to run from all that a change reaches.

Two kinds of step lead to much of a suite, and mostly to tests that never run the changed code: a call through a base
class that many classes override, and a guess such as "whoever uses the class may run this method". Past such a step,
only the tests that mention its subject are kept.

That needs a better account of which tests run the code: an override that tests mention, or an application's endpoint
that they request. In a library the guesses are all that there is, so they stay.
"""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import cache, cached_property
from typing import NamedTuple

from kengraph.model import paths
from kengraph.model.graph import TYPE_KINDS
from kengraph.query.inheritance import with_subclasses
from kengraph.query.reach import Reach, Reached
from kengraph.store.reader import GraphReader
from kengraph.text.words import parts

MANY_OVERRIDES = 5
FEW_TESTS = 30  # a step that adds no more is always taken
MANY_TESTS = 300  # a guess that adds more is broad, and so is one that adds more than this share of the suite:
BROAD_SHARE = 1 / 3
COMMON_NAME_SHARE = 0.15  # of the test files. A name in more of them tells nothing.


class _Step(NamedTuple):
    subject: int
    users: set[int]
    is_dispatch: bool = False


class Selection:
    def __init__(self, graph: GraphReader, reach: Reach, reached: dict[int, Reached]) -> None:
        self._graph = graph
        self._reach = reach
        self._taken: set[int] = set()
        self._related: set[int] = set()  # the tests that are kept past a broad step
        self._has_chosen_override = False
        self._files_naming = cache(self._test_files_naming)
        every = [key for key in reached if reach.is_test(key)]
        if len(every) > FEW_TESTS:
            self._walk([key for key, how in reached.items() if how.previous is None])
        has_grounds = self._has_chosen_override or self._is_requested()
        kept = self._taken | self._related if has_grounds else reached
        self.tests = [test for test in every if test in kept]  # best first
        self.unlikely = len(every) - len(self.tests)

    def _is_requested(self) -> bool:
        graph = self._graph
        for key in (key for key in self._taken if graph.node(key).kind == "api_endpoint"):
            files = (paths.file_category(edge.path) for edge in graph.incoming(key, "contains"))
            if paths.FileCategory.SOURCE in files and self._reach.requesters.running(key):
                return True
        return False

    def _walk(self, starts: list[int]) -> None:
        pending = deque(self._take(self._closure(starts, self._likely_users)))
        while pending:
            step = pending.popleft()
            beyond = self._closure(step.users, self._all_users if step.is_dispatch else self._likely_users)
            tests = set(filter(self._reach.is_test, beyond))
            is_broad = len(tests) > (FEW_TESTS if step.is_dispatch else self._most_tests)
            related = self._about(step, tests) if is_broad else set()
            self._related |= related
            self._has_chosen_override |= step.is_dispatch and bool(related)
            # If no test mentions an override's class, any call through the base may run it.
            if not is_broad or (step.is_dispatch and not related):
                pending += self._take(self._closure(step.users, self._likely_users))

    def _take(self, keys: list[int]) -> Iterator[_Step]:
        """Select some nodes, and yield the doubtful steps from them."""
        self._taken.update(keys)
        for key in keys:
            if self._has_many_siblings(key):
                yield _Step(key, self._reach.users_of_bases(key), is_dispatch=True)
            yield from (_Step(key, {user}) for user in self._by_id(self._reach.guessed_users(key)))

    def _closure(self, starts: Iterable[int], users_of: Callable[[int], set[int]]) -> list[int]:
        """What follows from some nodes, and is not yet selected."""
        found = self._by_id(set(starts) - self._taken)
        seen = set(found)
        for key in found:
            new = users_of(key) - seen - self._taken
            seen |= new
            found += self._by_id(new)
        return found

    def _all_users(self, key: int) -> set[int]:
        return self._reach.users(key) | self._reach.run_with(key)

    def _likely_users(self, key: int) -> set[int]:
        return self._reach.direct_users(key) if self._has_many_siblings(key) else self._all_users(key)

    def _by_id(self, keys: set[int]) -> list[int]:
        """Keys differ between an update and a rebuild, and the order of the steps decides what each adds."""
        return sorted(keys, key=lambda key: self._graph.node(key).id)

    def _has_many_siblings(self, key: int) -> bool:
        return bool(self._reach.users_of_bases(key)) and self._reach.dispatch.siblings(key) >= MANY_OVERRIDES

    @cached_property
    def _most_tests(self) -> float:
        return min(MANY_TESTS, max(FEW_TESTS, BROAD_SHARE * self._graph.summary.function_count(self._suite)))

    @cached_property
    def _suite(self) -> set[str]:
        return set(filter(paths.is_test, self._graph.paths()))

    def _about(self, step: _Step, tests: set[int]) -> set[int]:
        """The tests whose files mention a guess's subject or its class, or an override's class or a subclass."""
        node = self._graph.node
        types = [key for key in self._reach.containers(step.subject) if node(key).kind in TYPE_KINDS][:1]
        if step.is_dispatch:
            classes = (each for key in types for each in with_subclasses(self._graph, key))
            found = [self._files_naming(node(key).name) for key in classes]
        else:
            found = [self._files_naming(node(key).name) for key in (step.subject, *types)]
            found = [files for files in found if len(files) <= max(1, COMMON_NAME_SHARE * len(self._suite))]
        files = set[str]().union(*found)
        return {test for test in tests if node(test).path in files}

    def _test_files_naming(self, name: str) -> set[str]:
        """A name also counts in a path and, since a class is often chosen by a string, in lower case in quotes."""
        words = parts(name)
        found = set(self._graph.spellings.paths_with(name))
        for spelling in {"".join(words), "_".join(words)} - {"", name}:
            quoted = re.compile(rf"""["':]{re.escape(spelling)}\b""")
            files = self._suite.intersection(self._graph.spellings.paths_with(spelling)) - found
            found.update(path for path in files if quoted.search(self._graph.notes.text(path)))
        found.update(path for path in self._suite if words and "".join(words) in re.sub(r"[-_]", "", path.lower()))
        return found & self._suite
