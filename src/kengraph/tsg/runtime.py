"""The values that rules compute with, and the operations that compiled rules call.

Null, booleans, strings, integers and lists are Python's own; a syntax node is tree-sitter's.
"""

from __future__ import annotations

import re
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import Any, TypeVar

from tree_sitter import Node

from kengraph.tsg.syntax import Location, TsgError

T = TypeVar("T")
_CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


class RuleError(Exception):
    """Raised by a running rule or function. It becomes a TsgError once the statement's location is known."""


@contextmanager
def located(at: Location) -> Iterator[None]:
    try:
        yield
    except RuleError as error:
        raise TsgError(at, str(error)) from None


class GraphNode(dict[str, Any]):
    """A graph node: its attributes, in the order given. Two nodes are equal only if they are the same one."""

    __slots__ = ("origin",)
    origin: Location

    __hash__ = object.__hash__  # type: ignore[assignment]
    __eq__ = object.__eq__
    __ne__ = object.__ne__


def node_class(origin: Location) -> type[GraphNode]:
    """Make a subclass for one statement, so that its nodes know their location without storing it."""
    return type("GraphNode", (GraphNode,), {"origin": origin, "__slots__": ()})


class ValueSet(list[Any]):
    """A set that keeps the order of first insertion, so that output never depends on hashing."""

    def __init__(self, items: Iterable[Any]) -> None:
        super().__init__({_identity(item): item for item in items}.values())

    def __eq__(self, other: object) -> bool:
        return _identity(self) == _identity(other)


def _identity(value: Any) -> object:
    if isinstance(value, list):
        return (frozenset if isinstance(value, ValueSet) else tuple)(map(_identity, value))
    return type(value), value


class Graph:
    """The result of running one program on one syntax tree."""

    def __init__(self) -> None:
        self.nodes: list[GraphNode] = []
        self.plain: defaultdict[str, list[dict[str, Any]]] = defaultdict(list)  # see `TrustedProgram`
        self.edges: dict[tuple[GraphNode, GraphNode], GraphNode] = {}  # an edge's attributes are held like a node's
        self.scoped: defaultdict[str, dict[int, Any]] = defaultdict(dict)  # by name, then by syntax node id
        self._mutable: set[tuple[str, int]] = set()

    def add_node(self, node: GraphNode) -> GraphNode:
        self.nodes.append(node)
        return node

    def add_edge(self, origin: Location, source: Any, sink: Any) -> None:
        self.edges.setdefault((expect(source, GraphNode), expect(sink, GraphNode)), GraphNode()).origin = origin

    def edge(self, source: Any, sink: Any) -> GraphNode:
        if (edge := self.edges.get((expect(source, GraphNode), expect(sink, GraphNode)))) is None:
            raise RuleError("there is no such edge. Create it with `edge` first.")
        return edge

    def let(self, name: str, owner: Any, value: Any) -> None:
        values, key = self.scoped[name], (owner if type(owner) is Node else expect(owner, Node)).id
        if key in values:
            raise RuleError(f"`.{name}` is already defined on {show(owner)}. Use `var` and `set` to change it.")
        values[key] = value

    def var(self, name: str, owner: Any, value: Any) -> None:
        self.let(name, owner, value)
        self._mutable.add((name, owner.id))

    def set(self, name: str, owner: Any, value: Any) -> None:
        if (name, expect(owner, Node).id) not in self._mutable:
            raise RuleError(f"`.{name}` cannot be set on {show(owner)}. Define it with `var` first.")
        self.scoped[name][owner.id] = value

    def get(self, name: str, owner: Any, inherited: bool) -> Any:
        values = self.scoped[name]
        node: Node | None = owner if type(owner) is Node else expect(owner, Node)
        while node is not None:
            if node.id in values:
                return values[node.id]
            node = node.parent if inherited else None
        raise RuleError(
            f"`.{name}` is not defined on {show(owner)}. Stanzas run in order: define it in an earlier one."
        )


def annotate(target: Any, name: str, value: Any) -> None:
    if (target if isinstance(target, GraphNode) else expect(target, GraphNode)).setdefault(name, value) != value:
        raise RuleError(f"the attribute `{name}` already has another value. Give it once.")


_KINDS: dict[type, str] = {
    type(None): "null",
    bool: "a boolean",
    int: "an integer",
    str: "a string",
    list: "a list",
    ValueSet: "a set",
    Node: "a syntax node",
    GraphNode: "a graph node",
}


def expect(value: Any, kind: type[T]) -> T:
    if type(value) is not kind and kind_of(value) is not kind and not (kind is list and type(value) is ValueSet):
        raise RuleError(f"expected {_KINDS[kind]}, got {_KINDS.get(kind_of(value), 'another kind of value')}.")
    return value  # type: ignore[no-any-return]


def kind_of(value: Any) -> type:
    return GraphNode if isinstance(value, GraphNode) else type(value)


def show(value: Any) -> str:
    match value:
        case None:
            return "#null"
        case bool():
            return "#true" if value else "#false"
        case ValueSet():
            return "{" + ", ".join(map(show, value)) + "}"
        case list():
            return "[" + ", ".join(map(show, value)) + "]"
        case Node():
            return f"[syntax node {value.type} ({value.start_point[0] + 1}, {value.start_point[1] + 1})]"
        case GraphNode():
            return "[graph node]"
    return str(value)


def print_values(*values: Any) -> None:
    """Escape control characters, which a terminal would interpret."""
    text = "".join(map(show, values))
    print(_CONTROL_CHARACTER.sub(lambda found: f"\\x{ord(found[0]):02x}", text), file=sys.stderr)


def source_text(node: Any) -> str:
    return (expect(node, Node).text or b"").decode(errors="replace")


@lru_cache(maxsize=256)
def regex(pattern: str) -> re.Pattern[str]:
    """Compile a pattern, also accepting Rust's syntax for the end of the text and for a named group."""
    respelled = {r"\z": r"\Z", "(?<": "(?P<"}
    try:
        return re.compile(re.sub(r"\\.|\(\?<(?![=!])", lambda part: respelled.get(part[0], part[0]), pattern))
    except (re.error, ValueError, OverflowError, RecursionError) as error:
        raise RuleError(f"`{pattern}` is not a valid regular expression: {error}.") from None


def scan(text: Any, patterns: tuple[re.Pattern[str], ...]) -> Iterator[tuple[int, re.Match[str]]]:
    """Yield each earliest match in turn, with the index of its arm. `^` matches at the start of the remaining text."""
    rest = expect(text, str)
    while rest:
        found = [(match.start(), arm, match) for arm, pattern in enumerate(patterns) if (match := pattern.search(rest))]
        if not found:
            return
        _, arm, match = min(found)
        if not match[0]:
            raise RuleError(f"`{match.re.pattern}` matched no text. Make it match at least one character.")
        yield arm, match
        rest = rest[match.end() :]
