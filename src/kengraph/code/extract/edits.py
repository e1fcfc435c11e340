"""Source edits that keep every line number, and the columns of the text before the edit."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple


class Edit(NamedTuple):
    """Insert `text` at column `start` of a row. With no text, blank the columns from `start` to `end`."""

    row: int
    start: int = 0
    end: int | None = None
    text: bytes = b""

    def applied_to(self, line: bytes) -> bytes:
        if self.text:
            return line[: self.start] + self.text + line[self.start :]
        width = len(line[self.start : self.end])
        return line[: self.start] + b" " * width + line[self.start + width :]


def edited(source: bytes, edits: Iterable[Edit]) -> bytes:
    lines = source.split(b"\n")
    for edit in edits:
        lines[edit.row] = edit.applied_to(lines[edit.row])
    return b"\n".join(lines)
