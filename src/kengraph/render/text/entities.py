"""Entities as tables and as counts."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from kengraph.model.graph import ENTITY_KINDS, Edge, Node
from kengraph.model.hints import reaches_further
from kengraph.render.text import shared
from kengraph.render.text.naming import origin, place, short
from kengraph.render.text.phrases import counted, out_of
from kengraph.render.text.tables import table

if TYPE_CHECKING:
    from kengraph.model.record_results import NodeList, QueryResult
    from kengraph.model.results import Stats


def node_list(result: NodeList) -> Iterator[str]:
    yield from _node_table(result.nodes, result.sites) if result.nodes else ["No entities."]
    if result.looked_for and not result.nodes:
        yield f"kg looked for the routes of {', '.join(result.looked_for)}. Rules of your own can add others."
    if result.truncated:
        yield f"({out_of(len(result.nodes), result.total)})"
    yield from shared.paragraph(result.shared)


def query_result(result: QueryResult, text: str, limit: int) -> Iterator[str]:
    if not result.nodes:
        yield f"No name contains `{text}`."
        return
    names = {node.id: _label(node) for node in result.nodes}
    shown = result.nodes[: limit or None]
    for title, nodes, total in (
        ("Matches", shown[: result.matches], result.matches),
        ("Related", shown[result.matches :], len(result.nodes) - result.matches),
    ):
        if total:
            yield f"{title} ({out_of(len(nodes), total)}){':' if nodes else ''}"
            yield from _node_table(nodes) if nodes else ()
            yield ""
    sites: dict[tuple[str, str, str], Edge] = {}
    for edge in result.edges:  # one line for each pair and kind, however many sites it has
        sites.setdefault((edge.source, edge.kind, edge.target), edge)
    visible = {node.id for node in shown}
    edges = [edge for edge in sites.values() if edge.source in visible and edge.target in visible][: limit or None]
    yield f"Relationships ({out_of(len(edges), len(sites))}){':' if edges else ''}"
    rows = [(names[edge.source], edge.kind, names[edge.target], f"{edge.path}:{edge.line}") for edge in edges]
    yield from table(("FROM", "RELATIONSHIP", "TO", "PLACE"), rows) if rows else ()
    if result.truncated:
        yield ""
        yield f"The search stopped at {counted(len(result.nodes), 'node')}; {reaches_further()}."


def stats(result: Stats) -> Iterator[str]:
    for title, total, counts in (
        ("Nodes", result.total_entities, result.entities_by_type),
        ("Edges", result.total_relationships, result.relationships_by_type),
    ):
        yield f"{title:<16}{total:>10,}"
        yield from (f"  {kind:<14}{count:>10,}" for kind, count in sorted(counts.items(), key=lambda item: -item[1]))


def _node_table(nodes: Sequence[Node], sites: Sequence[Edge] = ()) -> Iterator[str]:
    by_end = {site.source: site for site in reversed(sites)} | {site.target: site for site in reversed(sites)}

    def row(node: Node) -> tuple[str, ...]:
        scope = (str(node.attrs.get(name) or "") for name in ("project", "namespace"))
        site = None if node.path else by_end.get(node.id)
        where = f"{origin(site)}{site.path}:{site.line}" if site else place(node)
        handler = short(site.target) if site and site.kind == "calls" else ""
        states = (mark for mark in ("stale", "unchecked") if node.attrs.get(f"{mark}_reason"))
        state = next(states, str(node.attrs.get("status") or ""))
        return node.kind, _label(node), *scope, where, handler, state

    return table(("TYPE", "NAME", "PROJECT", "NAMESPACE", "PLACE", "HANDLER", "STATE"), list(map(row, nodes)))


def _label(node: Node) -> str:
    if node.kind == "module" or node.attrs.get("is_external"):
        return node.fqn
    is_definition = "::" in node.id and node.fqn.endswith(node.name) and not node.attrs.get("recorded")
    return short(node.id) if is_definition and node.kind not in ENTITY_KINDS else node.name or node.id
