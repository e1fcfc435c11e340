"""The command that summarises a project or a folder."""

from __future__ import annotations

import click

from kengraph.cli.asking import Ask, absolute_path
from kengraph.cli.declaring import command
from kengraph.cli.options import format_among, number, reading
from kengraph.cli.output import print_result, write
from kengraph.model.options import DEFAULT_PARTS
from kengraph.render.formats import parts_diagram
from kengraph.render.text import overview as text


@command(
    click.argument("path", default="", type=click.Path(readable=False)),
    number("--limit", default=DEFAULT_PARTS, help="At most N parts, and other lists in proportion; 0 for all."),
    format_among("text", "json", "mermaid"),
    reading,
    terms=["PATH is a folder, from here or from the project's root. Without it, the whole project is summarised."],
    examples="""
        kg overview
        kg overview shop  # one level down
        kg overview --format mermaid
    """,
)
def overview(path: str, limit: int, form: str, ask: Ask) -> None:
    """Summarise the project: its parts, entry points, data models and docs.

    Descriptions are quoted from the project's READMEs, manifests and comments. A part that has none shows what stands
    out in it, in brackets. A vault shows its hubs, clusters, orphans and unwritten notes.
    """
    result = ask(lambda project: project.overview(absolute_path(path), limit=limit))
    if form == "mermaid":
        write(parts_diagram.lines(result))
    else:
        print_result(result, form, text.overview)
