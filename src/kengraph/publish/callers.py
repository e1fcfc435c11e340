"""Add the other repositories' uses to the answer of `callers`."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import replace
from heapq import nsmallest

from kengraph.model import paths
from kengraph.model.calls import Calls
from kengraph.model.graph import INHERITANCE, TYPE_KINDS
from kengraph.model.shared import Gap, SharedSite, SharedUnresolvedCall
from kengraph.publish import nodes
from kengraph.publish.nodes import Key, Published
from kengraph.publish.possible import PossibleCall, possible_calls, quotes
from kengraph.publish.traffic import Traffic
from kengraph.publish.uses import Use, uses_of_local, uses_of_published
from kengraph.publish.viewpoint import Viewpoint
from kengraph.query.calls import calls_to, walk
from kengraph.query.dispatch import Dispatch

_CALLS = ("calls", "consumes")
_USES = ("references", "type_ref", "imports", *INHERITANCE)
_LISTS = ("edges", "references", "unresolved", "text_matches", "imports", "records", "external")
_Step = tuple[Use, int]  # with its depth


def with_callers(view: Viewpoint, own: Calls, key: int, depth: int, limit: int) -> Calls:
    """`own` is this checkout's answer about the node `key`."""
    graph, node, dispatch = view.graph, own.node, Dispatch(view.graph)
    levels = defaultdict(set, {0: {key}})
    for step in walk(key, depth - 1, lambda callee: calls_to(graph, dispatch, callee), lambda edge: edge.source):
        levels[step.depth].add(step.edge.source)
    if node.path is None:
        return _answer(view, own, _walk(view, own, levels, nodes.same_external(view, key), depth), [], [], limit)
    importers = view.importers([node.path])
    possible = possible_calls(view, [node.name], [each.graph for each in view.dependents.repositories], importers)
    gaps = [*view.dependents.gaps, *view.undeclared(importers)]
    return _answer(view, own, _walk(view, own, levels, [], depth), possible, gaps, limit)


def callers_of_published(view: Viewpoint, found: Published, depth: int, limit: int) -> Calls:
    own = Calls(found.node, (), (), (), (), (), (), dict.fromkeys(_LISTS, 0), 0, (), False)
    provider = view.others[found.key.graph]
    dependents = view.dependents_of(provider)
    graphs = [provider.graph, *(each.graph for each in dependents.repositories)]
    possible = possible_calls(view, [found.node.name], graphs, {})
    return _answer(view, own, _walk(view, own, {}, [found.key], depth), possible, dependents.gaps, limit)


def _walk(
    view: Viewpoint, own: Calls, levels: Mapping[int, set[int]], frontier: Collection[Key], depth: int
) -> list[_Step]:
    """`levels` holds the nodes of this checkout whose callers count at each depth."""
    steps: dict[tuple[object, ...], _Step] = {}
    seen, is_type = set(frontier), own.node.kind in TYPE_KINDS
    traffic, endpoints = Traffic(view), {own.node.id} if own.node.kind == "api_endpoint" else set()
    for level in range(1, depth + 1):
        local = levels.get(level - 1, set())
        if not local and not frontier:
            break
        endpoints |= {node.id for node in map(view.graph.node, local) if node.kind == "api_endpoint"}
        uses = [*uses_of_local(view, local), *uses_of_published(view, frontier), *traffic.requests_to(endpoints)]
        if level == 1 and is_type:  # naming a class where a constructor is called constructs it
            uses = [use._replace(kind="calls") if use.kind == "references" and use.is_called else use for use in uses]
        uses = [use for use in uses if use.kind in _CALLS or (level == 1 and use.kind in _USES)]
        for use in sorted(uses, key=lambda use: (use.kind not in _CALLS, use.via is not None, use.kind, use.target)):
            steps.setdefault(use.place if level == 1 else (use.place, use.target), (use, level))
        frontier = {use.source for use in uses if use.kind in _CALLS} - seen
        endpoints = {use.source_id for use in uses if use.source_kind == "api_endpoint" and use.source in frontier}
        seen |= frontier
    return list(steps.values())


def _answer(
    view: Viewpoint, own: Calls, steps: list[_Step], possible: list[PossibleCall], gaps: list[Gap], limit: int
) -> Calls:
    def order(step: _Step) -> tuple[object, ...]:
        use, depth = step
        return depth, view.others[use.source.graph].name, paths.reading_order(use.path), use.line, use.column

    lists: dict[str, list[_Step]] = {"edges": [], "references": [], "imports": []}
    for use, depth in steps:
        lists[_list_of(use)].append((use, depth))
    totals = {name: len(listed) for name, listed in lists.items()} | {"unresolved": len(possible)}
    kept = {name: nsmallest(limit or len(listed), listed, key=order) for name, listed in lists.items()}
    shown = [step for listed in kept.values() for step in listed]
    possible = possible[: limit or None]
    places = [use.place for use, _ in shown] + [call.place for call in possible]
    texts = dict(zip(places, quotes(view, places), strict=True))

    def origin(graph: int) -> dict[str, str]:
        return {"repository": view.others[graph].name, "commit": view.others[graph].commit}

    def site(use: Use, depth: int) -> SharedSite:
        confidence = "inferred" if use.inferred else "exact"
        text, where = texts[use.place], view.others[use.source.graph]
        fields = (use.source_id, use.target, use.kind, use.path, use.line, use.column, confidence, text, depth, use.via)
        return SharedSite(*fields, repository=where.name, commit=where.commit)

    ends = dict.fromkeys(use.source for name in ("edges", "references") for use, _ in kept[name])
    loaded = nodes.with_keys(view, ends)
    unresolved = (
        SharedUnresolvedCall(call.path, call.line, texts[call.place], call.name, call.source, **origin(call.graph))
        for call in possible
    )
    return replace(
        own,
        nodes=(*own.nodes, *(loaded[key].node for key in ends)),
        edges=(*own.edges, *(site(*step) for step in kept["edges"])),
        references=(*own.references, *(site(*step) for step in kept["references"])),
        imports=(*own.imports, *(site(*step) for step in kept["imports"])),
        unresolved=(*own.unresolved, *unresolved),
        totals={name: count + totals.get(name, 0) for name, count in own.totals.items()},
        truncated=own.truncated or 0 < limit < max(totals.values()),
        shared=view.scope(gaps, totals),
    )


def _list_of(use: Use) -> str:
    if use.kind in _CALLS:
        return "edges"
    return "imports" if use.kind == "imports" or use.source_kind == "import" else "references"
