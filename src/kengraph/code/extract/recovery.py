"""Keep a syntax error from costing more than the statement that holds it.

The parser's own recovery can turn the rest of a file into one error, or nest it in an unclosed block. Then the broken
statement is completed or blanked, and the file is parsed again. An error that the parser has kept inside its statement
is left alone, since part of that statement can still be read.

Invariant: every definition keeps its line and column, and a repair is kept only if it gains as much as it loses.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from tree_sitter import Node, Parser

from kengraph.code.extract.broken_statements import Fault, Layout, faults_in
from kengraph.code.extract.conflicts import conflicts
from kengraph.code.extract.edits import Edit, edited
from kengraph.code.extract.tree_quality import Quality, quality

MAX_PARSES = 8  # of the whole file
MAX_PARSED_BYTES = 1_000_000  # so a large file is parsed fewer times, but at least once
MAX_REFUSED = 2  # repairs in a row that gained nothing
_FEW = 3  # faults, in a file that is being edited and not full of macros
_GAINS_FOR_A_LOSS = 4  # definitions, where errors remain and so the repair may rest on a wrong guess


class Parsed(NamedTuple):
    source: bytes  # as the parser saw it
    root: Node


def recovered(
    written: bytes, parsed: Parsed, parse: Callable[[bytes], Parsed], parser: Parser, indents_blocks: bool
) -> tuple[bytes, Parsed]:
    """The written text with the offsets of a better tree, and that tree. `parse` respells what it is given.

    The text keeps what was blanked, so that an edit there still changes the fingerprints.
    """
    edits, parsed = _without_conflicts(written, parsed, parse)
    if parsed.root.has_error:
        layout = Layout(*parsed)
        edits, parsed = _with_repairs(written, edits, layout, faults_in(layout, parser, indents_blocks), parse)
    return edited(written, [edit for edit in edits if edit.text]), parsed


def _without_conflicts(written: bytes, parsed: Parsed, parse: Callable[[bytes], Parsed]) -> tuple[list[Edit], Parsed]:
    """Both sides of a conflict are read if they can stand together. Otherwise only the first side is."""
    lines = written.split(b"\n")
    if not (found := list(conflicts(lines))):
        return [], parsed
    edits = [Edit(row) for conflict in found for row in conflict.markers_and_base()]
    edits += [Edit(row) for conflict in found if conflict.repeats_itself(lines) for row in conflict.theirs]
    parsed = parse(edited(written, edits))
    if parsed.root.has_error:
        one_side = edits + [Edit(row) for conflict in found for row in conflict.theirs]
        again = parse(edited(written, one_side))
        if quality(again.root).damage < quality(parsed.root).damage:
            return one_side, again
    return edits, parsed


def _with_repairs(
    written: bytes, edits: list[Edit], layout: Layout, faults: list[Fault], parse: Callable[[bytes], Parsed]
) -> tuple[list[Edit], Parsed]:
    before, refused = None, 0
    for parses_left in reversed(range(min(MAX_PARSES, 1 + MAX_PARSED_BYTES // len(written)))):
        spreading = [fault for fault in faults if not layout.is_confined(fault.first, fault.last)]
        # Later faults may only seem to spread, because the first has swallowed them. But the first may gain nothing
        # while they remain. And one that seems confined may still end its block too early, or too late.
        chosen = spreading if refused or not parses_left else spreading[:1]
        chosen = chosen or [fault for fault in faults if fault.is_unbalanced or len(faults) <= _FEW]
        if not chosen or refused == MAX_REFUSED:
            break
        more = [edit for fault in chosen for edit in fault.edits]
        repaired = parse(edited(written, edits + more))
        before, after = before or quality(layout.root), quality(repaired.root)
        if _is_worth_it(before, after, chosen, bool(spreading)):
            edits, layout, before, refused = edits + more, Layout(*repaired), after, 0
        else:
            refused += 1
        if not refused or len(chosen) >= len(spreading):
            tried = {fault.first for fault in chosen}
            faults = [fault for fault in faults if fault.first not in tried]
    return edits, Parsed(layout.source, layout.root)


def _is_worth_it(before: Quality, after: Quality, faults: list[Fault], is_spreading: bool) -> bool:
    lost, gained = before.lost_in(after), before.gained_in(after)
    if gained:
        return gained >= lost * (_GAINS_FOR_A_LOSS if after.damage else 1)
    # The calls after a broken line are worth that line.
    is_small = all(len(fault.edits) == 1 and (is_spreading or fault.edits[0].text) for fault in faults)
    return is_small and before.definitions.keys() <= after.definitions.keys() and after.damage < before.damage
