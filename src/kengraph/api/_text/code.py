"""Definitions, calls and paths."""

from __future__ import annotations

import textwrap
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from kengraph.api._text import entities
from kengraph.api._text.notes import outgoing
from kengraph.api._text.phrases import command, counted, heading, out_of, place, section, short, shows_all, titled
from kengraph.model.calls import Calls, Site, UnresolvedCall
from kengraph.model.graph import NOTE_KINDS, Edge, Node, Subgraph

if TYPE_CHECKING:
    from kengraph.model.results import Details

_CALLABLE = ("function", "class", "struct")
_HOW_USED = {"type_ref": "as a type", "extends": "as a base", "implements": "as a base"}
_SHOWN_OTHERWISE = frozenset(
    {
        "signature",
        "doc",
        "fields",
        "methods",
        "path",
        "language",
        "type_ref",
        "is_async",
        "is_external",
        "source",
        "alias",
        "level",
        "text",
        "dialect",
    }
)


def callers(result: Calls) -> Iterator[str]:
    yield from heading(result.node, result.namesakes)

    def line(site: Site) -> str:
        reaches = f" -> {short(site.target)}" if site.depth > 1 else ""
        return f"{site.path}:{site.line}  {short(site.source)}{reaches}  {site.text}{_marks(site)}"

    totals = result.totals
    if not totals["edges"] and result.node.kind in _CALLABLE:
        yield ""
        yield "No resolved call reaches it. It may still be called by an operator or a statement, by reflection,"
        yield "by a framework, or from code outside the index."
    elif not any(count for name, count in totals.items() if name != "records"):
        yield ""
        yield "No resolved use of it was found. Code outside the index, or reflection, may still use it."
    yield from section("Calls", totals["edges"], result.edges, line)
    yield from section("Other uses", totals["references"], result.references, line)
    title = "Unresolved calls of the same name, which may or may not reach it"
    yield from section(title, totals["unresolved"], result.unresolved, _unresolved)
    if totals["imports"]:
        places = [f"{site.path}:{site.line}" for site in result.imports]
        more = f" and {totals['imports'] - len(places):,} more" if totals["imports"] > len(places) else ""
        yield ""
        yield f"Imported at {', '.join(places)}{more}"
    yield from entities.records(result.records, totals["records"])
    yield from _syntax_errors(result.syntax_errors)


def callees(result: Calls) -> Iterator[str]:
    yield from heading(result.node, result.namesakes)
    nodes, totals = {node.id: node for node in (result.node, *result.nodes)}, result.totals

    def line(site: Site) -> str:
        caller = f"{short(site.source)} " if site.source != result.node.id else ""
        target = f"{short(site.target)} ({place(nodes[site.target])})"
        return f"{site.path}:{site.line}  {caller}-> {target}  {site.text}{_marks(site)}"

    inside = [site for site in result.edges if nodes[site.target].path]
    outside = {nodes[site.target].fqn: None for site in result.edges if not nodes[site.target].path}
    if not totals["edges"] and not totals["unresolved"]:
        yield ""
        yield (
            "No call was found in it." if result.node.path else "It is outside the index, so its calls are not known."
        )
    yield from section("Calls", totals["edges"] - totals["external"], inside, line)
    if totals["external"]:
        shown = len(result.edges) - len(inside)
        yield ""
        yield f"Calls outside the index ({out_of(shown, totals['external'])}): {', '.join(outside)}".rstrip(": ")
    yield from section("Uses without calling", totals["references"], result.references, line)
    yield from section(
        "Unresolved calls", totals["unresolved"], result.unresolved, lambda call: _unresolved(call, call.name)
    )
    yield from entities.records(result.records, totals["records"])
    yield from _syntax_errors([path for path in result.syntax_errors if path == result.node.path])


def details(result: Details, limit: int) -> Iterator[str]:
    node = result.node
    yield from heading(node, result.namesakes)
    attributes = (
        f"{name}: {value}" for name, value in node.attrs.items() if name not in _SHOWN_OTHERWISE and value is not True
    )
    yield from entities.own_record(node) if node.attrs.get("recorded") else attributes
    yield from entities.recorded(result)
    if result.source is not None:
        lines = textwrap.dedent(result.source).split("\n")
        shown = lines[: limit or None]
        yield ""
        yield from shown
        if len(shown) < len(lines):
            first = (result.source_line or 1) + len(shown)
            rest = f"{node.path}:{first}-{first + len(lines) - len(shown) - 1}"
            yield f"… {counted(len(lines) - len(shown), 'more line')}: {rest} ({shows_all()})"
    is_method = node.kind == "function"
    for name, title in (
        ("bases", "Overrides" if is_method else "Bases"),
        ("subtypes", "Overridden by" if is_method else "Subtypes"),
        ("members", "Members"),
        ("callers", "Callers"),
        ("callees", "Callees"),
        ("docs", "Docs"),
    ):
        if (total := result.totals[name]) and not (name == "members" and node.kind in NOTE_KINDS):
            # An overview: `callers` and `callees` have commands of their own.
            nodes = getattr(result, name)[: limit // 4 + 1 if limit and name != "members" else None]
            yield ""
            yield f"{title}{', with their lines' * (name == 'members')} ({out_of(len(nodes), total)}):"
            yield from _members(node, nodes) if name == "members" else map(_mention, nodes)
    if result.totals["references"]:
        yield ""
        yield f"Other uses: {result.totals['references']:,} ({command('callers')} lists them)"
    if result.totals["backlinks"] and not result.totals["docs"]:
        yield ""
        yield f"Links to it: {result.totals['backlinks']:,} (`kg backlinks` lists them)"
    yield from section("Links", result.totals["links"], result.links, outgoing)
    yield from section("Related", result.totals["related"], result.related, _stated)


def route(result: Subgraph, start: str, goal: str) -> Iterator[str]:
    if not result.nodes:
        yield f"No path of resolved edges leads from {start} to {goal}."
        yield "One may exist the other way round, or through a call that is not resolved."
        return
    yield " -> ".join(short(node.id) for node in result.nodes)
    for node, edge in zip(result.nodes, result.edges, strict=False):
        if edge.source == node.id:
            step = f"{short(edge.source)} {edge.kind.replace('type_ref', 'names the type')} {short(edge.target)}"
        else:
            step = f"{short(edge.target)} is overridden by {short(edge.source)}"
        yield f"{edge.path}:{edge.line}  {step}" + (f"  {edge.text}{_marks(edge)}" if isinstance(edge, Site) else "")


def _syntax_errors(paths: Sequence[str]) -> Iterator[str]:
    if paths:
        more = f" and {len(paths) - 5:,} more" if len(paths) > 5 else ""
        yield ""
        yield f"Calls may be missing or misplaced, because of syntax errors in {', '.join(paths[:5])}{more}."


def _members(owner: Node, members: Sequence[Node]) -> Iterator[str]:
    for kind in dict.fromkeys(member.kind for member in members):
        listed = (
            f"{member.name} ({member.line})" if member.path == owner.path else f"{member.name} ({place(member)})"
            for member in members
            if member.kind == kind
        )
        yield f"{kind}: {', '.join(listed)}"


def _unresolved(call: UnresolvedCall, label: str | None = None) -> str:
    return f"{call.path}:{call.line}  {label or short(call.source)}  {call.text}"


def _stated(edge: Edge) -> str:
    return f"{edge.path}:{edge.line}  {short(edge.source)} {edge.kind} {short(edge.target)}"


def _mention(node: Node) -> str:
    return f"{place(node)}  {titled(node)}"


def _marks(site: Site) -> str:
    via = f"through {short(site.via)}" if site.via else None
    marks = list(filter(None, [via, _HOW_USED.get(site.kind), "inferred" if site.confidence == "inferred" else None]))
    return f"  [{', '.join(marks)}]" if marks else ""
