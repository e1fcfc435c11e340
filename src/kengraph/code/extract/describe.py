"""Describe definitions as nodes: position, signature, documentation and the other attributes."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from inspect import cleandoc
from itertools import accumulate
from typing import Any

import msgspec
from tree_sitter import Node

from kengraph.code.extract.fingerprints import Fingerprints
from kengraph.code.extract.outline import Definition
from kengraph.code.extract.terms import text_of
from kengraph.code.facts import spelling
from kengraph.code.flags import Flag
from kengraph.model.fingerprints import Content
from kengraph.model.graph import TYPE_KINDS
from kengraph.model.rows import NodeRow
from kengraph.model.text import one_line, shortened

MAX_SIGNATURE = 1_000  # characters
MAX_DOC = 20_000
_SHOWN_FLAGS = {
    Flag.PROPERTY: "is_property",
    Flag.STATIC: "is_static",
    Flag.ABSTRACT: "is_abstract",
    Flag.TEST: "is_test",
    Flag.SET_UP: "is_set_up",
}
_SPACE_AT_BRACKET = re.compile(r"(?<=[(\[]) |,? (?=[)\]])")


class Positions:
    """Converts positions to 1-based lines and columns, counting characters where tree-sitter counts bytes."""

    def __init__(self, source: bytes) -> None:
        self.source = source
        self._is_ascii = source.isascii()

    def of(self, node: Node) -> tuple[int, int]:
        row, column = node.start_point
        if not self._is_ascii:
            column = len(self.source[node.start_byte - column : node.start_byte].decode(errors="replace"))
        return row + 1, column + 1

    def of_offsets(self, offsets: Iterable[int]) -> Iterator[tuple[int, int]]:
        source = self.source
        line_starts = [0, *accumulate(len(line) + 1 for line in source.split(b"\n"))]
        for offset in offsets:
            line = bisect_right(line_starts, offset)
            start = line_starts[line - 1]
            yield line, 1 + (offset - start if self._is_ascii else len(source[start:offset].decode(errors="replace")))

    def row(
        self,
        key: str,
        kind: str,
        name: str,
        qualified: str,
        at: Node,
        span: Node,
        attrs: dict[str, Any],
        content: Content = Content(),  # noqa: B008
    ) -> NodeRow:
        line, column = self.of(at)
        end_row, end_column = span.end_point
        first, last = min(span.start_point[0] + 1, line), max(end_row + bool(end_column), line)
        return NodeRow(key, kind, name, qualified, first, line, column, last, encoded(attrs), *content)


def encoded(attrs: dict[str, Any]) -> str:
    return msgspec.json.encode(attrs).decode()


def documentation(text: str | None) -> dict[str, str]:
    cleaned = cleandoc(text[:MAX_DOC]).strip() if text else ""
    return {"doc": cleaned} if cleaned else {}


def describe(
    definitions: list[Definition],
    positions: Positions,
    fingerprints: Fingerprints,
    added: dict[str, dict[str, Any]],
    common: dict[str, Any],
) -> list[NodeRow]:
    """`added` has the attributes from users' rules, by key. `common` has the attributes of every definition."""
    members: defaultdict[str, list[Definition]] = defaultdict(list)
    named = [definition for definition in definitions if definition.has_node]
    for definition in named:
        if owner := definition.owner:
            members[owner.qualified_name].append(definition)
    return [
        positions.row(
            d.key,
            d.kind,
            spelling(d.name),
            d.qualified_name,
            d.at,
            d.span,
            added.get(d.key, {}) | common | _attributes(d, members.get(d.qualified_name, []), positions.source),
            fingerprints.of(d.span, d.at, d.kind in TYPE_KINDS),
        )
        for d in named
    ]


def _attributes(definition: Definition, members: list[Definition], source: bytes) -> dict[str, Any]:
    attrs: dict[str, Any] = {}
    fact = definition.fact
    if definition.kind == "variable":
        declared = fact.get("type-text") or fact.get("type")
        attrs["type_ref"] = _for_display(text_of(declared)).lstrip(": ") if isinstance(declared, Node | str) else None
    else:
        attrs["signature"] = _signature(definition, source)
    if definition.kind == "function":
        attrs["is_async"] = definition.has(Flag.ASYNC)
    if definition.kind in TYPE_KINDS:
        methods = [member for member in members if member.kind == "function" and not member.has(Flag.VARIANT)]
        fields = [member for member in members if member.kind == "variable" or member.has(Flag.VARIANT)]
        for attribute, listed in (("fields", fields), ("methods", methods)):
            attrs[attribute] = list({spelling(member.name): None for member in listed})
    attrs.update({shown: True for flag, shown in _SHOWN_FLAGS.items() if fact.get(flag) is True})
    for documented in (definition, *definition.prototypes):
        if doc := documented.fact.get("doc"):
            return attrs | documentation(doc)
    return attrs


def _signature(definition: Definition, source: bytes) -> str:
    """The text from the start of the header to the body, without comments."""
    header: Node = definition.fact.get("header") or definition.span
    body: Node | None = definition.fact.get("body")
    start = header.start_byte
    end = body.start_byte if body and body.start_byte > start else header.end_byte
    end, parts = min(end, start + 4 * MAX_SIGNATURE), []
    if source.find(b"\n", start, len(source[start:end].rstrip()) + start) >= 0 or source.find(b"#", start, end) >= 0:
        for comment in _comments(header, end):
            parts.append(source[start : comment.start_byte])
            start = comment.end_byte
    text = b" ".join([*parts, source[start:end]]).decode(errors="ignore")
    return _for_display(text).removesuffix("=>").rstrip(" :;={")


def _comments(node: Node, end: int) -> list[Node]:
    found, pending = [], [node]
    while pending:
        node = pending.pop()
        if node.is_extra and not node.is_error:
            found.append(node)
        else:
            pending += [child for child in reversed(node.named_children) if child.start_byte < end]
    return found


def _for_display(text: str) -> str:
    line = one_line(text)
    if "\n" in text.rstrip():
        line = _SPACE_AT_BRACKET.sub("", line)
    return shortened(line, MAX_SIGNATURE)
