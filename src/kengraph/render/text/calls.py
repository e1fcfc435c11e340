"""Calls, and chains of them."""

from __future__ import annotations

from collections.abc import Iterator

from kengraph.model.calls import Calls, Chain, Site, TextMatch, UnresolvedCall, is_outside
from kengraph.model.graph import Node
from kengraph.model.text import comma_list
from kengraph.render.text import records, shared, unread
from kengraph.render.text.naming import edge_line, heading, node_line, origin, place, short
from kengraph.render.text.phrases import out_of, section

_HOW_USED = {"type_ref": "as a type", "extends": "as a base", "implements": "as a base"}
_MAX_DECLARATIONS = 8
_IN_A_FLOW = ("calls", "overrides", "consumes")


def callers(result: Calls) -> Iterator[str]:
    yield from heading(result.node, result.namesakes)

    def line(site: Site) -> str:
        reaches = f" -> {short(site.target)}" if site.depth > 1 else ""
        return f"{origin(site)}{site.path}:{site.line}  {short(site.source)}{reaches}  {site.text}{_marks(site)}"

    totals = result.totals
    if not any(count for name, count in totals.items() if name != "records"):
        yield ""
        yield "No use of it was found, and no other line has its name. It may still be used under a computed name,"
        yield "by an operator, by a framework's convention, or from code outside the index."
    yield from shared.sections(result.shared, "Calls", "edges", totals, result.edges, line)
    yield from shared.sections(result.shared, "Other uses", "references", totals, result.references, line)
    if totals["imports"]:
        places = [f"{origin(site)}{site.path}:{site.line}" for site in result.imports]
        yield ""
        yield f"Imported at {comma_list(places, totals['imports'])}"
    if result.declarations:
        places = [place(node) for node in result.declarations[:_MAX_DECLARATIONS]]
        yield ""
        yield f"Overridden or overriding at {comma_list(places, len(result.declarations))}"
    title = "Possible uses: the same name, unresolved"
    yield from shared.sections(result.shared, title, "unresolved", totals, result.unresolved, _unresolved)
    title = (
        "The path in other text, with any method" if result.node.kind == "api_endpoint" else "The name in other text"
    )
    yield from section(title, totals["text_matches"], result.text_matches, _text_match)
    yield from records.about(result.records, totals["records"])
    yield from unread.paragraph(result.unread)
    yield from shared.paragraph(result.shared)


def callees(result: Calls) -> Iterator[str]:
    yield from heading(result.node, result.namesakes)
    nodes, totals = {node.id: node for node in (result.node, *result.nodes)}, result.totals

    def line(site: Site) -> str:
        caller = f"{short(site.source)} " if site.source != result.node.id else ""
        target = _with_place(nodes[site.target])
        return f"{site.path}:{site.line}  {caller}-> {target}  {site.text}{_marks(site)}"

    inside = [site for site in result.edges if not is_outside(nodes[site.target])]
    outside = {nodes[site.target].fqn: None for site in result.edges if is_outside(nodes[site.target])}
    if not totals["edges"] and not totals["unresolved"]:
        yield ""
        yield (
            "No call was found in it." if result.node.path else "It is outside the index, so its calls are not known."
        )
    is_flow = any(site.depth > 1 for site in result.edges)
    further_uses = [site for site in result.references if site.depth > 1]
    if is_flow:
        yield ""
        yield f"Calls, as they nest ({out_of(len(inside), totals['edges'] - totals['external'])}):"
        yield from _nested([*inside, *further_uses], nodes)
    else:
        yield from section("Calls", totals["edges"] - totals["external"], inside, line)
    if totals["external"]:
        shown = len(result.edges) - len(inside)
        yield ""
        yield f"Calls outside the index ({out_of(shown, totals['external'])}): {', '.join(outside)}".rstrip(": ")
    uses = [site for site in result.references if not is_flow or site.depth == 1]
    total = totals["references"] - len(result.references) + len(uses)
    if result.node.kind == "api_endpoint":  # each is at the route's line
        yield from section("Middleware, guards and dependencies", total, [nodes[use.target] for use in uses], node_line)
    else:
        yield from section("Uses without calling", total, uses, line)
    yield from section(
        "Unresolved calls", totals["unresolved"], result.unresolved, lambda call: _unresolved(call, call.name)
    )
    yield from records.about(result.records, totals["records"])
    yield from unread.paragraph(result.unread)


def _with_place(node: Node) -> str:
    return f"{short(node.id)} ({place(node)})" if node.path else f"{short(node.id)} {place(node)}"


def _nested(sites: list[Site], nodes: dict[str, Node]) -> Iterator[str]:
    """Put each call under the call of its caller. What a callee does is shown once, where it first appears."""
    waiting = sorted(sites, key=lambda site: (site.depth, site.path, site.line, site.column))

    def below(owner: str, depth: int) -> Iterator[str]:
        own = [site for site in waiting if site.depth == depth and (depth == 1 or _is_within(site.source, owner))]
        for site in own:
            waiting.remove(site)
        for site in own:
            yield line(site)
            yield from below(site.target, depth + 1)

    def line(site: Site) -> str:
        target = f"{'-> ' if site.kind in _IN_A_FLOW else 'uses '}{_with_place(nodes[site.target])}"
        caller = f"{short(site.source)} " if site in orphans else ""
        return f"{'  ' * (site.depth - 1)}{site.path}:{site.line}  {caller}{target}  {site.text}{_marks(site)}"

    orphans: set[Site] = set()
    yield from below("", 1)
    orphans.update(waiting)  # the limit has cut the calls that lead to them
    yield from map(line, waiting)


def _is_within(inner: str, outer: str) -> bool:
    return inner == outer or inner.startswith((f"{outer}.", f"{outer}::"))


def route(result: Chain, start: str, goal: str) -> Iterator[str]:
    if not result.nodes:
        yield f"No path of resolved edges leads from {start} to {goal}."
        yield "One may exist the other way round, or through a call that is not resolved."
    elif all(edge.kind in _IN_A_FLOW for edge in result.edges):
        yield " -> ".join(short(node.id) for node in result.nodes)
    elif any(node.kind == "api_endpoint" for node in result.nodes[:-1]):
        arrows = (" -> " if edge.kind in _IN_A_FLOW else f" -{edge.kind}-> " for edge in result.edges)
        yield "".join(arrow + short(node.id) for arrow, node in zip(("", *arrows), result.nodes, strict=True))
    else:
        yield f"No chain of resolved calls leads from {start} to {goal}. These edges connect them:"
        steps = (f" -{edge.kind}-> {short(node.id)}" for edge, node in zip(result.edges, result.nodes[1:], strict=True))
        yield short(result.nodes[0].id) + "".join(steps)
    for node, edge in zip(result.nodes, result.edges, strict=False):
        if edge.source == node.id:
            step = edge_line(edge)
        else:
            step = f"{edge.path}:{edge.line}  {short(edge.target)} is overridden by {short(edge.source)}"
        yield step + (f"  {edge.text}{_marks(edge)}" if isinstance(edge, Site) else "")
    yield from unread.paragraph(result.unread)


def _unresolved(call: UnresolvedCall, label: str | None = None) -> str:
    return f"{origin(call)}{call.path}:{call.line}  {label or short(call.source)}  {call.text}"


def _text_match(match: TextMatch) -> str:
    return f"{match.path}:{match.line}  {match.text}  [{match.kind}]"


def _marks(site: Site) -> str:
    via = f"through {short(site.via)}" if site.via else None
    marks = list(filter(None, [via, _HOW_USED.get(site.kind), "inferred" if site.confidence == "inferred" else None]))
    return f"  [{', '.join(marks)}]" if marks else ""
