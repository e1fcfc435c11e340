"""The commands about notes."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import click

from kengraph.api._project import Project
from kengraph.api._session import DEFAULT_LIMIT
from kengraph.api._text import notes as text
from kengraph.cli.options import Ask, command, formats, limited, located, print_result, reading
from kengraph.model.note_graph import GraphData, GraphNodeType

_TYPES = [node_type.value for node_type in GraphNodeType]
_NOTE_HELP = "is a note's path, name, title or alias; note.md#heading; note.md#^block; or #tag."


@command(
    click.argument("center", required=False),
    click.option("--depth", type=click.IntRange(0), metavar="N", help="Links from CENTER.  [default: 3]"),
    click.option("--notebook", metavar="FOLDER", help="Only the notes below this top-level folder."),
    click.option("--min-refs", type=click.IntRange(0), metavar="N", help="Only nodes with N incoming links or more."),
    click.option(
        "--type",
        "include_types",
        type=click.Choice(_TYPES),
        multiple=True,
        metavar="TYPE",
        help=f"Only nodes of this type, one of: {', '.join(_TYPES)}.",
    ),
    click.option("--daily/--no-daily", "show_daily_notes", default=None, help="Show daily notes."),
    click.option("--tags/--no-tags", "show_tag_nodes", default=None, help="Show tags."),
    click.option("--orphans/--no-orphans", "show_orphan_nodes", default=None, help="Show notes with no link."),
    click.option("--mentions", "show_mentions", is_flag=True, help="Count unlinked mentions as links."),
    click.option("--cross-tags", is_flag=True, help="From CENTER, go on through tags."),
    click.option(
        "--limit",
        type=click.IntRange(0),
        metavar="N",
        help=f"At most N nodes; 0 for all.  [default: {DEFAULT_LIMIT} as text, all as JSON]",
    ),
    formats,
    reading,
    epilog=f"CENTER {_NOTE_HELP} The settings under knowledgebase.graph are the defaults.",
)
def notes(
    center: str | None, depth: int | None, notebook: str | None, limit: int | None, form: str, ask: Ask, **filters: Any
) -> None:
    """The graph of the notes: all of them, or those around CENTER."""

    def question(project: Project) -> GraphData:
        chosen = {name: value for name, value in filters.items() if value is not None}
        config = replace(project.notes.default_config(), **chosen)
        cut = limit if form == "json" and limit else 0
        return project.note_graph(center and located(center), depth=depth, notebook=notebook, config=config, limit=cut)

    print_result(ask(question), form, lambda graph: text.note_graph(graph, DEFAULT_LIMIT if limit is None else limit))


@command(click.argument("name"), limited, formats, reading, epilog=f"NAME {_NOTE_HELP} It can also name code.")
def backlinks(name: str, limit: int, form: str, ask: Ask) -> None:
    """The notes that link to NAME, or mention it."""
    print_result(ask(lambda project: project.backlinks(located(name), limit=limit)), form, text.backlinks)
