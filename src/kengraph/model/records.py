"""The words for what people record: its types, its anchors, and the results of the commands about it."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple

from kengraph.model.errors import UsageError
from kengraph.model.graph import ENTITY_KINDS, Edge, Node

ENTITY_TYPES = ("file", "function", "class", *ENTITY_KINDS)
DEFAULT_DEPTH, DEFAULT_MAX_NODES = 2, 200
GONE = "gone"  # in place of a fingerprint, once somebody has accepted that the target is no more
PLACE = re.compile(r"(?s)(?P<path>[^\n]+?):(?P<line>\d{1,9})(?:-(?P<last>\d{1,9}))?(?P<rest>(?::\d+)?(?:\s.*)?)")


class Anchor(NamedTuple):
    """An extracted node, as it was when something was recorded about it."""

    id: str
    fingerprint: str | None


class StaleAnchor(NamedTuple):
    record: str  # the record's id; the relationship's, if neither end is a record
    name: str
    line: int  # of the relationship
    target: str  # the id as recorded
    reason: str


@dataclass(frozen=True)
class RecordedLink:
    """A recorded relationship. Its ends and its evidence are given as they are now, if they have moved."""

    id: str
    source: str
    kind: str
    target: str
    source_name: str  # a record's name, or an extracted node's id
    target_name: str
    evidence: str
    stale_reason: str | None = None


@dataclass(frozen=True)
class Added:
    node: Node
    created: bool
    links: tuple[RecordedLink, ...]  # the new ones


@dataclass(frozen=True)
class RecordChanges:
    added: tuple[Node, ...] = ()
    changed: tuple[Node, ...] = ()
    removed: tuple[Node, ...] = ()
    links_added: tuple[RecordedLink, ...] = ()
    links_changed: tuple[RecordedLink, ...] = ()
    links_removed: tuple[RecordedLink, ...] = ()


@dataclass(frozen=True)
class NodeList:
    nodes: tuple[Node, ...]
    total: int
    truncated: bool
    sites: tuple[Edge, ...] = ()  # one for each entity with no file: to its handler, or where it is declared


@dataclass(frozen=True)
class QueryResult:
    nodes: tuple[Node, ...]  # the matches, then the rest by their distance from one
    edges: tuple[Edge, ...]  # every one among them
    matches: int  # how many of `nodes` matched
    truncated: bool


def normal(name: str) -> str:
    """Names that look the same are the same."""
    return unicodedata.normalize("NFC", " ".join(name.split()))


def one_of(valid: Collection[str], what: str, given: object) -> str:
    if not isinstance(given, str) or given not in valid:
        raise UsageError(f"`{given}` is no {what}. Use one of: {', '.join(valid)}.")
    return str(given)


def moved_evidence(evidence: str, path: str, line: int) -> str:
    """The same evidence at another place. A range keeps its length."""
    old = PLACE.fullmatch(evidence)
    if old is None:
        return evidence
    last = f"-{int(old['last']) + line - int(old['line'])}" if old["last"] else ""
    return f"{path}:{line}{last}{old['rest']}"
