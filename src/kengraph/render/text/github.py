"""Findings as annotations for GitHub Actions."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from kengraph.model.changes import CheckReport
from kengraph.render.text.changes import check_summary, possible_to_list, unlisted_possible
from kengraph.render.text.naming import origin


def annotations_of(result: CheckReport, folder: Path, lists_all: bool = False) -> Iterator[str]:
    """GitHub wants paths from the top of the repository, so `folder` is the project's root relative to that."""
    possible = possible_to_list(result, lists_all)
    for finding in (*result.findings, *possible):
        level = "warning" if finding in possible else "error"
        if where := origin(finding):  # GitHub can annotate only this repository's files
            message = f"{where}{finding.path}:{finding.line}  {finding.message}"
            yield f"::{level} title={finding.code}::{_escaped(message)}"
            continue
        file = _escaped((folder / finding.path).as_posix()).replace(":", "%3A").replace(",", "%2C")
        yield f"::{level} file={file},line={finding.line},title={finding.code}::{_escaped(finding.message)}"
    yield from unlisted_possible(result, possible)
    yield from check_summary(result)


def _escaped(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")
