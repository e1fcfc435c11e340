"""Find the lines of a merge conflict that must be left out so that the rest parses."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

_MARKER = re.compile(rb"(<{7}|\|{7}|={7}|>{7})(?: |\r?$)")
_UP_TO_NAME = re.compile(rb"[^(={:<]*")


class Conflict(NamedTuple):
    rows: range
    ours: range
    theirs: range

    def markers_and_base(self) -> set[int]:
        return set(self.rows).difference(self.ours, self.theirs)

    def has_same_definition(self, lines: list[bytes]) -> bool:
        """Whether the two sides seem to be versions of one definition."""
        return not _line_prefixes(lines, self.ours).isdisjoint(_line_prefixes(lines, self.theirs))


def conflicts(lines: list[bytes]) -> Iterator[Conflict]:
    rows: dict[bytes, int] = {}
    for row, line in enumerate(lines):
        if not (marker := _MARKER.match(line)):
            continue
        sign = marker[1][:1]
        if sign == b"<":
            rows = {}
        rows.setdefault(sign, row)
        if sign == b">" and b"<" in rows and b"=" in rows:
            start, middle = rows[b"<"], rows[b"="]
            yield Conflict(range(start, row + 1), range(start + 1, rows.get(b"|", middle)), range(middle + 1, row))
            rows = {}


def _line_prefixes(lines: list[bytes], rows: range) -> set[bytes]:
    """Return the start of each least indented line, up to the end of the name that it may define."""
    code = [lines[row] for row in rows if lines[row].strip()]
    indent = min((len(line) - len(line.lstrip()) for line in code), default=0)
    outermost = [line[indent:] for line in code if line[indent : indent + 1].isalpha()]
    return {found[0].strip() for line in outermost if (found := _UP_TO_NAME.match(line))} - {b"end"}
