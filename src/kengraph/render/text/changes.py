"""Render the results of `diff`, `impact` and `check`."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from kengraph.model.changes import CheckReport, Diff, Finding, Impact, Route, Transition
from kengraph.model.graph import Node
from kengraph.model.hints import command, flag, shows_all
from kengraph.model.text import comma_list
from kengraph.render.text import shared, unread
from kengraph.render.text.naming import declaration, edge_line, node_line, node_line_with_kind, origin, short, titled
from kengraph.render.text.phrases import counted, out_of, section, share

_MAX_STEPS = 5  # the most steps of a route that are listed
_POSSIBLE_PLACES = 30
_PLACES_PER_NAME = 10
_NAMES_IN_A_LINE = 5


def diff(result: Diff, limit: int) -> Iterator[str]:
    totals, renamed = result.totals, {pair.before.id: pair.after for pair in result.renamed}
    yield f"From {result.base} to {result.target}" + (
        ":" if any(totals.values()) else ": nothing in the graph differs."
    )
    signatures = {pair.after.id: pair for pair in result.signatures}

    def removed(node: Node) -> str:
        remark = f"  [seems renamed to {titled(renamed[node.id])}]" if node.id in renamed else ""
        return node_line_with_kind(node) + remark

    def changed(node: Node) -> tuple[str, ...]:
        pair = signatures.get(node.id)
        signature_lines = (f"  - {declaration(pair.before)}", f"  + {declaration(pair.after)}") if pair else ()
        return node_line_with_kind(node), *signature_lines

    def moved(pair: Transition) -> str:
        return f"{node_line_with_kind(pair.after)}  [from {pair.before.id}]"

    few = share(limit, 4)
    yield from section("Removed", totals["removed"], result.removed, removed)
    yield from section("Changed", totals["changed"], result.changed, changed)
    yield from section("Added", totals["added"], result.added, node_line_with_kind)
    yield from section("Moved", totals["moved"], result.moved[:few], moved)
    yield from section("Edges removed", totals["edges_removed"], result.edges_removed[:few], edge_line)
    yield from section("Edges added", totals["edges_added"], result.edges_added[:few], edge_line)
    yield from unread.paragraph(result.unread)


def impact(result: Impact, limit: int) -> Iterator[str]:
    totals, few, some = result.totals, share(limit, 4), share(limit, 2)

    def reached(node: Node) -> str:
        return node_line(node) + _route_text(result.routes[node.id])

    def endpoint(node: Node) -> str:
        return reached(node) if node.path else origin(node) + node.name + _route_text(result.routes[node.id])

    def changed(node: Node) -> str:
        return node_line_with_kind(node) + ("  [removed]" if node.id in result.removed else "")

    if result.base is None:
        yield node_line_with_kind(result.changed[0])
    else:
        yield f"Since {result.base}" + (":" if any(totals.values()) else ": no definition or note has changed.")
        yield from section("Changed", totals["changed"], result.changed[:few], changed)
    yield from shared.sections(result.shared, "Broken references", "broken", totals, result.broken, _finding)
    yield from shared.sections(result.shared, "Endpoints", "endpoints", totals, result.endpoints, endpoint, limit)
    yield from shared.sections(
        result.shared, "Dependents, nearest first", "dependents", totals, result.dependents, reached, some
    )
    certain = totals["certain_tests"] - shared.total_elsewhere(result.shared, "certain_tests")
    title = f"Tests, best first; {certain:,} {'reaches' if certain == 1 else 'reach'} it by resolved edges alone"
    yield from shared.sections(result.shared, title, "tests", totals, result.tests, reached, some)
    yield from section("Docs", totals["docs"], result.docs[:few], node_line)
    yield from section("Records", totals["records"], result.records[:few], _record)
    if totals["changed"] and not totals["tests"]:
        yield ""
        yield "No test was found to reach it. One still may: by reflection, a subprocess or an unresolved call."
    if unlikely := totals.get("unlikely_tests"):
        yield ""
        yield (
            f"Left out: {counted(unlikely, 'test')} that would reach it only through a base class with many "
            "subclasses or by a broad guess, and do not mention it."
        )
    if totals["unfollowed"]:
        yield ""
        shown = result.unfollowed
        yield f"Changed, but not analysed ({out_of(len(shown), totals['unfollowed'])}): {', '.join(shown)}"
    yield from unread.paragraph(result.unread)
    yield from shared.paragraph(result.shared)


def check(result: CheckReport, lists_all: bool = False) -> Iterator[str]:
    yield from map(_finding, result.findings)
    if result.total > len(result.findings):
        yield f"and {result.total - len(result.findings):,} more ({shows_all()})"
    shown = possible_to_list(result, lists_all)
    if shown:
        yield from [""] if result.findings else []
        yield "Possibly broken, where an old name or call still stands:"
    by_change: dict[str, list[str]] = {}
    for finding in shown:
        text, _, change = finding.message.rpartition(f"` may mean {finding.target}")
        title = f"{finding.target.removeprefix('api_endpoint:')}{change.removesuffix('.')}:"
        by_change.setdefault(title, []).append(f"  {origin(finding)}{finding.path}:{finding.line}  {text[1:]}")
    for title, places in by_change.items():
        yield from (title, *places)
    yield from unlisted_possible(result, shown)
    yield from check_summary(result)


def possible_to_list(result: CheckReport, lists_all: bool) -> list[Finding]:
    """Choose the possible findings that get a line each: the first few likely ones of each name."""
    if lists_all:
        return list(result.possible)
    counts = Counter[str]()
    chosen = []
    for finding in result.possible:
        counts[finding.target] += 1
        if finding.is_likely and counts[finding.target] <= _PLACES_PER_NAME:
            chosen.append(finding)
    return chosen[:_POSSIBLE_PLACES]


def unlisted_possible(result: CheckReport, shown: list[Finding]) -> Iterator[str]:
    """Count in one line the possible findings that are not shown."""
    if hidden := result.possible_total - len(shown):
        listed = set(shown)
        names = Counter(short(finding.target) for finding in result.possible if finding not in listed)
        most = [f"`{name}`" for name, _ in names.most_common(_NAMES_IN_A_LINE)]
        of = f" of {comma_list(most, len(names))}" if names.total() == hidden else ""
        yield f"Not listed: {counted(hidden, 'more possible use' if shown else 'possible use')}{of} ({shows_all()})."


def check_summary(result: CheckReport) -> Iterator[str]:
    found = counted(result.total, "finding") if result.total else "No findings"
    if result.possible_total and (result.failed or any(finding.is_likely for finding in result.possible)):
        found = f"{found if result.total else 'No certain findings'} and {result.possible_total:,} possible"
    if result.base is None:
        yield f"{found} in links and records. To check code and docs too, first run {command('snapshot create')}."
    else:
        yield f"{found}, against {result.base}."
    if result.failed and not result.total:
        yield f"The check fails because of {flag('strict')}."
    if result.already_broken and not any(finding.is_old for finding in result.findings):
        yield f"The base already had {counted(result.already_broken, 'other finding')} ({flag('all')} lists them)."
    if result.unread:
        yield unread.caveat(result.unread)
    yield from shared.coverage(result.shared)


def _finding(finding: Finding) -> str:
    remark = "  [already at the base]" if finding.is_old else ""
    return f"{origin(finding)}{finding.path}:{finding.line}  {finding.code}  {finding.message}{remark}"


def _record(node: Node) -> str:
    return node_line_with_kind(node) + ("  [stale]" if node.attrs.get("stale") else "")


def _route_text(route: Route) -> str:
    steps = [short(id_) for id_ in route.ids[1:]]
    steps = steps if len(steps) <= _MAX_STEPS else [*steps[:2], f"({len(steps) - 4} more)", *steps[-2:]]
    return "".join(f" -> {step}" for step in steps) + ("" if route.is_certain else "  [possibly]")
