"""The endpoints that the page calls. They are private: the page and the server change together."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from kengraph.api import viewer
from kengraph.api.project import Project
from kengraph.model.errors import UsageError
from kengraph.model.serialising import as_json

_PANEL_ITEMS = 50
_SUGGESTIONS = 12
_SIGNALS = ("fts", "graph")  # vectors would need a model, and minutes for a first search
_SWITCHES = ("show_daily_notes", "show_tag_nodes", "show_orphan_nodes", "show_mentions", "cross_tags")


class Arguments:
    def __init__(self, given: Mapping[str, str]) -> None:
        self._given = given

    def text(self, name: str) -> str:
        return self._given.get(name, "")

    def number(self, name: str, default: int = 0) -> int:
        text = self.text(name) or str(default)
        if not (text.isascii() and text.isdigit() and len(text) < 10):
            raise UsageError(f"`{name}` cannot be `{text}`. Make it a whole number, 0 or more.")
        return int(text)


def about(project: Project, _: Arguments) -> object:
    return {
        "name": project.root.name,
        "kinds": project.stats().entities_by_type,
        "config": as_json(project.notes.default_config()) | {"include_types": []},
        "depth": project.config().settings["knowledgebase.graph.local_depth"].value,
    }


def overview(project: Project, given: Arguments) -> object:
    return viewer.overview(project, given.text("place"), limit=given.number("limit"))


def neighbourhood(project: Project, given: Arguments) -> object:
    return project.neighbourhood(given.text("name"), depth=given.number("depth", 1), limit=given.number("limit"))


def notes(project: Project, given: Arguments) -> object:
    config = project.notes.default_config()
    filters: dict[str, Any] = {name: bool(given.number(name, int(getattr(config, name)))) for name in _SWITCHES}
    filters["min_refs"] = given.number("min_refs", config.min_refs)
    filters["include_types"] = given.text("types").split()
    graph = project.note_graph(
        given.text("center") or None,
        depth=given.number("depth", 1),
        notebook=given.text("notebook") or None,
        config=replace(config, **filters),
    )
    # A vault has 100,000 links, and as objects with their ids they would be twenty times as large.
    numbers = {node.id: number for number, node in enumerate(graph.nodes)}
    return {"nodes": graph.nodes, "ends": [numbers[end] for x in graph.links for end in (x.source_id, x.target_id)]}


def notebooks(project: Project, _: Arguments) -> object:
    return sorted({node.notebook_id for node in project.notes.get_global_graph().nodes} - {""})


def show(project: Project, given: Arguments) -> object:
    return project.show(given.text("name"), limit=_PANEL_ITEMS)


def callers(project: Project, given: Arguments) -> object:
    return project.callers(given.text("name"), limit=_PANEL_ITEMS)


def callees(project: Project, given: Arguments) -> object:
    return project.callees(given.text("name"), limit=_PANEL_ITEMS)


def backlinks(project: Project, given: Arguments) -> object:
    return project.backlinks(given.text("name"), limit=_PANEL_ITEMS)


def names(project: Project, given: Arguments) -> object:
    return viewer.suggestions(project, given.text("text"), _SUGGESTIONS)


def search(project: Project, given: Arguments) -> object:
    return project.search(given.text("text"), signals=_SIGNALS).results


def revisions(project: Project, _: Arguments) -> object:
    return {"snapshots": project.snapshots().snapshots, "commits": viewer.commits(project)}


def changes(project: Project, given: Arguments) -> object:
    diff = project.diff(given.text("since"), limit=0)
    return {
        "added": [node.id for node in (*diff.added, *(move.after for move in diff.moved))],
        "removed": [node.id for node in (*diff.removed, *(move.before for move in diff.moved))],
        "changed": [node.id for node in diff.changed],
    }


ANSWERS: Mapping[str, Callable[[Project, Arguments], object]] = {
    answer.__name__: answer
    for answer in (
        *(about, overview, neighbourhood, notes, notebooks),
        *(show, callers, callees, backlinks),
        *(names, search, revisions, changes),
    )
}
