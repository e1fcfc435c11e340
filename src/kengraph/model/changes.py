"""What `diff`, `impact` and `check` return."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from kengraph.model.graph import Edge, Node
from kengraph.model.index_report import SkippedFile


@dataclass(frozen=True)
class Transition:
    before: Node
    after: Node


@dataclass(frozen=True)
class Diff:
    base: str  # what was compared with what, in words
    target: str
    added: tuple[Node, ...]
    removed: tuple[Node, ...]
    changed: tuple[Node, ...]  # in their own text, and not only in a member's
    moved: tuple[Transition, ...]  # with the same name; they are neither added nor removed
    renamed: tuple[Transition, ...]  # pairs from `removed` and `added` that differ only in name
    signatures: tuple[Transition, ...]  # those of `changed` whose signature did
    edges_added: tuple[Edge, ...]
    edges_removed: tuple[Edge, ...]
    totals: Mapping[str, int]
    truncated: bool
    unread: tuple[SkippedFile, ...] = ()  # files that were skipped or read in part, and could change the answer


@dataclass(frozen=True)
class Finding:
    code: str  # broken-reference, broken-link, stale-doc or stale-record
    path: str
    line: int
    target: str
    message: str
    is_old: bool = False  # the base had it too


@dataclass(frozen=True)
class CheckReport:
    base: str | None  # None if there was nothing to compare with, so that only links and records were checked
    findings: tuple[Finding, ...]
    total: int
    truncated: bool
    already_broken: int = 0  # faults that the base had too. They are among `findings` only if all were asked for.
    unread: tuple[SkippedFile, ...] = ()  # files that were skipped or read in part, and could change the answer


@dataclass(frozen=True)
class Route:
    """How a change reaches a node."""

    ids: tuple[str, ...]  # from that node to what changed
    is_certain: bool  # every step is a resolved edge. Or else one goes through a class, an import or a name alone.


@dataclass(frozen=True)
class Impact:
    base: str | None
    changed: tuple[Node, ...]
    removed: tuple[str, ...]  # the ids of those of `changed` that are gone
    dependents: tuple[Node, ...]
    tests: tuple[Node, ...]
    endpoints: tuple[Node, ...]
    docs: tuple[Node, ...]
    records: tuple[Node, ...]
    broken: tuple[Finding, ...]
    routes: Mapping[str, Route]  # by the id of each dependent, test and endpoint
    unfollowed: tuple[str, ...]  # changed files that the graph cannot see into
    totals: Mapping[str, int]
    truncated: bool
    unread: tuple[SkippedFile, ...] = ()  # files that were skipped or read in part, and could change the answer
