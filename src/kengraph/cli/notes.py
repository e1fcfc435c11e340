"""The commands about notes."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import click

from kengraph.api.project import Project
from kengraph.cli import completers
from kengraph.cli.asking import Ask, absolute_name
from kengraph.cli.declaring import command
from kengraph.cli.options import formats, limit_of, limited, number, reading
from kengraph.cli.output import print_result, warn
from kengraph.model.note_graph import GraphData, GraphNodeType
from kengraph.model.options import DEFAULT_LIMIT
from kengraph.render.text import notes as text

_TYPES = [node_type.value for node_type in GraphNodeType]
_NOTE_FORMS = "a note's path, name, title or alias; note.md#heading; note.md#^block; or #tag."


@command(
    click.argument("center", required=False, shell_complete=completers.notes),
    number("--depth", help="Follow up to N links from CENTER.  [default: 3]"),
    click.option(
        "--notebook",
        metavar="FOLDER",
        shell_complete=completers.notebooks,
        help="Only the notes of this top-level folder.",
    ),
    number("--min-refs", help="Only nodes with N incoming links or more."),
    click.option(
        "--type",
        "include_types",
        type=click.Choice(_TYPES),
        multiple=True,
        metavar="TYPE",
        help=f"Only nodes of this type: {', '.join(_TYPES)}. May be repeated.",
    ),
    click.option("--daily/--no-daily", "show_daily_notes", default=None, help="Show or hide daily notes."),
    click.option("--tags/--no-tags", "show_tag_nodes", default=None, help="Show or hide tags."),
    click.option("--orphans/--no-orphans", "show_orphan_nodes", default=None, help="Show or hide notes with no link."),
    click.option("--mentions", "show_mentions", is_flag=True, help="Count unlinked mentions as links."),
    click.option("--cross-tags", is_flag=True, help="From CENTER, also follow links through tags."),
    limit_of("nodes", None, f"  [default: {DEFAULT_LIMIT} as text, all as JSON]"),
    formats,
    reading,
    terms=[f"CENTER is {_NOTE_FORMS}", "The settings under knowledgebase.graph change the defaults."],
    examples="""
        kg notes
        kg notes Pricing --depth 1
        kg notes '#billing'
        kg notes --notebook docs --min-refs 1 --no-tags
    """,
)
def notes(
    center: str | None, depth: int | None, notebook: str | None, limit: int | None, form: str, ask: Ask, **filters: Any
) -> None:
    """Show how the notes link to one another.

    It shows all of them, or those around CENTER, with the most linked first.
    """
    if center is None and (depth is not None or filters["cross_tags"]):
        warn("--depth and --cross-tags count from a CENTER. Without one, all notes are shown.")

    def question(project: Project) -> GraphData:
        chosen = {name: value for name, value in filters.items() if value is not None}
        config = replace(project.notes.default_config(), **chosen)
        most = limit if form == "json" and limit else 0  # the text counts all that it leaves out
        return project.note_graph(
            center and absolute_name(center), depth=depth, notebook=notebook, config=config, limit=most
        )

    print_result(ask(question), form, lambda graph: text.note_graph(graph, DEFAULT_LIMIT if limit is None else limit))


@command(
    *(click.argument("name", shell_complete=completers.notes), limited, formats, reading),
    terms=[f"NAME is {_NOTE_FORMS}", "It can also name code."],
    examples="""
        kg backlinks Pricing
        kg backlinks docs/pricing.md#rounding
        kg backlinks add_tax  # the notes that name this code
    """,
)
def backlinks(name: str, limit: int, form: str, ask: Ask) -> None:
    """List the notes that link to something, or mention it."""
    print_result(ask(lambda project: project.backlinks(absolute_name(name), limit=limit)), form, text.backlinks)
