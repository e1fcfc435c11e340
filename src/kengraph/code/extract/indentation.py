"""Split a source into nested statements by its indentation, which still shows its structure when it does not parse.

The result is a guess. `recovery` checks it with the parser before acting on it.
"""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from tree_sitter import Node

_OPENERS = (b"{", b"(", b"[")
_CONTINUATION = re.compile(
    rb"[)\]{}>]|(?:end|else|elif|elsif|except|finally|catch|rescue|ensure|when|where)\b(?! ?[(=.])"
)
_CLAUSE = re.compile(rb"(?:elif|elsif|except|catch) \(|(?:case\b.*[^:]|default):(?!:)")
# The indentation of directives and labels says nothing about structure.
_DIRECTIVE = re.compile(rb"#\s*(?:if|el|endif|define|undef|include|pragma|error)|<\?")
_LABEL = re.compile(rb"(?:\w+ slots|\w+):")
_NAMESPACE = re.compile(rb'(?:(?:inline )?namespace\b[\w: ]*|extern "\w+" ?)\{')
_TEXT_NODES = ("string", "heredoc", "nowdoc", "text")
_COMMENT_START = re.compile(rb"/[/*]|#|(?m:^=begin)")


@dataclass(slots=True)
class Statement:
    indent: int
    own: list[int]  # the rows that are in none of its children, such as a header and a closing brace
    children: list[Statement] = field(default_factory=list)

    def rows(self) -> list[int]:
        rows, pending = [], [self]
        while pending:
            statement = pending.pop()
            rows += statement.own
            pending += statement.children
        return sorted(rows)


def lines_without_comments(source: bytes, root: Node) -> list[bytes]:
    code, position = bytearray(source), 0
    while found := _COMMENT_START.search(source, position):
        node, position = root.descendant_for_byte_range(*found.span()), found.end()
        while node and node.parent and node.start_byte == found.start() and not node.is_named:
            node = node.parent
        if node and "comment" in node.type:
            start, position = found.start(), max(position, node.end_byte)
            code[start:position] = re.sub(rb"[^\n]", b" ", source[start:position])
    return [line.rstrip() for line in bytes(code).split(b"\n")]


def statements(lines: list[bytes], in_strings: frozenset[int], indents_blocks: bool) -> list[Statement]:
    top = Statement(-1, [])
    stack, latest, is_in_directive = [top], top, False
    for row, line in enumerate(lines):
        text = line.lstrip()
        indent = len(line) - len(text)
        if is_in_directive or _DIRECTIVE.match(text):
            is_in_directive = text.endswith(b"\\")
        elif text and row in in_strings:
            latest.own.append(row)
        elif text and (indents_blocks or not _LABEL.fullmatch(text)):
            while stack[-1].indent >= indent:
                stack.pop()
            latest = _add_line(row, indent, stack[-1].children, lines)
            stack.append(latest)
    for index, statement in reversed(list(enumerate(top.children))):
        if not statement.children and _NAMESPACE.fullmatch(lines[statement.own[-1]]):  # its closing brace is missing
            statement.children, top.children[index + 1 :] = top.children[index + 1 :], []
    return top.children


def _add_line(row: int, indent: int, siblings: list[Statement], lines: list[bytes]) -> Statement:
    """Add a line to the statement that it continues, or else start a new one."""
    text = lines[row].lstrip()
    if siblings and siblings[-1].indent == indent and (_CONTINUATION.match(text) or _CLAUSE.match(text)):
        if not text.startswith(b"}") or _is_open(siblings[-1], lines):
            siblings[-1].own.append(row)
            return siblings[-1]
        # The body of a namespace is often not indented.
        for index in reversed(range(len(siblings))):
            opener = siblings[index]
            if not opener.children and lines[opener.own[-1]].endswith(b"{"):
                opener.children, siblings[index + 1 :] = siblings[index + 1 :], []
                opener.own.append(row)
                return opener
            if lines[opener.own[0]].lstrip().startswith(b"}"):
                break  # an earlier closing brace found no opener either
    siblings.append(Statement(indent, [row]))
    return siblings[-1]


def _is_open(statement: Statement, lines: list[bytes]) -> bool:
    last = statement.own[-1]
    return lines[last].endswith(_OPENERS) or (bool(statement.children) and statement.children[-1].own[0] > last)


def rows_inside_strings(root: Node) -> frozenset[int]:
    rows: set[int] = set()
    pending = [root]
    while pending:
        node = pending.pop()
        first, last = node.start_point.row, node.end_point.row
        if first < last and node.type != "concatenated_string" and any(word in node.type for word in _TEXT_NODES):
            rows.update(range(first + 1, last + 1))
        elif first < last:
            pending += node.named_children
    return frozenset(rows)
