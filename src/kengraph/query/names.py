"""Follow a dotted name through the graph: into members, through imports, and up to bases."""

from __future__ import annotations

import re

from kengraph.model.graph import ENTITY_KINDS, STAR_IMPORT, TYPE_KINDS
from kengraph.query.inheritance import lineage
from kengraph.store.reader import GraphReader

MAX_PARTS = 12  # the most parts of a dotted name that are followed through re-exports and bases


def dotted(name: str) -> str:
    return re.sub(r"::|#|\\|->", ".", name.partition("(")[0])


def innermost(graph: GraphReader, path: str, line: int, column: int = 0) -> int | None:
    """Return the node whose name is at the column, or else the innermost node at the line.

    A line in a method that assigns a field still belongs to the method.
    """
    keys = graph.around(path, line)
    keys = [key for key in keys if (graph.node(key).line, graph.node(key).column) == (line, column)] or keys

    def extent(key: int) -> tuple[bool, bool, int, int]:
        node = graph.node(key)
        is_field = node.kind == "variable" and any(graph.node(other).kind == "function" for other in keys)
        is_subject = node.kind in ENTITY_KINDS  # an entity that a note describes spans the whole note
        return (
            node.id == node.path,
            is_field or is_subject,
            (node.end_line or line) - graph.first_line(key),
            node.column or 0,
        )

    return min(keys, key=extent, default=None)


def member(graph: GraphReader, owner: int, name: str) -> list[int]:
    """Look up a name in a module or a type, including imported and inherited members."""
    pending, seen = [owner], set()
    while pending:
        if (owner := pending.pop()) in seen:
            continue
        seen.add(owner)
        found = graph.members_named(owner, name)
        if graph.node(owner).kind in TYPE_KINDS:
            found = found or _inherited(graph, owner, name)
        else:
            found = [end for key in found for end in (imported(graph, key) if _is_import(graph, key) else [key])]
            stars = () if found else graph.members_named(owner, STAR_IMPORT)
            pending += reversed([module for star in stars for module in imported(graph, star)])
        if found:
            return found
    return []


def _is_import(graph: GraphReader, key: int) -> bool:
    return graph.node(key).kind == "import"


def _inherited(graph: GraphReader, type_: int, name: str) -> list[int]:
    return next(filter(None, (graph.members_named(base, name) for base in lineage(graph, type_))), [])


def imported(graph: GraphReader, import_key: int) -> list[int]:
    node = graph.node(import_key)
    edges = graph.at(node.path or "", node.line or 0, node.column or 0)
    return [e.target for e in edges if e.source == import_key] or [e.target for e in edges if e.kind == "imports"]
