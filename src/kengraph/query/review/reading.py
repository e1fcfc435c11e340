"""Find the docs and records that speak of changed code, each with the definition that it speaks of."""

from __future__ import annotations

from kengraph.model.changes import Route
from kengraph.model.graph import is_records
from kengraph.query.check.notes import describes_the_past
from kengraph.query.comparison import Comparison
from kengraph.query.links import sections_about
from kengraph.query.reach import Reach
from kengraph.query.records import records_about


def docs_to_reread(comparison: Comparison) -> dict[int, Route]:
    """Leave out what describes the past, and the sections that the change has edited."""
    old, new = comparison.old, comparison.new
    cited = [
        (comparison.key_now(section), id_)
        for id_ in (*comparison.removed, *comparison.moved)
        for section in sections_about(old, comparison.before[id_])
    ]
    cited += [
        (section, id_) for id_ in comparison.changed.values() for section in sections_about(new, comparison.after[id_])
    ]
    edited = {*comparison.changed.values(), *comparison.added}
    found: dict[int, Route] = {}
    for key, id_ in cited:
        if key and (section := new.node(key)).id not in edited and not describes_the_past(new, section.path or ""):
            found.setdefault(key, Route((section.id, id_), True))
    return found


def records_to_reread(comparison: Comparison, reach: Reach, changed: list[int]) -> dict[int, Route]:
    """A record about a class or a file is about its members too."""
    graph = comparison.new
    found: dict[int, Route] = {}
    subjects = dict.fromkeys(outer for key in changed for outer in (key, *reach.containers(key)))
    for subject in subjects if graph.records.paths() else ():
        for record in records_about(graph, [subject]) if not is_records(graph.node(subject).path) else ():
            found.setdefault(record, Route((graph.node(record).id, graph.node(subject).id), True))
    return found
