"""Find the ids that Markdown gives its blocks, and the block that each belongs to."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from kengraph.notes.parsed import MAX_NESTING, Block, Parsed

_ID = re.compile(
    r"""(?mx) \^(?<![^\s\]\0]\^)(?P<caret>[A-Za-z0-9-]+)[ \t]*$
            | \{:\ (?:[^{}\n]*?\ )??id="(?P<attribute>[\w-]+)"[^{}\n]*\}
            | id::(?<![^\s]id::)\ +(?P<property>[\w-]+)[ \t]*$"""
)


class Extent(NamedTuple):
    start: int
    end: int
    kind: str


def may_have_ids(text: str) -> bool:
    return "^" in text or "{: " in text or "id::" in text


def find_blocks(parsed: Parsed, prose: str, extents: list[Extent]) -> Iterator[Block]:
    """Yield the blocks that have ids. `extents` must list each block before the blocks inside it."""
    tree = _Tree(extents)
    extents = tree.extents
    for found in _ID.finditer(prose):
        at, form = found.start(), found.lastgroup or ""
        parsed.hidden.append(found.span())
        before = parsed.text[parsed.text.rfind("\n", 0, at) + 1 : at]
        index = tree.innermost(at)
        if 'type="doc"' in found[0]:
            index = None
        elif index is not None and not before.strip(" \t>"):
            index = tree.named_from_own_line(index, at, is_outermost=not before and form != "property")
        elif index is not None:
            index = tree.holder(index)
        if index is None or (form == "property" and index == 0 and extents[0].kind == "paragraph"):
            yield Block(0, 0, "document", found[form], form != "caret")
        else:
            start, end, kind = extents[index]
            is_math = kind == "paragraph" and parsed.text.startswith("$$", start)
            yield Block(start, end, "math_block" if is_math else kind, found[form], form != "caret")


class _Tree:
    def __init__(self, extents: list[Extent]) -> None:
        """A block that is nested too deeply counts as a part of the block around it."""
        self.extents: list[Extent] = []
        self._parents: list[int | None] = []
        self._previous_siblings: list[int | None] = []
        enclosing: list[int] = []
        for extent in extents:
            previous = None
            while enclosing and self.extents[enclosing[-1]].end <= extent.start:
                previous = enclosing.pop()
            if len(enclosing) < MAX_NESTING:
                self._parents.append(enclosing[-1] if enclosing else None)
                self._previous_siblings.append(previous)
                enclosing.append(len(self.extents))
                self.extents.append(extent)
        self._starts = [extent.start for extent in self.extents]

    def innermost(self, at: int) -> int | None:
        index = bisect_right(self._starts, at) - 1 if self._starts[0] <= at else None
        while index is not None and self.extents[index].end <= at:
            index = self._parents[index]
        return index

    def holder(self, index: int) -> int:
        """Return the block that an id belongs to. In a list item or a quote, that is the paragraph's parent."""
        parent = self._parents[index]
        return parent if parent is not None and self.extents[index].kind == "paragraph" else index

    def named_from_own_line(self, index: int, at: int, is_outermost: bool) -> int | None:
        """Return the block above an id on its own line. The parser may have read that line as continuing the block."""
        if self.extents[index].start == at:
            previous = self._previous_siblings[index]
            return self._parents[index] if previous is None else previous
        while is_outermost and (parent := self._parents[index]) is not None:
            index = parent
        return index
