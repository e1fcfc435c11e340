"""Add what a change reaches in other repositories to the answer of `impact`. Only resolved edges are followed."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from dataclasses import replace

from kengraph.model import paths
from kengraph.model.changes import Finding, Impact, Route
from kengraph.model.graph import CODE_KINDS, INHERITANCE
from kengraph.model.shared import Gap
from kengraph.publish import nodes
from kengraph.publish.nodes import Key, Published
from kengraph.publish.schema import TEST
from kengraph.publish.traffic import Traffic
from kengraph.publish.uses import Use, uses_of_local, uses_of_published
from kengraph.publish.viewpoint import Viewpoint
from kengraph.query.comparison import Comparison
from kengraph.query.impact import Change, reached_by
from kengraph.query.reach import CAN_DEPEND, route_from

_DEPENDING = ("calls", "references", "type_ref", "overrides", *INHERITANCE)
_LISTS = ("dependents", "tests", "endpoints", "docs", "records", "broken", "unfollowed", "certain_tests")


def with_impact(
    view: Viewpoint, own: Impact, change: Change, comparison: Comparison | None, broken: list[Finding], limit: int
) -> Impact:
    """`broken` is what the change breaks in other repositories."""
    graph, (_, reached) = view.graph, reached_by(change)
    certain = {graph.node(key).id: key for key, how in reached.items() if not how.loose_steps}
    removed = [node for node in change.changed if node.id in change.removed]
    affected = [*removed, *map(graph.node, certain.values())]
    traffic = Traffic(view, comparison.old if comparison else None, change.removed)
    uses = uses_of_local(view, certain.values(), removed)
    uses += uses_of_published(view, [same for key in change.keys for same in nodes.same_external(view, key)])
    uses += traffic.requests_to({node.id for node in affected if node.kind == "api_endpoint"})
    used = {use.target for use in uses} & certain.keys()
    routes = {id_: tuple(graph.node(key).id for key in route_from(reached, certain[id_])) for id_ in used}
    files = [node.path for node in affected if node.kind in CODE_KINDS]
    gaps = [*view.dependents.gaps, *view.undeclared(view.importers(files))] if any(files) else []
    return _answer(view, own, _walk(view, traffic, uses, ()), routes, broken, gaps, limit)


def impact_of_published(view: Viewpoint, found: Published, limit: int) -> Impact:
    totals = dict.fromkeys(_LISTS, 0) | {"changed": 1}
    own = Impact(None, (found.node,), (), (), (), (), (), (), (), {}, (), totals, False)
    start = nodes.inside(view, found)
    gaps = view.dependents_of(view.others[found.key.graph]).gaps
    traffic = Traffic(view)
    uses = uses_of_published(view, start) + traffic.requests_to([found.node.id] if not found.node.path else [])
    return _answer(view, own, _walk(view, traffic, uses, start), {}, [], gaps, limit)


def _walk(view: Viewpoint, traffic: Traffic, uses: list[Use], start: Collection[Key]) -> dict[str, Use]:
    """Return the use by which each node is first reached, by that node's id, nearest first."""
    steps: dict[str, Use] = {}
    seen = set(start)
    while uses:
        frontier = []
        for use in sorted(filter(_depends, uses), key=_order):
            if use.source not in seen:
                seen.add(use.source)
                steps[use.source_id] = use
                if use.source_role != TEST:
                    frontier.append(use)
        uses = uses_of_published(view, [use.source for use in frontier])
        uses += traffic.requests_to({use.source_id for use in frontier if use.source_kind == "api_endpoint"})
    return steps


def _depends(use: Use) -> bool:
    if use.kind == "contains":  # what is defined inside a function or an object's literal is part of it
        return use.source_kind in ("function", "variable")
    runs_it = use.kind in _DEPENDING or (use.kind == "consumes" and use.is_called)
    return runs_it and use.source_kind in CAN_DEPEND


def _order(use: Use) -> tuple[object, ...]:
    return paths.file_category(use.path), use.source_id, use.target


def _answer(
    view: Viewpoint,
    own: Impact,
    steps: dict[str, Use],
    local_routes: dict[str, tuple[str, ...]],
    broken: list[Finding],
    gaps: Iterable[Gap],
    limit: int,
) -> Impact:
    def route(use: Use) -> Route:
        ids = [use.source_id, use.target]
        while ids[-1] in steps:
            ids.append(steps[ids[-1]].target)
        return Route((*ids, *local_routes.get(ids[-1], ())[1:]), True)

    lists = {
        "dependents": [use for use in steps.values() if use.source_kind != "api_endpoint" and not use.source_role],
        "tests": [use for use in steps.values() if use.source_role == TEST],
        "endpoints": [use for use in steps.values() if use.source_kind == "api_endpoint"],
    }
    totals = {name: len(listed) for name, listed in lists.items()} | {"broken": len(broken)}
    kept = {name: listed[: limit or None] for name, listed in lists.items()}
    shown = [use for listed in kept.values() for use in listed]
    loaded = nodes.with_keys(view, [use.source for use in shown])
    added = {name: [loaded[use.source].node for use in listed] for name, listed in kept.items()}
    counts = totals | {"certain_tests": totals["tests"]}
    return replace(
        own,
        dependents=(*own.dependents, *added["dependents"]),
        tests=(*own.tests, *added["tests"]),
        endpoints=(*own.endpoints, *added["endpoints"]),
        broken=(*own.broken, *broken[: limit or None]),
        routes={**own.routes, **{use.source_id: route(use) for use in shown}},
        totals={name: count + counts.get(name, 0) for name, count in own.totals.items()},
        truncated=own.truncated or 0 < limit < max(totals.values()),
        shared=view.scope(gaps, counts),
    )
