"""Find the smallest statements that do not parse, and for each an edit that makes it parse.

Each suspect statement is parsed alone, between the headers and closing lines of the statements around it. So one error
cannot hide another, and an attempt costs time in proportion to the statement, not to the file.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import accumulate
from typing import NamedTuple

from tree_sitter import Node, Parser

from kengraph.code.extract.edits import Edit
from kengraph.code.extract.indentation import Statement, lines_without_comments, rows_inside_strings, statements

MAX_TRIAL_BYTES = 5  # how many bytes the search may parse, per byte of the file
MAX_DEPTH = 40  # of nested statements
_SMALL_FILE, _LARGE_FILE = 20_000, 100_000  # bytes; the budget uses the file size clamped to this range
_BYTES_PER_ATTEMPT = 50  # the fixed cost of a parse attempt
_MAX_JOINED = 4  # statements that may parse only together, as a decorator and its function do
_ENDINGS = (b"}", b")", b");", b";end", b"})", b"};")
_DECORATOR = re.compile(rb"@[\w.:]+(?:\((?:[^()]|\([^()]*\))*+\))?|#?\[.*\]")
_CLAUSE_END = re.compile(rb"\)|\w(?= *[:<,]| +(?:extends|implements|where)\b)")


class BrokenStatement(NamedTuple):
    first: int  # the rows of a statement that does not parse
    last: int
    edits: list[Edit]
    is_unbalanced: bool  # it closes more blocks or brackets than it opens, or fewer


def broken_statements(layout: Layout, parser: Parser, indents_blocks: bool) -> list[BrokenStatement]:
    """After an unclosed quote the parser mistakes code for strings, so search both with and without its strings."""
    in_strings = rows_inside_strings(layout.root)
    readings = [
        statements(layout.lines, rows, indents_blocks) for rows in dict.fromkeys((in_strings, frozenset[int]()))
    ]
    found = [_Search(layout, parser).run(reading) for reading in readings]
    return min(filter(None, found), key=_rows_edited, default=[])


def _rows_edited(broken: list[BrokenStatement]) -> int:
    return sum(len(statement.edits) for statement in broken)


class Layout:
    """The lines of a parsed source, and how its syntax nodes line up with them."""

    def __init__(self, source: bytes, root: Node) -> None:
        self.source = source
        self.lines = lines_without_comments(source, root)
        self.root = root
        self._starts = [0, *accumulate(len(line) + 1 for line in source.split(b"\n"))]

    def is_confined(self, first: int, last: int) -> bool:
        """Whether no node crosses the start or end of these rows, except error-free nodes that contain them all."""
        return self._nodes(first, last) is not None

    def is_error_free(self, first: int, last: int) -> bool:
        nodes = self._nodes(first, last, may_be_in_error=True)
        return nodes is not None and all(node.is_named and not node.has_error for node in nodes)

    def _nodes(self, first: int, last: int, may_be_in_error: bool = False) -> list[Node] | None:
        start = self._starts[first] + len(self.lines[first]) - len(self.lines[first].lstrip())
        end = self._starts[last] + len(self.lines[last])
        enclosing = self.root.descendant_for_byte_range(start, end)
        if enclosing is None or start >= end:
            return []
        if enclosing.start_byte >= start and self._ends_by(enclosing, last):
            return [enclosing]
        if enclosing.is_error and not may_be_in_error:
            return None
        nodes, cursor = [], enclosing.walk()
        has_more = cursor.goto_first_child_for_byte(start) is not None
        while has_more and (node := cursor.node) and node.start_byte < end:
            if node.end_byte > start:
                if node.start_byte < start or not self._ends_by(node, last):
                    return None
                nodes.append(node)
            has_more = cursor.goto_next_sibling()
        return nodes if nodes and nodes[-1].end_byte >= end else None  # an error can hide the tokens that it skips

    def _ends_by(self, node: Node, row: int) -> bool:
        """Whether a node ends on or before a row, ignoring the blank lines and comments that it includes."""
        end_row, end_column = node.end_point
        if end_row <= row:
            return True
        return not self.lines[end_row][:end_column].strip() and not any(self.lines[row + 1 : end_row])


class _OutOfBudgetError(Exception):
    pass


class _Search:
    """Finds the smallest statements that do not parse. A `frame` is the rows of the enclosing statements."""

    def __init__(self, layout: Layout, parser: Parser) -> None:
        self._layout, self._parser = layout, parser
        self._lines = list(layout.lines)  # with the repairs so far applied
        self._bytes_left = MAX_TRIAL_BYTES * min(max(len(layout.source), _SMALL_FILE), _LARGE_FILE)
        self._found: list[BrokenStatement] = []

    def run(self, top_level: list[Statement]) -> list[BrokenStatement]:
        opening_tag = [row for row, line in enumerate(self._lines) if line.lstrip().startswith(b"<?")][:1]
        with suppress(_OutOfBudgetError):  # those found so far are still worth repairing
            self._search_among(top_level, opening_tag, 0)
        return sorted(self._found)

    def _search_among(self, siblings: list[Statement], frame: list[int], depth: int) -> None:
        rows = [statement.rows() for statement in siblings]
        broken, index = set(), 0
        while index < len(siblings):
            count = self._count_that_parses(rows[index : index + _MAX_JOINED], frame)
            if not count:
                broken.add(index)
            index += count or 1
        # Go backwards, because a decorator parses once its function is repaired.
        for index in sorted(broken, reverse=True):
            if self._is_blank(rows[index]):
                continue
            if index + 1 not in broken or not self._count_that_parses(rows[index : index + _MAX_JOINED], frame):
                self._search_in(siblings[index], frame, depth)
                if self._is_blank(rows[index]):
                    self._blank_decorators(rows[:index])

    def _is_blank(self, rows: list[int]) -> bool:
        return not any(self._lines[row].strip() for row in rows)

    def _blank_decorators(self, earlier: list[list[int]]) -> None:
        """Blank the decorators of the statement just blanked, or they would make the next one a route or a test."""
        for rows in reversed(earlier):
            if not _DECORATOR.fullmatch(b"".join(self._lines[row].strip() for row in rows)):
                return
            self._found[-1].edits.extend(Edit(row) for row in rows)
            for row in rows:
                self._lines[row] = b""

    def _count_that_parses(self, following: list[list[int]], frame: list[int]) -> int:
        """Return how many of these statements must be taken together to parse, or 0 if no number will do."""
        if self._layout.is_error_free(following[0][0], following[0][-1]):
            return 1
        rows: list[int] = []
        for count, more in enumerate(following, 1):
            rows += more
            if not self._is_blank(more) and self._parses([*frame, *rows]):
                return count
            if len(more) > _MAX_JOINED:
                break
        return 0

    def _search_in(self, statement: Statement, frame: list[int], depth: int) -> None:
        rows = statement.rows()
        if statement.children and depth < MAX_DEPTH:
            for outer_rows, body in self._splits(statement):
                if self._parses([*frame, *outer_rows]):
                    self._search_among(body, [*frame, *outer_rows], depth + 1)
                    return
        for edits in self._small_edits(statement, rows):
            if self._parses([*frame, *rows], edits):
                self._record(rows, edits)
                return
        self._record(rows, [Edit(row) for row in rows])

    def _splits(self, statement: Statement) -> Iterator[tuple[list[int], list[Statement]]]:
        """Yield ways to split a statement into its own rows and its body.

        The wrapped lines of a long header are indented, and so look like its first children.
        """
        own, children = statement.own, statement.children
        yield own, children
        for count, child in enumerate(children[: 4 * _MAX_JOINED], 1):
            own = own + child.rows()
            following = children[count] if count < len(children) else None
            is_dedented = following is not None and following.indent < child.indent
            if following is None or is_dedented or any(child.own[0] < row < following.own[0] for row in statement.own):
                if following:
                    yield own, children[count:]
                return

    def _small_edits(self, statement: Statement, rows: list[int]) -> Iterator[list[Edit]]:
        """Yield edits that keep most of a statement: add an ending, shorten its header, or blank one child."""
        if not statement.children:
            return
        for ending in _ENDINGS:
            yield [Edit(rows[-1], len(self._lines[rows[-1]]), text=ending)]
        for row in statement.own:
            if row < statement.children[0].own[0]:
                yield from ([edit] for edit in _header_edits(row, self._lines[row]))
        for child in statement.children:
            inner = child.rows()
            if not self._layout.is_error_free(inner[0], inner[-1]):
                yield [Edit(row) for row in inner]

    def _record(self, rows: list[int], edits: list[Edit]) -> None:
        text = b"".join(self._lines[row] for row in rows)
        is_unbalanced = any(text.count(opener) != text.count(closer) for opener, closer in (b"{}", b"()"))
        self._found.append(BrokenStatement(rows[0], rows[-1], edits, is_unbalanced or any(edit.text for edit in edits)))
        for edit in edits:
            self._lines[edit.row] = edit.applied_to(self._lines[edit.row])

    def _parses(self, rows: list[int], edits: Iterable[Edit] = ()) -> bool:
        lines = {row: self._lines[row] for row in sorted(rows)}
        for edit in edits:
            lines[edit.row] = edit.applied_to(lines[edit.row])
        text = b"\n".join([*lines.values(), b""])
        self._bytes_left -= len(text) + _BYTES_PER_ATTEMPT
        if self._bytes_left < 0:
            raise _OutOfBudgetError
        return not self._parser.parse(text).root_node.has_error


def _header_edits(row: int, line: bytes) -> Iterator[Edit]:
    """Yield edits that close the parameter list or cut a trailing clause.

    A cut never reaches into the name, because that would invent a different definition.
    """
    last = len(line) - line.endswith((b"{", b":"))
    if line.count(b"(") > line.count(b")"):
        spaces = [*(found.start() for found in re.finditer(rb" ", line[:last])), last]
        yield from (Edit(row, column, text=b")") for column in reversed(spaces[-_MAX_JOINED:]))
    else:
        cuts = [found.end() for found in _CLAUSE_END.finditer(line, 0, last) if line[found.end() : last].strip()]
        yield from (Edit(row, cut, last) for cut in reversed(cuts[:_MAX_JOINED]))
