"""The results about calls."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from kengraph.model.graph import Edge, Node, Subgraph
from kengraph.model.index_report import SkippedFile


@dataclass(frozen=True, slots=True)
class Site(Edge):
    """An edge with its line of source."""

    text: str
    depth: int = 1
    via: str | None = None  # the id of the base method through which the call may reach the one asked about


@dataclass(frozen=True)
class UnresolvedCall:
    path: str
    line: int
    text: str
    name: str
    source: str


@dataclass(frozen=True)
class Calls:
    """The answer of `callers` and of `callees`."""

    node: Node
    nodes: tuple[Node, ...]  # the other ends of `edges` and `references`
    edges: tuple[Site, ...]
    references: tuple[Site, ...]
    imports: tuple[Site, ...]  # the import statements that name the node
    unresolved: tuple[UnresolvedCall, ...]
    records: tuple[Node, ...]  # about the node
    totals: Mapping[str, int]  # each list's length before truncation; `external` counts edges that leave the index
    namesakes: int  # other definitions that the name given could also have meant
    syntax_errors: tuple[str, ...]  # files that affect the answer and could be read only in part
    truncated: bool
    unread: tuple[SkippedFile, ...] = ()  # files that were skipped or read in part, and could change the answer


@dataclass(frozen=True)
class Chain(Subgraph):
    """The answer of `path`."""

    unread: tuple[SkippedFile, ...] = ()  # files that were skipped or read in part, and could change the answer
