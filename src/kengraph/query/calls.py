"""Find a definition's callers and callees."""

from __future__ import annotations

from collections.abc import Callable
from heapq import nsmallest
from typing import NamedTuple

from kengraph.model.calls import Calls, UnresolvedCall
from kengraph.model.graph import TYPE_KINDS
from kengraph.model.index_report import SkippedFile
from kengraph.model.paths import reading_order
from kengraph.query.dispatch import Dispatch
from kengraph.query.lookup import Found
from kengraph.query.records import records_about
from kengraph.query.sites import as_site, quote
from kengraph.query.unread import SYNTAX_ERRORS, UnreadFiles
from kengraph.store.reader import GraphReader, StoredCall, StoredEdge

_USES = ("references", "type_ref", "extends", "implements")


class Step(NamedTuple):
    edge: StoredEdge
    depth: int = 1
    via: int | None = None


def callers(graph: GraphReader, unread: UnreadFiles, found: Found, depth: int, limit: int) -> Calls:
    dispatch, node = Dispatch(graph), graph.node(found.key)
    calls = walk(found.key, depth, lambda key: calls_to(graph, dispatch, key), lambda edge: edge.source)
    called_at = {_site(step.edge) for step in calls}
    uses = [Step(edge) for edge in graph.incoming(found.key, *_USES, "imports") if _site(edge) not in called_at]
    uses += [Step(edge, via=edge.target) for edge in dispatch.through_bases(found.key, "references")]
    imports = [step for step in uses if step.edge.kind == "imports" or graph.node(step.edge.source).kind == "import"]
    names = {node.name, *_constructed_by(graph, calls, found.key)}
    unresolved = [call for name in names for call in graph.unresolved_named(name)] if node.kind != "module" else []
    references = list(set(uses) - set(imports))
    asked = {found.key, *(step.edge.source for step in calls if step.depth < depth)}
    hiding = unread.listed(unread.hiding_uses(asked))
    return _answer(graph, found, limit, calls, references, imports, unresolved, hiding, lambda edge: edge.source)


def callees(graph: GraphReader, unread: UnreadFiles, found: Found, depth: int, limit: int) -> Calls:
    calls = walk(found.key, depth, lambda key: calls_from(graph, key), lambda edge: edge.target)
    called_at, parts = {_site(step.edge) for step in calls}, _with_methods(graph, found.key)
    edges = [edge for key in parts for edge in graph.outgoing(key, "references") if _site(edge) not in called_at]
    # Reading variables is most of what any function does, and says little about where control goes.
    references = [Step(edge) for edge in edges if graph.node(edge.target).kind != "variable"]
    unresolved = [call for key in parts for call in graph.unresolved_in(key)]
    asked = {*parts, *(step.edge.target for step in calls if step.depth < depth)}
    hiding = unread.listed(unread.hiding_callees(asked))
    return _answer(graph, found, limit, calls, references, [], unresolved, hiding, lambda edge: edge.target)


def calls_to(graph: GraphReader, dispatch: Dispatch, key: int) -> list[Step]:
    """Return the calls to a node. For a class these are the calls that construct it, whichever constructor they run."""
    edges = graph.incoming(key, "calls")
    if graph.node(key).kind in TYPE_KINDS:
        named_at = graph.incoming(key, "references")
        edges += [edge for named in named_at for edge in graph.at(*_site(named)) if edge.kind == "calls"]
    direct = {_site(edge) for edge in edges}
    through_bases = [Step(e, via=e.target) for e in dispatch.through_bases(key, "calls") if _site(e) not in direct]
    return [*map(Step, dict.fromkeys(edges)), *through_bases]


def calls_from(graph: GraphReader, key: int) -> list[Step]:
    return [Step(edge) for part in _with_methods(graph, key) for edge in graph.outgoing(part, "calls")]


def _with_methods(graph: GraphReader, key: int) -> list[int]:
    """Return the nodes whose calls count as this one's: itself, plus a class's members or a module's variables."""
    kind = graph.node(key).kind
    members = (
        [edge.target for edge in graph.outgoing(key, "contains")] if kind in TYPE_KINDS or kind == "module" else []
    )
    return [key, *(member for member in members if kind != "module" or graph.node(member).kind == "variable")]


def _constructed_by(graph: GraphReader, calls: list[Step], key: int) -> list[str]:
    """If the node is a constructor, return its class's name, since that is the name it is called by."""
    sites = [_site(step.edge) for step in calls if step.edge.target == key][:1]
    named = [graph.node(edge.target) for site in sites for edge in graph.at(*site) if edge.kind == "references"]
    return [node.name for node in named if node.kind in TYPE_KINDS]


def walk(
    start: int, depth: int, steps_of: Callable[[int], list[Step]], far_end: Callable[[StoredEdge], int]
) -> list[Step]:
    found: dict[StoredEdge, Step] = {}
    seen, frontier = {start}, [start]
    for level in range(1, depth + 1):
        steps = [step._replace(depth=level) for key in frontier for step in steps_of(key)]
        for step in steps:
            found.setdefault(step.edge, step)
        frontier = [key for key in dict.fromkeys(far_end(step.edge) for step in steps) if key not in seen]
        seen.update(frontier)
        if not frontier:
            break
    return list(found.values())


def _answer(
    graph: GraphReader,
    found: Found,
    limit: int,
    calls: list[Step],
    references: list[Step],
    imports: list[Step],
    unresolved: list[StoredCall],
    unread: tuple[SkippedFile, ...],
    far_end: Callable[[StoredEdge], int],
) -> Calls:
    def order(step: Step) -> tuple[object, ...]:
        edge, target = step.edge, graph.node(step.edge.target)
        return target.path is None, step.depth, reading_order(edge.path), edge.line, edge.column, edge.kind, target.id

    def priority(step: Step) -> tuple[object, ...]:
        place = order(step)
        return place[:2], step.via is not None, place

    def kept(steps: list[Step], count: int) -> list[Step]:
        """Cut to `count` steps, in file order. At each depth, calls through a base class are dropped first."""
        return sorted(nsmallest(count, steps, key=priority), key=order)

    records = records_about(graph, [found.key])
    totals = {
        "edges": len(calls),
        "references": len(references),
        "unresolved": len(unresolved),
        "imports": len(imports),
        "records": len(records),
    }
    room, external = _split_limit(limit, totals), sum(graph.node(far_end(step.edge)).path is None for step in calls)
    calls, references, imports = (
        kept(steps, room[name]) for name, steps in (("edges", calls), ("references", references), ("imports", imports))
    )
    unresolved = sorted(unresolved, key=lambda c: (reading_order(c.path), c.line, c.column))[: room["unresolved"]]
    ends = [key for step in calls + references for key in (far_end(step.edge), step.via) if key is not None]
    return Calls(
        node=graph.node(found.key),
        nodes=tuple(map(graph.node, dict.fromkeys(ends))),
        edges=tuple(as_site(graph, *step) for step in calls),
        references=tuple(as_site(graph, *step) for step in references),
        imports=tuple(as_site(graph, *step) for step in imports),
        unresolved=tuple(
            UnresolvedCall(c.path, c.line, quote(graph, c.path, c.line, c.column), c.name, graph.node(c.source).id)
            for c in unresolved
        ),
        records=tuple(map(graph.node, records[: room["records"]])),
        totals=totals | {"external": external},
        namesakes=found.namesakes,
        syntax_errors=tuple(file.path for file in unread if file.reason == SYNTAX_ERRORS),
        truncated=room != totals,
        unread=unread,
    )


def _split_limit(limit: int, totals: dict[str, int]) -> dict[str, int]:
    """Divide a limit among lists.

    The first may use all of it; each later one gets what is left, but at least a fifth.
    """
    room, left = {}, limit
    for name, total in totals.items():
        room[name] = min(total, max(left, -(-limit // 5))) if limit else total
        left -= room[name]
    return room


def _site(edge: StoredEdge) -> tuple[str, int, int]:
    return edge.path, edge.line, edge.column
