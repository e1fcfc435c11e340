"""Recognise tests, and find those that belong to a class, a file or a folder."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, cached_property

from kengraph.frameworks.suites import NamingRules, sets_up_folder, subject_of
from kengraph.model import paths
from kengraph.model.graph import TYPE_KINDS
from kengraph.query.inheritance import lineage
from kengraph.query.nesting import Nesting
from kengraph.store.reader import GraphReader


class Suites:
    def __init__(self, graph: GraphReader, nesting: Nesting | None = None) -> None:
        self._graph = graph
        self._nesting = nesting or Nesting.of(graph)
        self._naming = NamingRules(graph.lines)
        self.is_test = cache(self._is_test)
        self.is_test_file = cache(self._naming.is_test_file)
        self._members = cache(self._tests_and_types_in)

    def tests_in(self, key: int) -> Iterator[int]:
        """Yield the tests and classes in a module or class, including inherited ones.

        A runner's set-up file, such as `conftest.py`, stands for the test files of its whole folder.
        """
        node = self._graph.node(key)
        for holder in lineage(self._graph, key) if node.kind in TYPE_KINDS else [key]:
            yield from self._members(holder)
        if node.kind == "module" and sets_up_folder(node.id):
            folder = paths.join(paths.parent(node.id), "")
            yield from self._modules(
                path for path in self._paths if path.startswith(folder) and self.is_test_file(path)
            )

    def grouped_by(self, test: int) -> Iterator[int]:
        """Yield the tests in a group such as `describe`."""
        return filter(self.is_test, self._members(test))

    def files_named_after(self, path: str) -> Iterator[int]:
        """Yield the nearest test files that are named after a file."""
        named = self._files_by_subject.get(paths.without_suffix(paths.base_name(path)), ())
        return self._modules(paths.nearest(path, ((each, each) for each in named)))

    def _is_test(self, key: int) -> bool:
        node = self._graph.node(key)
        if node.kind != "function":
            return False
        if node.attrs.get("is_test"):
            return True
        path = node.path or ""
        if not self.is_test_file(path) or not self._naming.is_test_function(path, node.name):
            return False
        return all(self._graph.node(outer).kind != "function" for outer in self._nesting.containers(key))

    def _tests_and_types_in(self, key: int) -> list[int]:
        members = self._graph.functions_and_types_in(key)
        return [member for member in members if self.is_test(member) or self._graph.node(member).kind in TYPE_KINDS]

    def _modules(self, files: Iterable[str]) -> Iterator[int]:
        return filter(None, (self._graph.find(path, "") for path in files))

    @cached_property
    def _files_by_subject(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for path in self._paths:
            if subject := subject_of(path):
                found[subject].append(path)
        return found

    @cached_property
    def _paths(self) -> list[str]:
        return self._graph.paths()
