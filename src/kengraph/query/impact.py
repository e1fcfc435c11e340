"""Find what is affected by a definition or by a change."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import Any

from kengraph.frameworks.file_types import language_named
from kengraph.model import paths
from kengraph.model.changes import Finding, Impact, Route
from kengraph.model.graph import CODE_KINDS, NOTE_KINDS, Node, is_records
from kengraph.model.index_report import SkippedFile
from kengraph.model.text_files import is_template
from kengraph.model.walking import reachable
from kengraph.packages.formats import may_have_entry_points
from kengraph.query.comparison import Comparison
from kengraph.query.diff import in_order
from kengraph.query.links import sections_about
from kengraph.query.reach import Reach, Reached, route_from
from kengraph.query.records import records_about
from kengraph.query.selection import Selection
from kengraph.query.sites import as_edge
from kengraph.query.uncertain_edges import UncertainEdges
from kengraph.query.unread import UnreadFiles
from kengraph.sources.source import NOT_HELD
from kengraph.store.reader import GraphReader


class Change:
    """The nodes from which the impact search starts, all in one graph."""

    def __init__(self, graph: GraphReader, unread: UnreadFiles, changed: list[Node], keys: list[int]) -> None:
        self.graph = graph
        self.unread = unread
        self.changed = changed
        self.keys = keys
        self.removed: set[str] = set()
        self.lost_targets: dict[int, str] = {}  # a user's key -> the id of what it used and no longer reaches
        self.docs: list[int] = []  # the sections that cite removed definitions
        self.unfollowed: list[str] = []
        self.unread_changes: tuple[SkippedFile, ...] = ()
        self.walk: tuple[Reach, dict[int, Reached]] | None = None  # kept by `reached_by`


def change_from_node(graph: GraphReader, unread: UnreadFiles, key: int) -> Change:
    """Treat a node and everything that it contains as changed."""

    def members(outer: int) -> Iterator[int]:
        keys = graph.with_keys(edge.target for edge in graph.outgoing(outer, "contains"))
        return (member for member in keys if graph.node(member).kind != "import")

    return Change(graph, unread, [graph.node(key)], reachable(key, members))


def change_from_comparison(comparison: Comparison, unstored: Sequence[str]) -> Change:
    """`unstored` lists the changed files whose content the graphs do not hold."""
    old, new = comparison.old, comparison.new
    keys = [
        comparison.after[id_]
        for id_ in dict.fromkeys([*comparison.changed.values(), *comparison.added, *comparison.moved.values()])
    ]
    keys = [key for key in keys if not is_records(new.node(key).path)]
    removed = [
        comparison.before[id_] for id_ in comparison.removed if not is_records(old.node(comparison.before[id_]).path)
    ]
    nodes = in_order([*map(new.node, keys), *map(old.node, removed)])
    change = Change(new, comparison.new_unread, sorted(nodes, key=lambda node: node.kind in NOTE_KINDS), keys)
    change.keys += _edited_among_undecided(comparison)
    change.removed = {old.node(key).id for key in removed}
    reach = Reach(old)
    for key in removed + [comparison.before[id_] for id_ in comparison.moved]:
        for user in filter(None, map(comparison.key_now, reach.users(key) | reach.requesters.naming(key))):
            change.lost_targets.setdefault(user, old.node(key).id)
        change.docs += filter(None, map(comparison.key_now, sections_about(old, key)))
    for user, target in _redirected(comparison):
        change.lost_targets.setdefault(user, target)
    change.unfollowed = [
        path for path in comparison.edited if not is_records(path) and not _is_followed(comparison, path)
    ]
    change.unfollowed += unstored
    # A file that an old snapshot holds only by name may be as it was, so it is listed as unread alone.
    skipped = filter(comparison.is_skipped, comparison.unread_changes)
    change.unfollowed += [path for path in skipped if comparison.old_unread.skipped.get(path) != NOT_HELD]
    change.unread_changes = comparison.listed(comparison.relevant_unread)
    return change


def _edited_among_undecided(comparison: Comparison) -> Iterator[int]:
    """Yield the undecided definitions that have edited lines.

    Whether one is new or only changed, its users are affected.
    """
    for id_ in sorted(comparison.undecided & comparison.after.keys()):
        node = comparison.new_node(id_)
        lines = range(node.line or 0, (node.end_line or 0) + 1)
        if (
            node.path
            and comparison.is_unread(node.path)
            and not comparison.new_lines(node.path).keys().isdisjoint(lines)
        ):
            yield comparison.after[id_]


def _redirected(comparison: Comparison) -> Iterator[tuple[int, str]]:
    """Yield each definition whose names resolve differently, as after a change of imports, and the old target's id."""
    uncertain = UncertainEdges(comparison)
    for path in comparison.relinked:
        now = {
            (comparison.new.node(e.source).id, comparison.new.node(e.target).id)
            for e in comparison.new.edges_in(comparison.path_now(path))
        }
        for edge in comparison.old.edges_in(path):
            source, target = comparison.old.node(edge.source), comparison.old.node(edge.target)
            ends = comparison.moved.get(source.id, source.id), comparison.moved.get(target.id, target.id)
            is_use = edge.kind in ("calls", "references") and source.kind != "import" and not is_records(path)
            user = comparison.key_now(edge.source) if is_use and ends not in now else None
            if user and not uncertain.is_false_removal(as_edge(comparison.old, edge)):
                yield user, target.id


def reached_by(change: Change) -> tuple[Reach, dict[int, Reached]]:
    if change.walk is None:
        reach = Reach(change.graph)
        change.walk = reach, reach.walk_from(change.keys, change.lost_targets.keys() - set(change.keys))
    return change.walk


def impact(change: Change, base: str | None, broken: Sequence[Finding], limit: int) -> Impact:
    graph, (reach, reached) = change.graph, reached_by(change)
    others = [key for key, how in reached.items() if how.steps]
    certain = [key for key in others if not reached[key].loose_steps]
    about = list(dict.fromkeys(outer for key in change.keys for outer in (key, *reach.containers(key))))
    docs = [section for key in change.keys for section in sections_about(graph, key)] + change.docs
    selection = Selection(graph, reach, reached)
    keys = {
        "dependents": _source_first(graph, reached, [key for key in certain if _is_dependent(graph, reach, key)]),
        "tests": selection.tests,
        "endpoints": [
            key for key in reached if graph.node(key).kind == "api_endpoint" and not reached[key].loose_steps
        ],
        "docs": sorted(dict.fromkeys(docs), key=lambda key: paths.is_changelog(graph.node(key).path or "")),
        "records": records_about(graph, about),
    }
    lists: dict[str, list[Any]] = {name: list(map(graph.node, listed)) for name, listed in keys.items()}
    lists |= {"changed": change.changed, "broken": list(broken), "unfollowed": change.unfollowed}
    totals = {name: len(items) for name, items in lists.items()}
    shown = [key for name in ("dependents", "tests", "endpoints") for key in keys[name][: limit or None]]
    hiding = change.unread.listed(
        change.unread.hiding_uses(key for key in (*change.keys, *certain) if not reach.is_test(key))
    )
    certain_tests = sum(not reached[key].loose_steps for key in keys["tests"])
    return Impact(
        base,
        **{name: tuple(items[: limit or None]) for name, items in lists.items()},
        removed=tuple(node.id for node in change.changed[: limit or None] if node.id in change.removed),
        routes={graph.node(key).id: _route(change, reached, key) for key in shown},
        totals=totals | {"certain_tests": certain_tests, "unlikely_tests": selection.unlikely},
        truncated=0 < limit < max(totals.values()),
        unread=tuple(dict.fromkeys((*change.unread_changes, *hiding))),
        shared=None,
    )


def _is_dependent(graph: GraphReader, reach: Reach, key: int) -> bool:
    """Whether the node is code outside any test, a service, a package or a manifest. Tests are listed separately."""
    if graph.node(key).kind in ("service", "package") or may_have_entry_points(graph.node(key).path or ""):
        return True
    return graph.node(key).kind in CODE_KINDS and not any(map(reach.is_test, (key, *reach.containers(key))))


def _source_first(graph: GraphReader, reached: dict[int, Reached], keys: list[int]) -> list[int]:
    return sorted(keys, key=lambda key: (reached[key].steps, paths.file_category(graph.node(key).path)))


def _route(change: Change, reached: dict[int, Reached], key: int) -> Route:
    keys = route_from(reached, key)
    removed = [change.lost_targets[keys[-1]]] if reached[keys[-1]].steps else []
    return Route((*(change.graph.node(step).id for step in keys), *removed), not reached[key].loose_steps)


def _is_followed(comparison: Comparison, path: str) -> bool:
    """Whether the graph shows all that an edit to the file can mean. It does not show a template's markup."""
    if is_template(path) or _has_edited_markup(comparison, path):
        return False
    graph = comparison.new if comparison.new.find(path, "") else comparison.old
    key = graph.find(path, "")
    return bool(key and (graph.node(key).kind == "document" or graph.is_parsed(path)))


def _has_edited_markup(comparison: Comparison, path: str) -> bool:
    """Whether a component differs outside its scripts."""
    language = language_named(comparison.new.summary.language_of(path)[0]) if path in comparison.after else None
    if not language or not (scripts_of := language.embedded_code):
        return False

    def markup(lines: list[str]) -> list[str]:
        scripts = scripts_of("\n".join(lines)).split("\n")
        return [
            line.strip()
            for line, code in zip_longest(lines, scripts, fillvalue="")
            if line.strip() not in ("", code.strip())
        ]

    return markup(comparison.old.lines(path)) != markup(comparison.new.lines(path))
