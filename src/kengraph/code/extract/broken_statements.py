"""Find the smallest statements of a source that do not parse, and for each an edit after which it does.

Each doubtful statement is parsed alone, between the headers and closing lines of those around it. So one error cannot
hide another, and a try costs as much as the statement and not as much as the file.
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

MAX_TRIAL_BYTES = 5  # that the search may parse, for each byte of the file
MAX_DEPTH = 40  # of statements inside one another
_SMALL_FILE, _LARGE_FILE = 20_000, 100_000  # bytes; a file outside this range is searched as if it were at its edge
_BYTES_FOR_A_TRY = 50  # what a try costs however short it is
_MAX_JOINED = 4  # statements that may parse only together, as a decorator and its function do
_ENDINGS = (b"}", b")", b");", b";end", b"})", b"};")
_DECORATOR = re.compile(rb"@[\w.:]+(?:\((?:[^()]|\([^()]*\))*+\))?|#?\[.*\]")
_CLAUSE_END = re.compile(rb"\)|\w(?= *[:<,]| +(?:extends|implements|where)\b)")


class Fault(NamedTuple):
    first: int  # the rows of a statement that does not parse
    last: int
    edits: list[Edit]
    is_unbalanced: bool  # it closes more blocks or brackets than it opens, or fewer


def faults_in(layout: Layout, parser: Parser, indents_blocks: bool) -> list[Fault]:
    """After an unclosed quote the parser takes code for strings, so the lines are read in both ways."""
    in_strings = rows_inside_strings(layout.root)
    readings = [
        statements(layout.lines, rows, indents_blocks) for rows in dict.fromkeys((in_strings, frozenset[int]()))
    ]
    found = [_Search(layout, parser).faults(reading) for reading in readings]
    return min((faults for faults in found if faults), key=_rows_edited, default=[])


def _rows_edited(faults: list[Fault]) -> int:
    return sum(len(fault.edits) for fault in faults)


class Layout:
    """A parsed source as lines, and how its tree fits them."""

    def __init__(self, source: bytes, root: Node) -> None:
        self.source = source
        self.lines = lines_without_comments(source, root)
        self.root = root
        self._starts = [0, *accumulate(len(line) + 1 for line in source.split(b"\n"))]

    def is_confined(self, first: int, last: int) -> bool:
        """Whether no node runs into these rows or out of them, except the sound ones that hold them whole."""
        return self._nodes(first, last) is not None

    def is_sound(self, first: int, last: int) -> bool:
        nodes = self._nodes(first, last, may_be_in_error=True)
        return nodes is not None and all(node.is_named and not node.has_error for node in nodes)

    def _nodes(self, first: int, last: int, may_be_in_error: bool = False) -> list[Node] | None:
        start = self._starts[first] + len(self.lines[first]) - len(self.lines[first].lstrip())
        end = self._starts[last] + len(self.lines[last])
        holder = self.root.descendant_for_byte_range(start, end)
        if holder is None or start >= end:
            return []
        if holder.start_byte >= start and self._ends_by(holder, last):
            return [holder]
        if holder.is_error and not may_be_in_error:
            return None
        nodes, cursor = [], holder.walk()
        has_more = cursor.goto_first_child_for_byte(start) is not None
        while has_more and (node := cursor.node) and node.start_byte < end:
            if node.end_byte > start:
                if node.start_byte < start or not self._ends_by(node, last):
                    return None
                nodes.append(node)
            has_more = cursor.goto_next_sibling()
        return nodes if nodes and nodes[-1].end_byte >= end else None  # an error can hide the tokens that it skips

    def _ends_by(self, node: Node, row: int) -> bool:
        """A node may take in the blank lines and comments after it."""
        end_row, end_column = node.end_point
        if end_row <= row:
            return True
        return not self.lines[end_row][:end_column].strip() and not any(self.lines[row + 1 : end_row])


class _OutOfTriesError(Exception):
    pass


class _Search:
    """Finds the smallest statements that do not parse. A `frame` is the rows of the code around those being tried."""

    def __init__(self, layout: Layout, parser: Parser) -> None:
        self._layout, self._parser = layout, parser
        self._lines = list(layout.lines)  # with the faults so far mended
        self._bytes_left = MAX_TRIAL_BYTES * min(max(len(layout.source), _SMALL_FILE), _LARGE_FILE)
        self._found: list[Fault] = []

    def faults(self, top_level: list[Statement]) -> list[Fault]:
        opening_tag = [row for row, line in enumerate(self._lines) if line.lstrip().startswith(b"<?")][:1]
        with suppress(_OutOfTriesError):  # those found so far are still worth repairing
            self._search_among(top_level, opening_tag, 0)
        return sorted(self._found)

    def _search_among(self, siblings: list[Statement], frame: list[int], depth: int) -> None:
        rows = [statement.rows() for statement in siblings]
        broken, place = set(), 0
        while place < len(siblings):
            count = self._sound_run(rows[place : place + _MAX_JOINED], frame)
            if not count:
                broken.add(place)
            place += count or 1
        # From the last, since a decorator parses once its function is mended.
        for place in sorted(broken, reverse=True):
            if self._is_blank(rows[place]):
                continue
            if place + 1 not in broken or not self._sound_run(rows[place : place + _MAX_JOINED], frame):
                self._search_in(siblings[place], frame, depth)
                if self._is_blank(rows[place]):
                    self._blank_decorators(rows[:place])

    def _is_blank(self, rows: list[int]) -> bool:
        return not any(self._lines[row].strip() for row in rows)

    def _blank_decorators(self, earlier: list[list[int]]) -> None:
        """Those of the statement just blanked. Left there, they would make a route or a test of the next one."""
        for rows in reversed(earlier):
            if not _DECORATOR.fullmatch(b"".join(self._lines[row].strip() for row in rows)):
                return
            self._found[-1].edits.extend(Edit(row) for row in rows)
            for row in rows:
                self._lines[row] = b""

    def _sound_run(self, following: list[list[int]], frame: list[int]) -> int:
        """How many of these statements it takes to parse, or 0."""
        if self._layout.is_sound(following[0][0], following[0][-1]):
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
            for shell, body in self._shells(statement):
                if self._parses([*frame, *shell]):
                    self._search_among(body, [*frame, *shell], depth + 1)
                    return
        for edits in self._small_edits(statement, rows):
            if self._parses([*frame, *rows], edits):
                self._note(rows, edits)
                return
        self._note(rows, [Edit(row) for row in rows])

    def _shells(self, statement: Statement) -> Iterator[tuple[list[int], list[Statement]]]:
        """Ways to split a statement into its own rows and its body. A long header runs into the first children."""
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
        """What may mend a statement and keep most of it: an ending, a shorter header, or one child less."""
        if not statement.children:
            return
        for ending in _ENDINGS:
            yield [Edit(rows[-1], len(self._lines[rows[-1]]), text=ending)]
        for row in statement.own:
            if row < statement.children[0].own[0]:
                yield from ([edit] for edit in _header_edits(row, self._lines[row]))
        for child in statement.children:
            inner = child.rows()
            if not self._layout.is_sound(inner[0], inner[-1]):
                yield [Edit(row) for row in inner]

    def _note(self, rows: list[int], edits: list[Edit]) -> None:
        text = b"".join(self._lines[row] for row in rows)
        is_uneven = any(text.count(opener) != text.count(closer) for opener, closer in (b"{}", b"()"))
        self._found.append(Fault(rows[0], rows[-1], edits, is_uneven or any(edit.text for edit in edits)))
        for edit in edits:
            self._lines[edit.row] = edit.applied_to(self._lines[edit.row])

    def _parses(self, rows: list[int], edits: Iterable[Edit] = ()) -> bool:
        lines = {row: self._lines[row] for row in sorted(rows)}
        for edit in edits:
            lines[edit.row] = edit.applied_to(lines[edit.row])
        text = b"\n".join([*lines.values(), b""])
        self._bytes_left -= len(text) + _BYTES_FOR_A_TRY
        if self._bytes_left < 0:
            raise _OutOfTriesError
        return not self._parser.parse(text).root_node.has_error


def _header_edits(row: int, line: bytes) -> Iterator[Edit]:
    """Close the parameters, or cut a clause from the end. No cut reaches the name, which would make up another."""
    last = len(line) - line.endswith((b"{", b":"))
    if line.count(b"(") > line.count(b")"):
        spaces = [*(found.start() for found in re.finditer(rb" ", line[:last])), last]
        yield from (Edit(row, column, text=b")") for column in reversed(spaces[-_MAX_JOINED:]))
    else:
        cuts = [found.end() for found in _CLAUSE_END.finditer(line, 0, last) if line[found.end() : last].strip()]
        yield from (Edit(row, cut, last) for cut in reversed(cuts[:_MAX_JOINED]))
