"""What `diff`, `impact` and `check` return."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from kengraph.model.graph import Edge, Node
from kengraph.model.index_report import SkippedFile

if TYPE_CHECKING:
    from kengraph.model.shared import SharedScope


@dataclass(frozen=True)
class Transition:
    before: Node
    after: Node


@dataclass(frozen=True)
class Diff:
    base: str  # `base` and `target` describe the two states in words
    target: str
    added: tuple[Node, ...]
    removed: tuple[Node, ...]
    changed: tuple[Node, ...]  # in their own text, and not only in a member's
    moved: tuple[Transition, ...]  # with the same name; they are neither added nor removed
    renamed: tuple[Transition, ...]  # pairs from `removed` and `added` that differ only in name
    signatures: tuple[Transition, ...]  # the nodes in `changed` whose signature changed
    edges_added: tuple[Edge, ...]
    edges_removed: tuple[Edge, ...]
    totals: Mapping[str, int]
    truncated: bool
    unread: tuple[SkippedFile, ...] = ()  # files that were skipped or read in part, and could change the answer


@dataclass(frozen=True)
class Finding:
    # broken-reference, -call, -request or -link, stale-doc or stale-record. In `possible`, old-name or old-signature.
    code: str
    path: str
    line: int
    target: str
    message: str
    is_old: bool = False  # the base had it too
    is_likely: bool = True  # False where a common name stands with no sign that it means the target


@dataclass(frozen=True)
class CheckReport:
    base: str | None  # None if there was nothing to compare with, so that only links and records were checked
    findings: tuple[Finding, ...]
    total: int
    truncated: bool
    already_broken: int = 0  # the number of findings that the base had too. They are in `findings` only with `all`.
    unread: tuple[SkippedFile, ...] = ()  # files that were skipped or read in part, and could change the answer
    possible: tuple[Finding, ...] = ()  # where the name of something removed or renamed still stands, likeliest first
    possible_total: int = 0
    failed: bool = False  # whether there is a finding or, with `strict`, a possible one
    shared: SharedScope | None = None  # with a shared server: what the other repositories add


@dataclass(frozen=True)
class Route:
    """How a change reaches a node."""

    ids: tuple[str, ...]  # from that node to what changed
    is_certain: bool  # whether every step is a resolved edge, and not a guess from a class, import or name


@dataclass(frozen=True)
class Impact:
    base: str | None
    changed: tuple[Node, ...]
    removed: tuple[str, ...]  # the ids of the nodes in `changed` that were removed
    dependents: tuple[Node, ...]
    tests: tuple[Node, ...]
    endpoints: tuple[Node, ...]
    docs: tuple[Node, ...]
    records: tuple[Node, ...]
    broken: tuple[Finding, ...]
    routes: Mapping[str, Route]  # by the id of each dependent, test and endpoint
    unfollowed: tuple[str, ...]  # changed files whose contents kg does not analyse
    totals: Mapping[str, int]
    truncated: bool
    unread: tuple[SkippedFile, ...] = ()  # files that were skipped or read in part, and could change the answer
    shared: SharedScope | None = None  # with a shared server: what the other repositories add
