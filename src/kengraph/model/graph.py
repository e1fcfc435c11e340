"""Nodes, edges and the grammar of ids. docs/graph.md defines them for users."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

TYPE_KINDS = frozenset({"class", "struct", "interface", "trait", "enum"})
CONTRACT_KINDS = frozenset({"interface", "trait"})
ENTITY_KINDS = ("api_endpoint", "config_key", "service", "package", "decision", "pattern", "incident")
RELATIONSHIP_KINDS = (
    "depends_on",
    "imports",
    "calls",
    "contains",
    "configures",
    "produces",
    "consumes",
    "relates_to",
)
INHERITANCE = ("extends", "implements")


@dataclass(frozen=True, slots=True)
class Node:
    """A file, a definition, or something with no file, such as an external name."""

    id: str
    kind: str
    name: str
    fqn: str
    path: str | None
    line: int | None
    column: int | None
    end_line: int | None
    attrs: Mapping[str, Any] = field(hash=False)


@dataclass(frozen=True, slots=True)
class Edge:
    """One site at which a node refers to another."""

    source: str
    target: str
    kind: str
    path: str
    line: int
    column: int
    confidence: str


def node_id(path: str | None, local_id: str) -> str:
    """A file is its path, a definition `path::local_id`, and a node with no file its `kind:name` alone."""
    if path is None:
        return local_id
    return f"{path}::{local_id}" if local_id else path


def fileless_id(kind: str, name: str) -> str:
    return f"{kind}:{name}"
