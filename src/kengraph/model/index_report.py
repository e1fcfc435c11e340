"""The result of an update."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class SkippedFile:
    path: str
    reason: str


@dataclass(frozen=True)
class IndexReport:
    files: int
    extracted: int
    relinked: int
    removed: int
    skipped: tuple[SkippedFile, ...]
    warnings: tuple[str, ...]  # about files of which a part could not be used
    nodes: int
    edges: int
    seconds: float
    newly_skipped: tuple[SkippedFile, ...] = ()  # those of `skipped` that the last update did not skip for that reason
