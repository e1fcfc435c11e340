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
    """`extents` has each block before those inside it."""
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
        """A block that is nested too deeply is taken for a part of the one around it."""
        self.extents: list[Extent] = []
        self._parents: list[int | None] = []
        self._elder_siblings: list[int | None] = []
        around: list[int] = []
        for extent in extents:
            elder = None
            while around and self.extents[around[-1]].end <= extent.start:
                elder = around.pop()
            if len(around) < MAX_NESTING:
                self._parents.append(around[-1] if around else None)
                self._elder_siblings.append(elder)
                around.append(len(self.extents))
                self.extents.append(extent)
        self._starts = [extent.start for extent in self.extents]

    def innermost(self, at: int) -> int | None:
        index = bisect_right(self._starts, at) - 1 if self._starts[0] <= at else None
        while index is not None and self.extents[index].end <= at:
            index = self._parents[index]
        return index

    def holder(self, index: int) -> int:
        """A paragraph's id at the end of a list item or a quote is theirs."""
        parent = self._parents[index]
        return parent if parent is not None and self.extents[index].kind == "paragraph" else index

    def named_from_own_line(self, index: int, at: int, is_outermost: bool) -> int | None:
        """The block above, which the parser may have taken this line to continue."""
        if self.extents[index].start == at:
            elder = self._elder_siblings[index]
            return self._parents[index] if elder is None else elder
        while is_outermost and (parent := self._parents[index]) is not None:
            index = parent
        return index
