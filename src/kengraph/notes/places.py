"""Name the sections and blocks of a note, and tell which one holds an offset."""

from __future__ import annotations

import unicodedata
from bisect import bisect_right
from collections import Counter
from itertools import accumulate
from typing import NamedTuple

from kengraph.model.graph import IN_NOTE
from kengraph.notes.names import slug_of
from kengraph.notes.parsed import Parsed


class Part(NamedTuple):
    """A section or a block."""

    local_id: str
    kind: str
    name: str
    start: int
    at: int
    end: int
    level: int = 0  # of a heading
    anchor: str = ""  # of a heading: its slug, numbered as GitHub does if it repeats


class Places:
    def __init__(self, parsed: Parsed) -> None:
        self._lost_columns = parsed.lost_columns
        self._line_starts = list(accumulate([len(line) + 1 for line in parsed.text.split("\n")], initial=0))
        self.parts = sorted([*_sections(parsed), *_blocks(parsed)], key=lambda part: (part.start, -part.end))
        self.containers: dict[str, str] = {}  # by local id
        self._starts, self._owners = [0], [""]
        enclosing: list[Part] = []
        for part in self.parts:
            self._leave(enclosing, part.start)
            # A heading can be in a list item, and its section continues after that item.
            holders = (outer for outer in reversed(enclosing) if outer.end >= part.end)
            self.containers[part.local_id] = next((outer.local_id for outer in holders), "")
            enclosing.append(part)
            self._starts.append(part.start)
            self._owners.append(part.local_id)
        self._leave(enclosing, len(parsed.text) - 1)

    def _leave(self, enclosing: list[Part], at: int) -> None:
        while enclosing and enclosing[-1].end <= at:
            self._starts.append(max(enclosing.pop().end, self._starts[-1]))
            self._owners.append(enclosing[-1].local_id if enclosing else "")

    def owner(self, at: int) -> str:
        """Return the local id of the innermost part at an offset, which is empty for the note itself."""
        return self._owners[bisect_right(self._starts, at) - 1]

    def position(self, at: int) -> tuple[int, int]:
        line = bisect_right(self._line_starts, at)
        return line, max(1, at - self._line_starts[line - 1] + 1 + self._lost_columns.get(line, 0))


def _sections(parsed: Parsed) -> list[Part]:
    ends, unfinished = [len(parsed.text)] * len(parsed.headings), list[int]()
    for index, heading in enumerate(parsed.headings):
        while unfinished and parsed.headings[unfinished[-1]].level >= heading.level:
            ends[unfinished.pop()] = heading.start
        unfinished.append(index)
    parts, seen = [], Counter[str]()
    for (start, at, level, title, chosen), end in zip(parsed.headings, ends, strict=True):
        slug = chosen.replace("~", "-").replace(IN_NOTE, "-").lstrip("^") or slug_of(title) or "section"
        seen[slug] += 1
        local_id, anchor = (slug, slug) if seen[slug] == 1 else (f"{slug}~{seen[slug]}", f"{slug}-{seen[slug] - 1}")
        name = unicodedata.normalize("NFC", title)
        parts.append(Part(IN_NOTE + local_id, "heading", name, start, at, end, level, anchor))
    return parts


def _blocks(parsed: Parsed) -> list[Part]:
    """List the blocks that get nodes. An id that is used twice belongs to its first block."""
    with_nodes = {b.id: b for b in reversed(parsed.blocks) if b.kind not in ("heading", "document")}
    return [Part(f"{IN_NOTE}^{b.id}", b.kind, b.id, b.start, b.start, b.end) for b in with_nodes.values()]
