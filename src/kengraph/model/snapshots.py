"""What `Project` returns about snapshots."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from functools import cached_property

from kengraph.model.graph import Subgraph


class ContextFreshness(StrEnum):
    """How a snapshot's files compare with those of now, from best to worst. Age does not count."""

    FRESH = "fresh"  # they are the same
    ACCEPTABLE = "acceptable"  # files were only added
    STALE = "stale"  # one has changed
    STALE_WITH_RISK = "stale_with_risk"  # one whose content it holds is gone


@dataclass(frozen=True)
class VcsSnapshot:
    branch: str | None  # None on a detached head, and without git
    commit: str | None  # None before the first commit, and without git
    dirty: bool  # whether what the graph is made from differs from the commit; never without git


@dataclass(frozen=True)
class ContextSnapshot:
    id: str
    label: str | None
    version: int  # rises with each snapshot of the project, and is never used again
    timestamp: datetime
    vcs_state: VcsSnapshot
    freshness: ContextFreshness  # at the time of asking
    expires_at: datetime | None

    @cached_property
    def graph(self) -> Subgraph:
        """Every node and edge of that time. It is built on first use, and is not a part of the JSON."""
        load: Callable[[], Subgraph] = self.__dict__["_load_graph"]
        return load()


def with_graph(snapshot: ContextSnapshot, load: Callable[[], Subgraph]) -> ContextSnapshot:
    snapshot.__dict__["_load_graph"] = load  # no field, so that it stays out of equality and JSON
    return snapshot


@dataclass(frozen=True)
class Snapshots:
    snapshots: tuple[ContextSnapshot, ...]  # newest first
    total: int
    truncated: bool


@dataclass(frozen=True)
class Pruned:
    snapshots: tuple[ContextSnapshot, ...]  # those deleted
    freed_bytes: int  # cached past graphs included
