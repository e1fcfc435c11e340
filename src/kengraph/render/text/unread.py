"""Warn about files that were not read in full and could change an answer."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import zip_longest

from kengraph.model.index_report import SkippedFile
from kengraph.model.text import comma_list

_MAX_NAMED = 3


def caveat(files: Sequence[SkippedFile]) -> str:
    shown = files[:_MAX_NAMED]
    reasons = [file.reason.partition(": ")[0] for file in shown]
    # Consecutive files with the same reason show it once, after the last of them.
    named = [
        file.path if reason == following else f"{file.path} ({reason})"
        for file, reason, following in zip_longest(shown, reasons, reasons[1:])
    ]
    return f"This may be incomplete, as kg could not read all of {comma_list(named, len(files))}."


def paragraph(files: Sequence[SkippedFile]) -> Iterator[str]:
    if files:
        yield ""
        yield caveat(files)
