"""What an update tells its caller, while it runs and afterwards."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeAlias

Progress: TypeAlias = Callable[[str, int, int], None]  # a stage's name, how many files are done, of how many


class Done(NamedTuple):
    extracted: int = 0
    relinked: int = 0
    removed: int = 0
    warnings: Sequence[str] = ()  # about the files that were read
    newly_skipped: Sequence[tuple[str, str]] = ()  # each path with its reason
