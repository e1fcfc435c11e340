"""What an update and its extracting workers tell each other."""

from __future__ import annotations

from typing import NamedTuple

from kengraph.model.rows import Extracted
from kengraph.notes.vaults import Vault
from kengraph.workers.limits import TimeLimit


class Briefing(NamedTuple):
    """Sent once, before the first file."""

    user_rules: dict[str, dict[str, str]]  # by language, then by path
    time_limit: TimeLimit
    vaults: list[Vault]


class Reply(NamedTuple):
    """For one file, with exactly one part set."""

    extracted: Extracted | None = None
    skipped: str | None = None
    rule_error: str | None = None
