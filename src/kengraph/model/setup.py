"""The result of connecting kg to another tool."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class Setup:
    target: str
    path: str  # of the file concerned
    action: str  # `installed`, `updated`, `removed` or `unchanged`
    text: str  # the lines that are ours in it; after a removal, those that were
    dry_run: bool


def action_taken(is_changed: bool, is_removal: bool, was_there: bool) -> str:
    return "unchanged" if not is_changed else "removed" if is_removal else "updated" if was_there else "installed"
