"""The standard functions. `node` is not among them: it needs the graph, so the compiler provides it."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any

from tree_sitter import Node

from kengraph.tsg.runtime import RuleError, expect, kind_of, regex, show, source_text

MAX_LENGTH = 4_000_000  # of a string or list, so that a rule which doubles one in a loop cannot exhaust memory
MAX_INTEGER = 2**53  # the largest that every JSON parser reads exactly
_GROUP_REFERENCE = re.compile(r"\$(?:\$|\{(\w+)\}|(\w+))")


def _eq(left: Any, right: Any) -> bool:
    if left is not None and right is not None:
        expect(right, kind_of(left))
    return bool(left == right)


def _format(template: Any, *values: Any) -> str:
    parts = re.split(r"(\{\{|\}\}|\{\}|[{}])", expect(template, str))
    if "{" in parts or "}" in parts:
        raise RuleError("the format has a lone brace. Write `{}` for a value, and `{{` or `}}` for a brace.")
    if parts.count("{}") != len(values):
        raise RuleError(f"the format has {parts.count('{}')} placeholders for {len(values)} values.")
    shown = map(show, values)
    return _joined("", [next(shown) if part == "{}" else part[0] if part in ("{{", "}}") else part for part in parts])


def _replace(text: Any, pattern: Any, replacement: Any) -> str:
    length = len(expect(text, str))
    expect(replacement, str)

    def counted(by: str) -> str:
        nonlocal length
        _check_length(length := length + len(by))
        return by

    def expand(match: re.Match[str]) -> str:
        return _GROUP_REFERENCE.sub(
            lambda reference: counted(_group(match, reference[1] or reference[2])), counted(replacement)
        )

    return regex(expect(pattern, str)).sub(expand, text)


def _group(match: re.Match[str], name: str | None) -> str:
    try:
        return (match[int(name) if name.isdecimal() else name] or "") if name else "$"
    except (IndexError, ValueError):
        return ""


def _plus(*values: Any) -> int:
    total = sum(expect(value, int) for value in values)
    if total > MAX_INTEGER:
        raise RuleError(f"a number grew larger than {MAX_INTEGER:,}. Keep it as text.")
    return total


def _concat(*lists: Any) -> list[Any]:
    _check_length(sum(len(expect(items, list)) for items in lists))
    return [item for items in lists for item in items]


def _joined(separator: str, parts: list[str]) -> str:
    _check_length(sum(map(len, parts)) + len(separator) * len(parts))
    return separator.join(parts)


def _check_length(length: int) -> None:
    if length > MAX_LENGTH:
        raise RuleError(f"a value grew longer than {MAX_LENGTH:,}. Work on a smaller part of the file.")


def _named_child_index(node: Any) -> int:
    parent = expect(node, Node).parent
    if parent is None or not node.is_named:
        raise RuleError(f"{show(node)} is not a named child of another node.")
    return parent.named_children.index(node)


STANDARD: dict[str, Callable[..., Any]] = {
    "eq": _eq,
    "is-null": lambda value: value is None,
    "not": lambda value: not expect(value, bool),
    "and": lambda *values: False not in [expect(value, bool) for value in values],
    "or": lambda *values: True in [expect(value, bool) for value in values],
    "plus": _plus,
    "format": _format,
    "replace": _replace,
    "concat": _concat,
    "is-empty": lambda items: not expect(items, list),
    "join": lambda items, separator="": _joined(expect(separator, str), list(map(show, expect(items, list)))),
    "length": lambda items: len(expect(items, list)),
    "named-child-index": _named_child_index,
    "named-child-count": lambda node: expect(node, Node).named_child_count,
    "source-text": source_text,
    "node-type": lambda node: expect(node, Node).type,
    "start-column": lambda node: expect(node, Node).start_point[1],
    "start-row": lambda node: expect(node, Node).start_point[0],
    "end-column": lambda node: expect(node, Node).end_point[1],
    "end-row": lambda node: expect(node, Node).end_point[0],
}
