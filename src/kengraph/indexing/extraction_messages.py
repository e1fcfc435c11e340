"""The messages between an update and its extraction workers."""

from __future__ import annotations

from typing import NamedTuple

from kengraph.model.rows import Extracted
from kengraph.notes.vaults import Vault
from kengraph.workers.limits import TimeLimit


class WorkerSetup(NamedTuple):
    """The settings that a worker is sent once, before its first file."""

    user_rules: dict[str, dict[str, str]]  # by language, then by path
    time_limit: TimeLimit
    vaults: list[Vault]


class Reply(NamedTuple):
    """The result for one file. Exactly one field is set."""

    extracted: Extracted | None = None
    skipped: str | None = None
    rule_error: str | None = None
