"""Limit the effect of a syntax error to the statement that contains it.

The parser's own recovery can turn the rest of a file into one error, or nest it in an unclosed block. Then the broken
statement is completed or blanked, and the file is parsed again. An error that the parser has kept inside its statement
is left alone, since part of that statement can still be read.

Invariant: every definition keeps its line and column, and a repair is kept only if it gains as much as it loses.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from tree_sitter import Node, Parser

from kengraph.code.extract.broken_statements import BrokenStatement, Layout, broken_statements
from kengraph.code.extract.conflicts import conflicts
from kengraph.code.extract.edits import Edit, edited
from kengraph.code.extract.tree_quality import Quality, quality

MAX_PARSES = 8  # of the whole file
MAX_PARSED_BYTES = 1_000_000  # so a large file is parsed fewer times, but at least once
MAX_REJECTED = 2  # repairs in a row that gained nothing
_FEW_ERRORS = 3  # up to this many suggest an edit in progress, not a file full of macros
# If errors remain, a repair may be a wrong guess, so it must gain this many definitions for each that it loses.
_GAINS_PER_LOSS = 4


class Parsed(NamedTuple):
    source: bytes  # as the parser saw it
    root: Node


def recovered(
    written: bytes, parsed: Parsed, parse: Callable[[bytes], Parsed], parser: Parser, indents_blocks: bool
) -> tuple[bytes, Parsed]:
    """Return the source, shifted to match the offsets of a better tree, and that tree.

    `parse` also respells its input. The returned source keeps the text that was blanked for parsing, so that an edit
    there still changes the fingerprints.
    """
    edits, parsed = _without_conflicts(written, parsed, parse)
    if parsed.root.has_error:
        layout = Layout(*parsed)
        edits, parsed = _with_repairs(written, edits, layout, broken_statements(layout, parser, indents_blocks), parse)
    return edited(written, [edit for edit in edits if edit.text]), parsed


def _without_conflicts(written: bytes, parsed: Parsed, parse: Callable[[bytes], Parsed]) -> tuple[list[Edit], Parsed]:
    """Keep both sides of a merge conflict if they can coexist, and otherwise only the first side."""
    lines = written.split(b"\n")
    if not (found := list(conflicts(lines))):
        return [], parsed
    edits = [Edit(row) for conflict in found for row in conflict.markers_and_base()]
    edits += [Edit(row) for conflict in found if conflict.has_same_definition(lines) for row in conflict.theirs]
    parsed = parse(edited(written, edits))
    if parsed.root.has_error:
        one_side = edits + [Edit(row) for conflict in found for row in conflict.theirs]
        again = parse(edited(written, one_side))
        if quality(again.root).error_size < quality(parsed.root).error_size:
            return one_side, again
    return edits, parsed


def _with_repairs(
    written: bytes, edits: list[Edit], layout: Layout, broken: list[BrokenStatement], parse: Callable[[bytes], Parsed]
) -> tuple[list[Edit], Parsed]:
    before, rejected = None, 0
    for parses_left in reversed(range(min(MAX_PARSES, 1 + MAX_PARSED_BYTES // len(written)))):
        spreading = [statement for statement in broken if not layout.is_confined(statement.first, statement.last)]
        # Repair the first spreading error alone: later ones may only seem to spread because it swallowed them. If that
        # gained nothing, they may be in the way, so repair them all. An error that seems confined may still end its
        # block too early or too late.
        chosen = spreading if rejected or not parses_left else spreading[:1]
        chosen = chosen or [statement for statement in broken if statement.is_unbalanced or len(broken) <= _FEW_ERRORS]
        if not chosen or rejected == MAX_REJECTED:
            break
        more = [edit for statement in chosen for edit in statement.edits]
        repaired = parse(edited(written, edits + more))
        before, after = before or quality(layout.root), quality(repaired.root)
        if _is_improvement(before, after, chosen, bool(spreading)):
            edits, layout, before, rejected = edits + more, Layout(*repaired), after, 0
        else:
            rejected += 1
        if not rejected or len(chosen) >= len(spreading):
            tried = {statement.first for statement in chosen}
            broken = [statement for statement in broken if statement.first not in tried]
    return edits, Parsed(layout.source, layout.root)


def _is_improvement(before: Quality, after: Quality, broken: list[BrokenStatement], is_spreading: bool) -> bool:
    lost, gained = before.lost_in(after), before.gained_in(after)
    if gained:
        return gained >= lost * (_GAINS_PER_LOSS if after.error_size else 1)
    # No definition was gained, but giving up one broken line is worth it to recover the calls after it.
    is_small = all(len(statement.edits) == 1 and (is_spreading or statement.edits[0].text) for statement in broken)
    return is_small and before.definitions.keys() <= after.definitions.keys() and after.error_size < before.error_size
