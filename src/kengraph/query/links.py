"""Find the links to and from a node, and how each was resolved."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache

from kengraph.model.graph import LINK_KINDS, NOTE_KINDS
from kengraph.model.paths import is_changelog
from kengraph.model.results import Backlinks, Link, LinkStatus
from kengraph.query.sites import edge_fields, quote
from kengraph.store.notes import StoredProblem
from kengraph.store.reader import GraphReader, StoredEdge


def backlinks(graph: GraphReader, key: int, limit: int) -> Backlinks:
    """List the links to a node, followed by its unlinked mentions."""
    node, edges = graph.node(key), links_to(graph, key)
    if node.kind == "document" and node.path:
        from kengraph.query.mentions import mention_edges

        edges += mention_edges(graph, node.path)
    mentions = sum(edge.kind == "mention" for edge in edges)
    totals = {"links": len(edges) - mentions, "mentions": mentions}
    return Backlinks(node, as_links(graph, edges[: limit or None]), totals, 0 < limit < len(edges))


def links_to(graph: GraphReader, key: int) -> list[StoredEdge]:
    """Return the links to a node. A link to a part of a note also counts as a link to the note."""
    node = graph.node(key)
    if node.kind != "document" or not node.path:
        return graph.incoming(key, *LINK_KINDS, "documents")
    linked = (edge for part in graph.notes.parts_of(node.path) for edge in graph.incoming(part, *LINK_KINDS))
    return graph.in_order(edge for edge in linked if edge.path != node.path)


def links_from(graph: GraphReader, key: int) -> list[StoredEdge]:
    """Return the links written in a note or in a part of one, including its nested parts."""
    node = graph.node(key)
    if node.kind not in NOTE_KINDS or not node.path:
        return []
    first_line = graph.first_line(key)
    edges = [e for part in graph.notes.parts_of(node.path) for e in graph.outgoing(part, *LINK_KINDS, "documents")]
    return graph.in_order(e for e in edges if first_line <= e.line <= (node.end_line or 0))


def sections_about(graph: GraphReader, key: int) -> list[int]:
    """Return the sections that cite a definition: exact and frequent citations first, changelogs last."""
    citations: dict[int, list[StoredEdge]] = {}
    for edge in graph.incoming(key, "documents"):
        citations.setdefault(edge.source, []).append(edge)

    def rank(section: int) -> tuple[bool, bool, int]:
        edges = citations[section]
        return is_changelog(edges[0].path), all(edge.inferred for edge in edges), -len(edges)

    return sorted(citations, key=rank)


def link_status(graph: GraphReader) -> LinkStatus:
    problems = graph.notes.problems()
    ambiguous = [problem for problem in problems if problem.problem == "ambiguous"]
    edges = [edge for problem in ambiguous for edge in graph.at(*problem[:3]) if edge.kind != "contains"]
    total = graph.notes.link_count()
    return LinkStatus(max(0, total - len(problems)), len(problems) - len(ambiguous), as_links(graph, edges))


def as_links(graph: GraphReader, edges: Iterable[StoredEdge]) -> tuple[Link, ...]:
    @cache
    def problems_in(path: str) -> dict[tuple[int, int], StoredProblem]:
        return {(problem.line, problem.column): problem for problem in graph.notes.problems(path)}

    def as_link(edge: StoredEdge) -> Link:
        problem = problems_in(edge.path).get((edge.line, edge.column))
        status = "resolved" if problem is None else "ambiguous" if problem.problem == "ambiguous" else "unresolved"
        candidates = tuple(problem.detail.split("\n")) if problem and status == "ambiguous" else ()
        return Link(*edge_fields(graph, edge), quote(graph, edge.path, edge.line, edge.column), status, candidates)

    return tuple(map(as_link, edges))
