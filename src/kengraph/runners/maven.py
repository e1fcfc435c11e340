"""Arguments for `mvn test`, in the syntax of Surefire's `-Dtest`."""

from __future__ import annotations

import re
from collections.abc import Iterator

from kengraph.model import paths
from kengraph.model.graph import CONTRACT_KINDS, TYPE_KINDS
from kengraph.query.inheritance import lineage
from kengraph.runners.suite import Suite

# Or a module that has none of the tests fails the build. The first is for Surefire 3, and the second for Surefire 2.
_IN_SEVERAL_MODULES = ["-Dsurefire.failIfNoSpecifiedTests=false", "-DfailIfNoTests=false"]


def for_maven(suite: Suite, tests: list[int]) -> list[str]:
    selected = dict.fromkeys(pair for test in tests for pair in _selectors(suite, test))
    names = dict.fromkeys(class_ if (class_, "") in selected else f"{class_}#{method}" for class_, method in selected)
    if not names:
        return []
    poms = (paths.join(folder, "pom.xml") for test in tests for folder in paths.ancestors(suite.path(test)))
    has_modules = any("<module>" in line for pom in set(poms) for line in suite.graph.lines(pom))
    return ["-Dtest=" + ",".join(names), *(_IN_SEVERAL_MODULES if has_modules else ())]


def _selectors(suite: Suite, test: int) -> Iterator[tuple[str, str]]:
    """Each class that runs a test, with its method. An empty one stands for all."""
    classes = suite.nesting(test)[:-1]
    if not classes or any(suite.graph.node(key).kind not in TYPE_KINDS for key in classes):
        return
    for holder in filter(lambda key: _is_concrete(suite, key), suite.with_subclasses(classes[-1])):
        nesting = suite.nesting(holder)
        # An inherited nested class runs only if the subclass is selected too, and every class between the two.
        subclasses = [key for outer in nesting[:-1] for key in suite.with_subclasses(outer)[1:]]
        if subclasses:
            yield from ((_binary_name(suite, key), "") for key in (*subclasses, *nesting))
        else:
            yield _binary_name(suite, holder), "" if _has_own_runner(suite, holder) else _method(suite, test)


def _is_concrete(suite: Suite, class_: int) -> bool:
    node = suite.graph.node(class_)
    is_local = any(suite.graph.node(outer).kind not in TYPE_KINDS for outer in suite.nesting(class_))
    return not (node.kind in CONTRACT_KINDS or node.attrs.get("is_abstract") or is_local)


def _has_own_runner(suite: Suite, class_: int) -> bool:
    """A JUnit 4 runner can name its tests as it likes: `Parameterized` has `adds[0]`."""
    return any("@RunWith" in suite.header(key) for key in lineage(suite.graph, class_) if suite.path(key))


def _binary_name(suite: Suite, class_: int) -> str:
    outermost, *nested = map(suite.graph.node, suite.nesting(class_))
    return _pattern("$".join([outermost.fqn, *(node.name for node in nested)]))


def _method(suite: Suite, test: int) -> str:
    """Kotlin adds its module's name to that of an internal function."""
    is_internal = re.search(r"\binternal\b.*\bfun\b", suite.header(test))
    return _pattern(suite.graph.node(test).name) + ("*" if is_internal else "")


def _pattern(name: str) -> str:
    """A Kotlin name in backticks can hold spaces, commas and quotes, which Surefire or xargs would take for syntax."""
    return re.sub(r"[^\w.$]", "?", name.replace("`", ""))
