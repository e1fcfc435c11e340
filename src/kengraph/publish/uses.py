"""Find the uses of many nodes at once, in all other repositories. A walk asks this once for each level."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from typing import Any, NamedTuple

from kengraph.model.graph import Node
from kengraph.model.shared import shared_id
from kengraph.publish.nodes import Key, columns_of
from kengraph.publish.viewpoint import Viewpoint
from kengraph.query.dispatch import overridden_by

_DISPATCHED = ("calls", "references")


class Use(NamedTuple):
    source: Key
    source_id: str  # each id is as users see it
    source_kind: str
    source_role: str | None
    kind: str
    path: str
    line: int
    column: int
    inferred: bool
    is_called: bool
    target: str
    via: str | None  # the base method that the place names

    @property
    def place(self) -> tuple[int, str, int, int]:
        return self.source.graph, self.path, self.line, self.column


class _Wanted(NamedTuple):
    target: str
    via: str | None = None
    receivers: Collection[str] | None = None  # with `via`: those on which a call may run the target; None for any


_Wanteds = dict[tuple[int, str], list[_Wanted]]  # by the provider and the id that links have
_USE = "e.graph, e.source, s.id, s.kind, s.role, e.kind, e.path, e.line, e.col, e.inferred, e.is_called"
_SOURCE = "JOIN graph_nodes s ON (s.graph, s.key) = (e.graph, e.source)"
_GIVEN = "unnest(%s::bigint[], %s::integer[]) given (graph, key) JOIN graph_nodes t USING (graph, key)"
_BASES = """JOIN graph_overrides o ON (o.graph, o.method) = (t.graph, t.key)
            JOIN graph_nodes b ON (b.graph, b.key) = (o.graph, o.base)"""


def uses_of_local(view: Viewpoint, keys: Iterable[int], removed: Iterable[Node] = ()) -> list[Use]:
    """The uses of nodes of this checkout, and of those that it no longer has."""
    if view.own is None:
        return []
    graph, nodes = view.graph, list(removed)
    by_id = defaultdict(list, {node.id: [_Wanted(node.id)] for node in nodes})
    for key in keys:
        nodes.append(node := graph.node(key))
        by_id[node.id].append(_Wanted(node.id))
        bases, receivers = overridden_by(graph, key) if node.kind == "function" else ([], None)
        names = None if receivers is None else {graph.node(receiver).id for receiver in receivers}
        for base in map(graph.node, bases):
            nodes.append(base)
            by_id[base.id].append(_Wanted(node.id, base.id, names))
    ids = view.published_ids(node for node in nodes if node.path)
    return list(_linked(view, {(view.own.key, published): by_id[id_] for published, id_ in ids.items()}))


def uses_of_published(view: Viewpoint, keys: Collection[Key]) -> list[Use]:
    """The uses of other repositories' nodes, in those repositories and in their dependents."""
    if not keys:
        return []
    server, values = view.server, columns_of(keys)
    inside = server.rows(
        f"""SELECT {_USE}, t.id, NULL FROM {_GIVEN}
            JOIN graph_edges e ON (e.graph, e.target) = (t.graph, t.key) {_SOURCE}
            UNION ALL
            SELECT {_USE}, t.id, b.id FROM {_GIVEN} {_BASES}
            JOIN graph_edges e ON (e.graph, e.target) = (b.graph, b.key) {_SOURCE}
            WHERE e.kind IN {_DISPATCHED} AND e.receiver IS NOT NULL
            AND (o.receivers IS NULL OR e.receiver = ANY(o.receivers))""",
        values * 2,
    )
    uses = []
    for *row, target, via in inside:
        name = view.others[row[0]].name
        uses.append(_use(view, row, shared_id(name, target), via and shared_id(name, via)))
    targets = server.rows(
        f"""SELECT t.graph, t.id, NULL, NULL FROM {_GIVEN} WHERE t.path IS NOT NULL
            UNION ALL
            SELECT t.graph, t.id, b.id, CASE WHEN o.receivers IS NOT NULL THEN
                ARRAY(SELECT id FROM graph_nodes r WHERE r.graph = t.graph AND r.key = ANY(o.receivers)) END
            FROM {_GIVEN} {_BASES}""",
        values * 2,
    )
    wanted: _Wanteds = defaultdict(list)
    for graph, id_, base, receivers in targets:
        owner = view.others[graph]
        via = base and shared_id(owner.name, base)
        wanted[owner.key, base or id_].append(_Wanted(shared_id(owner.name, id_), via, receivers))
    return [*uses, *_linked(view, wanted)]


def _linked(view: Viewpoint, wanted: _Wanteds) -> Iterator[Use]:
    rows = view.server.rows(
        f"""SELECT {_USE}, provider, target, receiver
            FROM unnest(%s::integer[], %s::text[]) given (provider, target)
            JOIN links e USING (provider, target) {_SOURCE}""",
        ([provider for provider, _ in wanted], [id_ for _, id_ in wanted]),
    )
    for *row, provider, target, receiver in rows:
        for each in wanted[provider, target] if row[0] in view.others else ():
            may_run = receiver is not None and (each.receivers is None or receiver in each.receivers)
            if each.via is None or (row[5] in _DISPATCHED and may_run):
                yield _use(view, row, each.target, each.via)


def _use(view: Viewpoint, row: list[Any], target: str, via: str | None) -> Use:
    graph, source, id_, *fields = row
    return Use._make((Key(graph, source), shared_id(view.others[graph].name, id_), *fields, target, via))
