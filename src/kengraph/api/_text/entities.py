"""Entities as tables, and records beside the nodes that they are about."""

from __future__ import annotations

import textwrap
import unicodedata
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from kengraph.api._text.phrases import counted, cut, out_of, place, section, short, shows_all
from kengraph.model.graph import ENTITY_KINDS, Edge, Node

if TYPE_CHECKING:
    from kengraph.model.record_results import Added, NodeList, QueryResult, RecordChanges, RecordedLink
    from kengraph.model.results import Details

_MAX_COLUMN = 56  # a longer cell is shown whole, but the others are not padded to it
_MAX_TEXT = 240  # characters of a record's text that are shown beside another node


def table(titles: Sequence[str], rows: Sequence[Sequence[str]]) -> Iterator[str]:
    """A column with nothing in it is left out."""
    used = [index for index in range(len(titles)) if any(row[index] for row in rows)]
    lines = [[_one_line(row[index]) for index in used] for row in (titles, *rows)]
    widths = [max(w for w in map(_width, column) if w <= _MAX_COLUMN) for column in zip(*lines, strict=True)]
    for line in lines:
        yield "  ".join(cell + " " * (width - _width(cell)) for cell, width in zip(line, widths, strict=True)).rstrip()


def node_list(result: NodeList) -> Iterator[str]:
    yield from _node_table(result.nodes, result.sites) if result.nodes else ["No entities."]
    if result.truncated:
        yield f"({out_of(len(result.nodes), result.total)})"


def query_result(result: QueryResult, text: str, limit: int) -> Iterator[str]:
    if not result.nodes:
        yield f"No name holds `{text}`."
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
        yield f"The search stopped at {counted(len(result.nodes), 'node')}; --max-nodes 0 reaches all."


def added(result: Added) -> Iterator[str]:
    yield f"{'Added' if result.created else 'Already recorded:'} {_record(result.node)}"
    yield from (f"Linked {_link(link)}" for link in result.links)


def changes(result: RecordChanges, limit: int, otherwise: str) -> Iterator[str]:
    groups = [
        [f"{verb} {_record(node)}" for node in nodes]
        for verb, nodes in (("Added", result.added), ("Changed", result.changed), ("Removed", result.removed))
    ]
    verbs = {"Linked": result.links_added, "Updated": result.links_changed, "Unlinked": result.links_removed}
    groups += [[f"{verb} {_link(link)}" for link in links] for verb, links in verbs.items()]
    yield from (line for lines in groups for line in cut(lines, limit, shows_all())) if any(groups) else [otherwise]


def records(nodes: Sequence[Node], total: int) -> Iterator[str]:
    """The records about the node that was asked for."""

    def lines(node: Node) -> str:
        text = _one_line(node.attrs["text"])
        text = text if len(text) <= _MAX_TEXT else text[: _MAX_TEXT - 1] + "…"
        title = f"{place(node)}  {node.kind} {_one_line(node.name)}{_staleness(node.attrs.get('stale_reason'))}"
        return f"{title}\n  {text}" if text else title

    return section("Records", total, nodes, lines)


def own_record(node: Node) -> Iterator[str]:
    """What `kg show` has for a record in place of attributes and source."""
    yield f"id: {node.id}"
    for name in ("project", "namespace", "original_type", "created_at"):
        if node.attrs.get(name):
            yield f"{name}: {node.attrs[name]}"
    if node.attrs.get("stale"):
        yield f"stale: {node.attrs['stale_reason']}. If the record still holds, run `kg confirm {node.id}`."
    if node.attrs["text"]:
        yield ""
        yield textwrap.dedent(node.attrs["text"]).rstrip()


def recorded(result: Details) -> Iterator[str]:
    """A plain `--about` says nothing that the list of records does not."""
    yield from records(result.records, result.totals["records"])
    said = {(node.id, "relates_to", result.node.id, "") for node in result.records}
    links = [link for link in result.recorded_links if (link.source, link.kind, link.target, link.evidence) not in said]
    if links:
        yield from section(
            "Recorded relationships",
            result.totals["recorded_links"] - len(result.recorded_links) + len(links),
            links,
            _link,
        )


def _node_table(nodes: Sequence[Node], sites: Sequence[Edge] = ()) -> Iterator[str]:
    by_end = {site.source: site for site in reversed(sites)} | {site.target: site for site in reversed(sites)}

    def row(node: Node) -> tuple[str, ...]:
        scope = (str(node.attrs.get(name) or "") for name in ("project", "namespace"))
        site = None if node.path else by_end.get(node.id)
        where = f"{site.path}:{site.line}" if site else place(node)
        handler = short(site.target) if site and site.kind == "calls" else ""
        state = "stale" if node.attrs.get("stale") else str(node.attrs.get("status") or "")
        return node.kind, _label(node), *scope, where, handler, state

    return table(("TYPE", "NAME", "PROJECT", "NAMESPACE", "PLACE", "HANDLER", "STATE"), list(map(row, nodes)))


def _label(node: Node) -> str:
    if node.kind == "module" or node.attrs.get("is_external"):
        return node.fqn
    is_definition = "::" in node.id and node.fqn.endswith(node.name) and not node.attrs.get("recorded")
    return short(node.id) if is_definition and node.kind not in ENTITY_KINDS else node.name or node.id


def _record(node: Node) -> str:
    return f"{node.kind} {_one_line(node.name)}  ({node.id}){_staleness(node.attrs.get('stale_reason'))}"


def _link(link: RecordedLink) -> str:
    evidence = f"  (evidence: {link.evidence})" if link.evidence else ""
    return _one_line(f"{link.source_name} -{link.kind}-> {link.target_name}") + evidence + _staleness(link.stale_reason)


def _staleness(reason: str | None) -> str:
    return f"  [stale: {reason}]" if reason else ""


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _width(text: str) -> int:
    return len(text) + (0 if text.isascii() else sum(unicodedata.east_asian_width(sign) in "WF" for sign in text))
