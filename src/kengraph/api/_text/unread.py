"""The files that were not read in full, and could change an answer."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from kengraph.api._text.phrases import in_a_row
from kengraph.model.index_report import SkippedFile

_MAX_NAMED = 5


def caveat(files: Sequence[SkippedFile]) -> str:
    named = [f"{file.path} ({file.reason.partition(': ')[0]})" for file in files[:_MAX_NAMED]]
    return f"This may be incomplete, as kg could not read all of {in_a_row(named, len(files))}."


def paragraph(files: Sequence[SkippedFile]) -> Iterator[str]:
    if files:
        yield ""
        yield caveat(files)
