"""Nodes, edges and the grammar of ids. docs/graph.md defines them for users."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

TYPE_KINDS = frozenset({"class", "struct", "interface", "trait", "enum"})
CODE_KINDS = TYPE_KINDS | {"module", "function", "variable", "type_alias", "import"}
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
STAR_IMPORT = "*"  # ends the name of an import of everything in a module
BLOCK_KINDS = frozenset({"paragraph", "list", "code_block", "table", "blockquote", "math_block"})
NOTE_KINDS = BLOCK_KINDS | {"document", "heading"}
NOTE_FORMATS = frozenset({"markdown", "restructuredtext", "siyuan", "canvas", "org"})
LINK_KINDS = ("block_ref", "doc_link", "embed", "tag")  # and `mention`, which is never stored
SIGNALS = ("fts", "vector", "graph")  # the ranked lists of a search
RECORDS_PATH = ".kg/graph.json"
_MEMBER_RECORDS = "/" + RECORDS_PATH
RECORD_PREFIX = "record:"
SCOPE_MARK = "\t"  # only while linking: users see `@`, which a name can contain too
IN_AN_ECOSYSTEM = ("function:", "class:", "module:", "package:")  # how the ids of such nodes start
IN_NOTE = "§"  # starts the local id of a heading or a block. `#` could not, since private members start with it.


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


def is_records(path: str | None) -> bool:
    """Whether a listed path is a graph.json: the project's own or, in a folder of repositories, a member's."""
    return path is not None and (path == RECORDS_PATH or path.endswith(_MEMBER_RECORDS))


def declared_as(node: Node) -> str:
    """A function's or a type's signature, or a variable's type."""
    return str(node.attrs.get("signature") or node.attrs.get("type_ref") or "")


def is_special_name(name: str) -> bool:
    """Whether it is a name such as `__str__`, which the language calls."""
    return name.startswith("__") and name.endswith("__")


def records_path(member: str) -> str:
    return member + _MEMBER_RECORDS if member else RECORDS_PATH


def member_with_records(path: str) -> str:
    return "" if path == RECORDS_PATH else path.removesuffix(_MEMBER_RECORDS)


def node_id(path: str | None, local_id: str) -> str:
    """A file is its path, a definition `path::name`, a part of a note `path#slug`, and the rest `kind:name`."""
    if path is None or is_records(path):
        return local_id
    return f"{path}::{local_id}" if local_id and local_id[0] != IN_NOTE else path + local_id.replace(IN_NOTE, "#")


def numbered(local_id: str, taken: Counter[str]) -> str:
    """Make an id unique within its file: the second occurrence ends in `~2`, and so on."""
    taken[local_id] += 1
    return local_id if taken[local_id] == 1 else f"{local_id}~{taken[local_id]}"


def fileless_id(kind: str, name: str) -> str:
    return f"{kind}:{name}"


def in_scope(fileless: str, scope: str) -> str:
    """Keep a node apart from its namesakes in other services or ecosystems. See `store/scoped_ids.py`."""
    return f"{fileless}{SCOPE_MARK}{scope or '.'}"


def split_scope(fileless: str) -> tuple[str, str]:
    """The id and its scope, if it is of a kind that has one. The name of any other kind can be any text."""
    plain, _, scope = fileless.rpartition(SCOPE_MARK)
    return (plain, scope) if plain.startswith((*IN_AN_ECOSYSTEM, "api_endpoint:")) else (fileless, "")


def endpoint_id(name: str, service: str) -> str:
    return in_scope(fileless_id("api_endpoint", name), service)


@dataclass(frozen=True)
class Subgraph:
    nodes: tuple[Node, ...]
    edges: tuple[Edge, ...]
