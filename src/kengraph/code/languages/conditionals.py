"""Make the variants of a source in which later branches of its `#if` directives stand in for the first."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TypeAlias

from kengraph.code.languages.blanking import blank

Branch: TypeAlias = tuple[int, int]  # the byte range between two directives
MAX_VARIANTS = 6  # each costs an extraction. A name in a branch that none shows is still a possible use.


def variants_showing(source: bytes, conditionals: Sequence[list[Branch]]) -> Iterator[bytes]:
    """Yield variants until every later branch has been shown. Offsets do not change."""
    unread = {branch for branches in conditionals for branch in branches[1:] if source[slice(*branch)].strip()}
    for _ in range(MAX_VARIANTS):
        if not unread:
            return
        variant, hidden = bytearray(source), bytearray(len(source))
        marks = bytearray(len(source) + 1)
        for start, _ in unread:
            marks[start] = 1
        for branches in sorted(conditionals):  # outer ones first
            if hidden[branches[0][0]]:
                continue
            shown = next((branch for branch in branches if marks.find(1, *branch) >= 0), branches[0])
            unread.discard(shown)
            for start, end in ((branches[0][0], shown[0]), (shown[1], branches[-1][1])):
                blank(variant, start, end)
                hidden[start:end] = b"\1" * (end - start)
        yield bytes(variant)
