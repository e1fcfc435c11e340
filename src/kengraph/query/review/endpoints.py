"""Find the endpoints that a change adds, removes, gives another URL or other handlers or middleware."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

from kengraph.model import paths
from kengraph.model.graph import Node
from kengraph.model.review import InterfaceChange
from kengraph.query.comparison import Comparison, unique_pairs
from kengraph.store.reader import GraphReader

_ORDER = ("removed", "renamed", "added", "changed")


class _Endpoint(NamedTuple):
    node: Node
    handlers: frozenset[str]
    used: frozenset[str]  # the handlers and the middleware
    path: str
    line: int


def endpoint_changes(comparison: Comparison, new_ids: dict[str, str]) -> list[InterfaceChange]:
    """`new_ids` maps the ids of changed definitions to those that they have now."""
    old = _endpoints(comparison.old, comparison.before, new_ids | comparison.moved | comparison.renamed)
    new = _endpoints(comparison.new, comparison.after, {})
    removed = [old[id_] for id_ in comparison.removed if id_ in old]
    added = {id_: new[id_] for id_ in comparison.added if id_ in new}
    successors = _successors(removed, list(added.values()))
    found = []
    for before in removed:
        after = added.pop(successors[before.node.id]) if before.node.id in successors else None
        found.append(_change("renamed" if after else "removed", before, after))
    found += [_change("added", None, after) for after in added.values()]
    for id_ in old.keys() & new.keys():
        if old[id_].used != new[id_].used:
            found.append(_change("changed", old[id_], new[id_]))
    return sorted(found, key=lambda c: (_ORDER.index(c.how), c.path, c.line, [n.id for n in (c.after, c.before) if n]))


def _endpoints(graph: GraphReader, keys: dict[str, int], new_ids: dict[str, str]) -> dict[str, _Endpoint]:
    """The endpoints that are declared outside tests, with the ids that their handlers have after the change."""

    def targets(key: int, *kinds: str) -> frozenset[str]:
        ids = (graph.node(edge.target).id for edge in graph.outgoing(key, *kinds))
        return frozenset(new_ids.get(id_, id_) for id_ in ids)

    found = {}
    for id_, key in keys.items():
        if graph.node(key).kind == "api_endpoint":
            sites = [edge for edge in graph.incoming(key, "contains") if not paths.is_test(edge.path)]
            if sites:
                handlers, used = targets(key, "calls"), targets(key, "calls", "references")
                found[id_] = _Endpoint(graph.node(key), handlers, used, sites[0].path, sites[0].line)
    return found


def _successors(removed: list[_Endpoint], added: list[_Endpoint]) -> dict[str, str]:
    """Pair the ids of a removed and an added endpoint that alone have the same method and handlers."""

    def served_by(endpoints: list[_Endpoint]) -> dict[str, tuple[str, frozenset[str]]]:
        return {each.node.id: (each.node.name.partition(" ")[0], each.handlers) for each in endpoints if each.handlers}

    return unique_pairs(served_by(removed), served_by(added))


def _change(how: str, before: _Endpoint | None, after: _Endpoint | None) -> InterfaceChange:
    site = after or before
    assert site is not None
    change = InterfaceChange(how, before.node if before else None, after.node if after else None, site.path, site.line)
    if before and after:
        return replace(
            change, gained=tuple(sorted(after.used - before.used)), lost=tuple(sorted(before.used - after.used))
        )
    return change
