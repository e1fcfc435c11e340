"""The results about calls."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import TYPE_CHECKING

from kengraph.model.graph import Edge, Node, Subgraph
from kengraph.model.index_report import SkippedFile

if TYPE_CHECKING:
    from kengraph.model.shared import SharedScope


@dataclass(frozen=True, slots=True)
class Site(Edge):
    """An edge with its line of source."""

    text: str
    depth: int = 1
    via: str | None = None  # the id of the base method through which the call may reach the one asked about


def is_outside(node: Node) -> bool:
    """Whether a call to it leaves the index. An endpoint has no file either, but it is the project's own."""
    return node.path is None and node.kind != "api_endpoint"


class UseKind(StrEnum):
    """How code spells a name."""

    CALL = "call"
    ATTRIBUTE = "attribute"
    KEYWORD = "keyword"
    KEY = "key"
    SYMBOL = "symbol"
    IMPORT = "import"
    NAME = "name"


@dataclass(frozen=True)
class UnresolvedCall:
    """A use of a name in code that could not be resolved."""

    path: str
    line: int
    text: str
    name: str
    source: str
    kind: str = "call"  # or attribute, keyword, key, symbol, import or name


@dataclass(frozen=True)
class TextMatch:
    """A line that has a name outside code, or in code that was not parsed."""

    path: str
    line: int
    text: str
    kind: str  # template, string, config, text, comment or prose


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
    text_matches: tuple[TextMatch, ...] = ()
    shared: SharedScope | None = None  # with a shared server: what the other repositories add
    declarations: tuple[Node, ...] = ()  # for `callers`: the methods that it directly overrides, and that override it


@dataclass(frozen=True)
class Chain(Subgraph):
    """The answer of `path`."""

    unread: tuple[SkippedFile, ...] = ()  # files that were skipped or read in part, and could change the answer
