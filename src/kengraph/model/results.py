"""What `Project` returns. The JSON of a command is its result, field for field."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, fields, is_dataclass
from datetime import datetime
from typing import Any

from kengraph.model.graph import Edge, Node
from kengraph.model.records import RecordedLink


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


@dataclass(frozen=True)
class LanguageStatus:
    files: int
    is_parsed: bool
    calls: int
    resolved_calls: int


@dataclass(frozen=True, slots=True)
class Link(Edge):
    """An edge from a note, with its line."""

    text: str
    status: str  # resolved, ambiguous or unresolved
    candidates: tuple[str, ...]  # of an ambiguous one: the paths that it could mean


@dataclass(frozen=True)
class LinkStatus:
    """Of all links in notes, tags aside."""

    resolved: int
    unresolved: int
    ambiguous: tuple[Link, ...]


@dataclass(frozen=True)
class Backlinks:
    node: Node
    edges: tuple[Link, ...]
    totals: Mapping[str, int]  # of `links` and of `mentions`, before any cut
    truncated: bool


@dataclass(frozen=True)
class Status:
    root: str
    versions: Mapping[str, str]
    files: int
    nodes: int
    edges: int
    languages: Mapping[str, LanguageStatus]
    resolved_share: float | None  # of calls; None if there are none
    links: LinkStatus
    skipped: tuple[SkippedFile, ...]
    warnings: tuple[str, ...]
    syntax_errors: tuple[str, ...]  # files of which only a part could be read
    left_out: tuple[str, ...]  # folders of dependencies and build output


@dataclass(frozen=True)
class Stats:
    total_entities: int
    total_relationships: int
    entities_by_type: Mapping[str, int]
    relationships_by_type: Mapping[str, int]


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
    totals: Mapping[str, int]  # the length of each of those five lists before any cut; `external`, of edges leaving
    namesakes: int  # other definitions that the name given could also have meant
    syntax_errors: tuple[str, ...]  # files that bear on the answer and could be read only in part
    truncated: bool


@dataclass(frozen=True)
class Details:
    node: Node
    source: str | None
    source_line: int | None  # where `source` starts: decorators come before the name
    callers: tuple[Node, ...]
    callees: tuple[Node, ...]
    members: tuple[Node, ...]
    bases: tuple[Node, ...]  # of a method: those that it overrides
    subtypes: tuple[Node, ...]  # of a method: those that override it
    related: tuple[Edge, ...]  # edges to and from entities
    links: tuple[Link, ...]  # of a note or a part of one: those that lead from it
    docs: tuple[Node, ...]  # the sections that cite it
    records: tuple[Node, ...]
    recorded_links: tuple[RecordedLink, ...]  # those that end on it or cite it
    totals: Mapping[str, int]
    namesakes: int
    truncated: bool


@dataclass(frozen=True)
class Subgraph:
    nodes: tuple[Node, ...]
    edges: tuple[Edge, ...]


@dataclass(frozen=True)
class Setting:
    value: Any
    default: Any
    meaning: str


@dataclass(frozen=True)
class Configuration:
    path: str
    settings: Mapping[str, Setting]


def as_json(value: Any) -> Any:
    """For the `default` argument of `json.dumps`."""
    if is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in fields(value)}
    return value.isoformat() if isinstance(value, datetime) else dict(value)
