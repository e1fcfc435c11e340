"""Find a definition's callers and callees."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from heapq import nsmallest
from math import ceil
from typing import NamedTuple

from kengraph.model.calls import Calls, TextMatch, UnresolvedCall, UseKind, is_outside
from kengraph.model.graph import TYPE_KINDS, Node, is_records
from kengraph.model.index_report import SkippedFile
from kengraph.model.paths import is_test, reading_order
from kengraph.model.text_files import TextKind
from kengraph.model.walking import reachable
from kengraph.query.dispatch import Dispatch
from kengraph.query.lookup import Found
from kengraph.query.possible import PossibleUse, can_be_spelled, possible_uses, wanted_for
from kengraph.query.records import records_about
from kengraph.query.requesters import runs_the_handler
from kengraph.query.sites import as_site, enclosing, excerpt, quote
from kengraph.query.unread import SYNTAX_ERRORS, UnreadFiles
from kengraph.query.url_spellings import url_spellings
from kengraph.store.reader import GraphReader, StoredCall, StoredEdge

_USES = ("references", "type_ref", "extends", "implements")
_MAX_OVERRIDES = 3
_REMARKS = (TextKind.COMMENT, TextKind.PROSE)
_TOO_MANY_TO_SAMPLE = 150  # possible uses of a name such as `get`. A few of so many would tell nothing.


class Step(NamedTuple):
    edge: StoredEdge
    depth: int = 1
    via: int | None = None


def callers(graph: GraphReader, unread: UnreadFiles, found: Found, depth: int, limit: int) -> Calls:
    dispatch = Dispatch(graph)
    calls = walk(found.key, depth, lambda key: calls_to(graph, dispatch, key), lambda edge: edge.source)
    references, imports = other_uses(graph, dispatch, found.key, calls)
    asked = {found.key, *(step.edge.source for step in calls if step.depth < depth)}
    hiding = unread.listed(unread.hiding_uses(asked))
    possible = unlisted_uses(graph, unread, found.key, calls, references + imports)
    answer = _answer(graph, found, limit, calls, references, imports, possible, hiding, lambda edge: edge.source)
    return replace(answer, declarations=_other_declarations(graph, found.key))


def _other_declarations(graph: GraphReader, key: int) -> tuple[Node, ...]:
    """The methods that share its name through overriding. They are no uses, but a rename must change them too."""
    keys = [edge.target for edge in graph.outgoing(key, "overrides")]
    keys += [edge.source for edge in graph.incoming(key, "overrides")]
    nodes = (node for node in map(graph.node, dict.fromkeys(keys)) if node.path)
    return tuple(sorted(nodes, key=lambda node: (reading_order(node.path), node.line, node.id)))


def other_uses(graph: GraphReader, dispatch: Dispatch, key: int, calls: list[Step]) -> tuple[list[Step], list[Step]]:
    """Return the references to a node that are not among its calls, and the imports of it."""
    called_at = {step.edge.site for step in calls}
    uses = [Step(edge) for edge in graph.incoming(key, *_USES, "imports", "consumes") if edge.site not in called_at]
    uses += [Step(edge, via=edge.target) for edge in dispatch.through_bases(key, "references")]
    imports = [step for step in uses if step.edge.kind == "imports" or graph.node(step.edge.source).kind == "import"]
    return list(set(uses) - set(imports)), imports


def unlisted_uses(
    graph: GraphReader, unread: UnreadFiles, key: int, calls: list[Step], uses: list[Step]
) -> list[PossibleUse]:
    """Return the possible uses on the lines that have no resolved one."""
    listed = {(step.edge.path, step.edge.line) for step in (*calls, *uses) if step.depth == 1}
    possible = [use for use in _possible_uses(graph, unread, key, calls) if (use.path, use.line) not in listed]
    return sorted(possible, key=lambda use: use.path in graph.generated)


def _possible_uses(graph: GraphReader, unread: UnreadFiles, key: int, calls: list[Step]) -> list[PossibleUse]:
    node = graph.node(key)
    if node.kind == "api_endpoint":
        return url_spellings(graph, unread, node)
    if can_be_spelled(node):
        own = possible_uses(graph, unread, wanted_for(graph, key))
    else:
        own = _unresolved_calls(graph.unresolved_named(node.name) if node.kind != "module" else [])
    class_names = set(_constructed_by(graph, calls, key)) - {node.name}
    return [*_unresolved_calls(call for name in class_names for call in graph.unresolved_named(name)), *own]


def _unresolved_calls(calls: Iterable[StoredCall]) -> list[PossibleUse]:
    in_order = sorted(calls, key=lambda call: (reading_order(call.path), call.line, call.column))
    return [PossibleUse(call.path, call.line, call.column, call.name, UseKind.CALL) for call in in_order]


def callees(graph: GraphReader, unread: UnreadFiles, found: Found, depth: int, limit: int) -> Calls:
    steps_of = partial(_flow_from, graph, Dispatch(graph), found.key) if depth > 1 else partial(calls_from, graph)
    calls = walk(found.key, depth, steps_of, lambda edge: edge.target)
    called_at, parts = {step.edge.site for step in calls}, with_parts(graph, found.key)
    references = [*uncalled(graph, parts, calls), *_types_further_on(graph, calls, depth, called_at)]
    unresolved = _unresolved_calls(call for key in parts for call in graph.unresolved_in(key))
    asked = {*parts, *(step.edge.target for step in calls if step.depth < depth)}
    hiding = unread.listed(unread.hiding_callees(asked))
    return _answer(graph, found, limit, calls, references, [], unresolved, hiding, lambda edge: edge.target)


def uncalled(graph: GraphReader, parts: list[int], calls: list[Step]) -> list[Step]:
    """Return what some definitions refer to without calling it."""
    # An endpoint's middleware has the place of its handler.
    called_at = {step.edge.site for step in calls if graph.node(step.edge.source).kind != "api_endpoint"}
    edges = [edge for key in parts for edge in graph.outgoing(key, "references") if edge.site not in called_at]
    # Reading variables is most of what any function does, and says little about where control goes.
    return [Step(edge) for edge in edges if graph.node(edge.target).kind != "variable"]


def _types_further_on(
    graph: GraphReader, calls: list[Step], depth: int, called_at: set[tuple[str, int, int]]
) -> Iterator[Step]:
    """The first use of each class in each callee. A model is mostly reached so, as in `Item.objects.all()`."""
    levels = {step.edge.target: step.depth for step in reversed(calls) if step.depth < depth}
    for key, level in levels.items():
        uses = [edge for edge in graph.outgoing(key, "references") if graph.node(edge.target).kind in TYPE_KINDS]
        first = {edge.target: edge for edge in reversed(uses) if edge.site not in called_at}
        yield from (Step(edge, level + 1) for edge in first.values())


def calls_to(graph: GraphReader, dispatch: Dispatch, key: int) -> list[Step]:
    """Return the calls to a node. For a class these are the calls that construct it, whichever constructor they run."""
    edges = graph.incoming(key, "calls")
    if graph.node(key).kind == "api_endpoint":
        edges += [edge for edge in graph.incoming(key, "consumes") if runs_the_handler(graph, edge)]
    if graph.node(key).attrs.get("is_remote"):  # the declaration of a procedure stands for its endpoint
        users = {edge.source for edge in graph.incoming(key, "references")}
        edges += [edge for user in graph.with_keys(users) for edge in graph.incoming(user, "consumes")]
    if graph.node(key).kind in TYPE_KINDS:
        named_at = graph.incoming(key, "references")
        edges += [edge for named in named_at for edge in graph.at(*named.site) if edge.kind == "calls"]
    direct = {edge.site for edge in edges}
    through_bases = [Step(e, via=e.target) for e in dispatch.through_bases(key, "calls") if e.site not in direct]
    return [*map(Step, dict.fromkeys(edges)), *through_bases]


def calls_from(graph: GraphReader, key: int) -> list[Step]:
    edges = (edge for part in with_parts(graph, key) for edge in graph.outgoing(part, "calls", "consumes"))
    return [Step(edge) for edge in edges if edge.kind == "calls" or runs_the_handler(graph, edge)]


def onward(graph: GraphReader, dispatch: Dispatch, key: int) -> list[Step]:
    """A flow would end at an interface, so a call of a method that calls nothing goes on to its few overrides."""
    steps = []
    for step in calls_from(graph, key):
        overrides = dispatch.overrides_run_by(step.edge)
        if not is_test(step.edge.path):  # a test's fake is no part of the application's flow
            overrides = [method for method in overrides if not is_test(graph.node(method).path or "")]
        if 0 < len(overrides) <= _MAX_OVERRIDES and _is_a_stub(graph, step.edge.target):
            steps += [Step(step.edge._replace(target=method), via=step.edge.target) for method in overrides]
        else:
            steps.append(step)
    return steps


def _is_a_stub(graph: GraphReader, method: int) -> bool:
    """Whether it calls nothing, or only makes an exception such as "not implemented"."""
    called = (graph.node(edge.target) for edge in graph.outgoing(method, "calls"))
    return all(node.path is None and node.name.endswith(("Error", "Exception")) for node in called)


def _flow_from(graph: GraphReader, dispatch: Dispatch, start: int, key: int) -> list[Step]:
    """A class that the flow reaches is only constructed, which runs none of its methods."""
    steps = onward(graph, dispatch, key)
    if key == start or graph.node(key).kind not in TYPE_KINDS:
        return steps
    return [step for step in steps if graph.node(step.edge.source).kind != "function"]


def with_parts(graph: GraphReader, key: int) -> list[int]:
    """Return the nodes whose calls count as this one's: all that it contains, but of a module only the variables."""

    def parts(outer: int) -> Iterator[int]:
        is_module = graph.node(outer).kind == "module"
        for member in graph.with_keys(e.target for e in graph.outgoing(outer, "contains") if not is_records(e.path)):
            kind = graph.node(member).kind
            if kind == "variable" or (not is_module and kind != "import"):
                yield member

    return reachable(key, parts)


def _constructed_by(graph: GraphReader, calls: list[Step], key: int) -> list[str]:
    """If the node is a constructor, return its class's name, since that is the name it is called by."""
    sites = [step.edge.site for step in calls if step.edge.target == key][:1]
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
    possible: list[PossibleUse],
    unread: tuple[SkippedFile, ...],
    far_end: Callable[[StoredEdge], int],
) -> Calls:
    def order(step: Step) -> tuple[object, ...]:
        edge, target = step.edge, graph.node(step.edge.target)
        file = graph.generated.reading_order(edge.path)
        return target.path is None, step.depth, file, edge.line, edge.column, edge.kind, target.id

    def priority(step: Step) -> tuple[object, ...]:
        place = order(step)
        return place[:2], step.edge.path in graph.generated, step.via is not None, place

    def kept(steps: list[Step], count: int) -> list[Step]:
        """Cut to `count` steps, in file order. At each depth, calls through a base class are dropped first."""
        return sorted(nsmallest(count, steps, key=priority), key=order)

    records = records_about(graph, [found.key])
    unresolved = [use for use in possible if isinstance(use.kind, UseKind)]
    in_text = [use for use in possible if not isinstance(use.kind, UseKind)]
    totals = {
        "edges": len(calls),
        "references": len(references),
        "unresolved": len(unresolved),
        "text_matches": len(in_text),
        "imports": len(imports),
        "records": len(records),
    }
    room = _split_limit(limit, totals | _worth_showing(limit, unresolved, in_text))
    external = sum(is_outside(graph.node(far_end(step.edge))) for step in calls)
    calls, references, imports = (
        kept(steps, room[name]) for name, steps in (("edges", calls), ("references", references), ("imports", imports))
    )
    ends = [key for step in calls + references for key in (far_end(step.edge), step.via) if key is not None]
    return Calls(
        node=graph.node(found.key),
        nodes=tuple(map(graph.node, dict.fromkeys(ends))),
        edges=tuple(as_site(graph, *step) for step in calls),
        references=tuple(as_site(graph, *step) for step in references),
        imports=tuple(as_site(graph, *step) for step in imports),
        unresolved=tuple(
            UnresolvedCall(u.path, u.line, quoted_use(graph, u), u.name, _source_of(graph, u), u.kind.value)
            for u in unresolved[: room["unresolved"]]
        ),
        text_matches=tuple(
            TextMatch(u.path, u.line, quoted_use(graph, u), u.kind.value) for u in in_text[: room["text_matches"]]
        ),
        records=tuple(map(graph.node, records[: room["records"]])),
        totals=totals | {"external": external},
        namesakes=found.namesakes,
        syntax_errors=tuple(file.path for file in unread if file.reason == SYNTAX_ERRORS),
        truncated=room != totals,
        unread=unread,
    )


def quoted_use(graph: GraphReader, use: PossibleUse) -> str:
    return excerpt(use.line_text, use.column) if use.line_text else quote(graph, use.path, use.line, use.column)


def _source_of(graph: GraphReader, use: PossibleUse) -> str:
    """Return the id of the innermost definition around a place."""
    call = graph.unresolved_at(use.path, use.line, use.column)
    return graph.node(call.source).id if call else enclosing(graph, use.path, use.line)


def _worth_showing(limit: int, unresolved: list[PossibleUse], in_text: list[PossibleUse]) -> dict[str, int]:
    """Return how many possible uses to show if there is room. Comments and prose get a fifth of the limit at most."""
    if not limit:
        return {}
    remarks = sum(use.kind in _REMARKS for use in in_text)
    others = len(in_text) - remarks
    if limit <= _TOO_MANY_TO_SAMPLE < len(unresolved) + others:
        return {"text_matches": 0} | ({"unresolved": 0} if len(unresolved) > _TOO_MANY_TO_SAMPLE else {})
    return {"text_matches": others + min(remarks, _a_fifth_of(limit))}


def _split_limit(limit: int, totals: dict[str, int]) -> dict[str, int]:
    """Divide a limit among lists.

    The first may use all of it; each later one gets what is left, but at least a fifth.
    """
    room, left = {}, limit
    for name, total in totals.items():
        room[name] = min(total, max(left, _a_fifth_of(limit))) if limit else total
        left -= room[name]
    return room


def _a_fifth_of(limit: int) -> int:
    return ceil(limit / 5)
