"""Arguments for pytest and for `python -m unittest`. Both refuse the whole run if one name is not a test."""

from __future__ import annotations

import re
from collections.abc import Iterator
from enum import IntEnum
from functools import cache
from typing import TypeAlias

from kengraph.frameworks.pytest.settings import Naming, PytestSettings
from kengraph.model import paths
from kengraph.model.graph import INHERITANCE, STAR_IMPORT
from kengraph.query.inheritance import lineage
from kengraph.query.names import imported, member
from kengraph.runners.suite import Suite, as_argument

_Selector: TypeAlias = tuple[str, ...]  # a path, and the names that lead to a class or a test in it
_DECORATOR = re.compile(r"(?m)^\s*@\s*([\w.]+)")
# Any other decorator may replace a test by its cases, as `parameterized.expand` does.
_KEEPS_THE_NAME = re.compile(
    r"(.+\.)?(mark\.\w+|patch(\.\w+)?|skip\w*|expectedFailure|staticmethod|classmethod|(override|modify)_settings|tag"
    r"|given|example|settings|freeze_time)"
)
# With one of these in a file, a definition is no proof of a test.
_CHANGES_WHAT_IS_COLLECTED = re.compile(r"(?m)^(del\b|\S.*\bimportorskip\b|importorskip\b)|\ballow_module_level\b")
_NOT_A_TEST_CASE = re.compile(r"(abc|builtins|typing|typing_extensions)\.")


class _Runs(IntEnum):
    NO = 0
    PERHAPS = 1
    YES = 2


def for_pytest(suite: Suite, tests: list[int]) -> list[str]:
    pytest = _Pytest(suite)
    selectors = pytest.selectors(tests)
    if len({pytest.settings.of(path) for path, *_ in selectors}) > 1:  # a run has only one configuration
        return [as_argument(path) for path, *_ in selectors]
    return [as_argument("::".join(selector)) for selector in selectors]


def for_unittest(suite: Suite, tests: list[int]) -> list[str]:
    """A module is named by its path, since that can be imported from the root whatever is installed."""
    selectors = _Unittest(suite).selectors(tests)
    return [_dotted(path, names) if not path.startswith("-") else as_argument(path) for path, *names in selectors]


def _dotted(path: str, names: list[str]) -> str:
    return ".".join([paths.without_suffix(path).replace("/", "."), *names])


class _Unittest:
    def __init__(self, suite: Suite) -> None:
        self._suite = suite
        self._graph = suite.graph
        self._lineage = cache(lambda class_: lineage(suite.graph, class_))
        self._class_runs = cache(self._judge_class)
        self._hides_tests = cache(lambda path: _CHANGES_WHAT_IS_COLLECTED.search("\n".join(suite.graph.lines(path))))

    def selectors(self, tests: list[int]) -> list[_Selector]:
        """Without those that another takes in, which would run twice."""
        found = dict.fromkeys(s for test in tests for route in self._routes(test) for s in self._selectors_of(route))
        return [selector for selector in found if not any(selector[:end] in found for end in range(1, len(selector)))]

    def _routes(self, key: int, seen: tuple[int, ...] = ()) -> Iterator[tuple[int, ...]]:
        """Each chain of classes from a file's top level down to a definition. It is also in what inherits it."""
        outer = self._suite.nesting(key)[-2:-1]
        if not outer:
            yield (key,)
        elif self._graph.node(outer[0]).kind == "class":
            for holder in self._suite.with_subclasses(outer[0]):
                if holder not in seen:
                    yield from ((*route, key) for route in self._routes(holder, (*seen, holder)))

    def _selectors_of(self, route: tuple[int, ...]) -> Iterator[_Selector]:
        verdicts = [*map(self._class_runs, route[:-1]), self._function_runs(route)]
        path = self._suite.path(route[0])
        if _Runs.NO in verdicts:
            return
        if not self._is_test_file(path):
            yield from ((other,) for other in self._importers(route[0]) if self._is_test_file(other))
            return
        names = []
        for depth, (key, verdict) in enumerate(zip(route, verdicts, strict=True)):
            if verdict is _Runs.PERHAPS or not self._has_certain_name(key, route[depth - 1] if depth else None):
                break
            names.append(self._graph.node(key).name)
        yield (path, *names)

    def _is_test_file(self, path: str) -> bool:
        return True

    def _function_runs(self, route: tuple[int, ...]) -> _Runs:
        return _Runs.YES if len(route) > 1 and self._graph.node(route[-1]).name.startswith("test") else _Runs.NO

    def _judge_class(self, class_: int) -> _Runs:
        return _Runs.NO if self._is_abstract(class_) else self._is_test_case(class_)

    def _is_test_case(self, class_: int) -> _Runs:
        nodes = {key: self._graph.node(key) for key in self._lineage(class_)}
        outside = [node.fqn for node in nodes.values() if not node.path and not _NOT_A_TEST_CASE.match(node.fqn)]
        if any(name.endswith("TestCase") for name in outside):
            return _Runs.YES
        has_unknown_base = any(
            re.search(r"\((?!\)|object\)|metaclass)", node.attrs.get("signature", ""))
            and not self._graph.outgoing(key, *INHERITANCE)
            for key, node in nodes.items()
        )
        return _Runs.PERHAPS if outside or has_unknown_base else _Runs.NO

    def _is_abstract(self, class_: int) -> bool:
        """Without `ABC` or its metaclass, an abstract method does not stop a class from running."""
        nodes = list(map(self._graph.node, self._lineage(class_)))
        if not any(re.search(r"\bABC(Meta)?\b", node.attrs.get("signature", "")) for node in nodes):
            return False
        names = {name for node in nodes for name in node.attrs.get("methods", ())}
        methods = (self._graph.node(key) for name in names for key in member(self._graph, class_, name))
        return any(method.attrs.get("is_abstract") for method in methods)

    def _has_certain_name(self, key: int, holder: int | None) -> bool:
        node, path = self._graph.node(key), self._suite.path(key)
        if holder is None:
            if self._hides_tests(path) or self._suite.header(key)[:1].isspace():  # as under an `if`
                return False
        elif member(self._graph, holder, node.name) != [key] or self._is_conditional(key):
            return False
        return all(map(_KEEPS_THE_NAME.fullmatch, _DECORATOR.findall(self._suite.header(key))))

    def _is_conditional(self, key: int) -> bool:
        """Whether the nearest line above a member that is indented less starts anything but its class."""
        lines, first = self._graph.lines(self._suite.path(key)), self._graph.first_line(key) - 1
        indent = lines[first][: -len(lines[first].lstrip())]
        above = (lines[number] for number in reversed(range(first)))
        opening = next((line for line in above if line.strip() and not line.startswith(indent)), "")
        return re.match(r"\s*(if|elif|else|try|except|for|with|case)\b", opening) is not None

    def _importers(self, key: int) -> Iterator[str]:
        """The files that import a test, and so run it as their own."""
        graph, module = self._graph, self._graph.find(self._suite.path(key), "")
        yield from (edge.path for edge in graph.incoming(key, "references") if graph.node(edge.source).kind == "import")
        for edge in graph.incoming(module, "imports") if module else ():
            if any(module in imported(graph, star) for star in graph.members_named(edge.source, STAR_IMPORT)):
                yield edge.path


class _Pytest(_Unittest):
    """It runs what unittest does, and more by name."""

    def __init__(self, suite: Suite) -> None:
        super().__init__(suite)
        self.settings = PytestSettings(suite.graph.lines)

    def _is_test_file(self, path: str) -> bool:
        naming = self.settings.of(path)
        module = self._graph.find(path, "")
        if module and self._test_attribute(module) is False:
            return False
        # Where nothing says otherwise, unittest's pattern counts too. It takes in Django's `tests.py`.
        is_default = naming.python_files == Naming().python_files
        return naming.has_file(path) or (is_default and paths.base_name(path).startswith("test"))

    def _function_runs(self, route: tuple[int, ...]) -> _Runs:
        node = self._graph.node(route[-1])
        if any(name.endswith("fixture") for name in _DECORATOR.findall(self._suite.header(route[-1]))):
            return _Runs.NO
        if node.attrs.get("is_property") or self._is_switched_off(route[-1]):
            return _Runs.NO
        by_unittest = super()._function_runs(route)
        by_name = _Runs.YES if self._naming(route[0]).has_function(node.name) else _Runs.NO
        is_test_case = self._is_test_case(route[-2]) if len(route) > 1 else _Runs.NO
        if is_test_case is _Runs.PERHAPS:
            return by_name if by_name is by_unittest else _Runs.PERHAPS
        return by_unittest if is_test_case else by_name

    def _judge_class(self, class_: int) -> _Runs:
        marked, as_test_case = self._test_attribute(class_), self._is_test_case(class_)
        if marked is False or self._is_abstract(class_):
            return _Runs.NO
        has_constructor = any(member(self._graph, class_, name) for name in ("__init__", "__new__"))
        is_named_so = marked or self._naming(class_).has_class(self._graph.node(class_).name)
        if is_named_so and not has_constructor and as_test_case is _Runs.NO:
            return _Runs.YES
        return as_test_case  # a base that we cannot see may be a TestCase, or may have a constructor

    def _naming(self, key: int) -> Naming:
        return self.settings.of(self._suite.path(key))

    def _test_attribute(self, holder: int) -> bool | None:
        """The value of `__test__` in a class or a module."""
        for key in member(self._graph, holder, "__test__"):
            if found := re.search(r"__test__[^=]*=\s*(True|False)\b", self._suite.header(key)):
                return found[1] == "True"
        return None

    def _is_switched_off(self, function: int) -> bool:
        statement = f"{self._graph.node(function).name}.__test__ = False"
        return statement in map(str.strip, self._graph.lines(self._suite.path(function)))
