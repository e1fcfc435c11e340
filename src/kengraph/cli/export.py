"""The command that writes the graph out."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from pathlib import Path

import click

from kengraph.api.project import Project
from kengraph.cli.asking import Ask, absolute_name
from kengraph.cli.declaring import command
from kengraph.cli.options import NAME_TERM, format_among, node_name, number, reading
from kengraph.cli.output import json_line, warn, write
from kengraph.model.errors import UsageError
from kengraph.model.graph import Subgraph
from kengraph.model.pictures import EXPORT_FORMATS, Neighbourhood
from kengraph.model.serialising import as_json
from kengraph.render.formats import mermaid


@command(
    node_name("name", required=False),
    number("--depth", help="Follow up to N edges from NAME.  [default: 1]"),
    click.option("--mentions", is_flag=True, help="Add the unlinked mentions of notes."),
    click.option(
        "-o",
        "--output",
        type=click.Path(dir_okay=False, allow_dash=True, path_type=Path),
        metavar="FILE",
        help="Write to FILE instead of stdout.",
    ),
    format_among("jsonl", *EXPORT_FORMATS),
    reading,
    terms=[NAME_TERM],
    examples="""
        kg export -o graph.jsonl
        kg export --format html -o graph.html  # the browser view, in one file
        kg export add_tax --format mermaid
        kg export Cart --depth 2 --format dot
    """,
)
def export(name: str | None, depth: int | None, mentions: bool, output: Path | None, form: str, ask: Ask) -> None:
    """Write the graph out, for other tools or as a page.

    It writes all of it, or the part around NAME, sorted and never cut. In jsonl, a line is a node or an edge, as its
    field `record` says.
    """
    if name is None and depth is not None:
        raise click.UsageError("--depth counts from a NAME. Give one, or leave it out to export the whole graph.")
    center, steps = name and absolute_name(name), 1 if depth is None else depth

    def answer(project: Project) -> Iterable[str]:
        if form != "jsonl":
            text = project.render(form, center, depth=steps, mentions=mentions)
            if form == "mermaid" and mermaid.is_too_large(text):
                warn("this exceeds Mermaid's `maxEdges` or `maxTextSize`. Raise those, or export around a name.")
            return [text]
        if center is None:
            return _json_lines(project.export(mentions=mentions))
        return _json_lines(project.neighbourhood(center, depth=steps, mentions=mentions))

    parts = ask(answer)
    if output is None or output == Path("-"):
        write(parts)
        return
    try:
        with output.open("w", encoding="utf-8", errors="backslashreplace", newline="\n") as stream:
            stream.writelines(parts)
    except OSError as error:
        raise UsageError(f"Cannot write {output}: {error.strerror}. Choose another path with -o.") from None


def _json_lines(graph: Subgraph | Neighbourhood) -> Iterator[str]:
    for record, items in (("node", graph.nodes), ("edge", graph.edges)):
        for item in items:
            yield json_line({"record": record, **as_json(item)})
