"""The command that writes the graph out."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from pathlib import Path

import click

from kengraph.api._project import Project
from kengraph.cli.options import NAME_HELP, Ask, command, located, reading
from kengraph.cli.output import json_line, warn_of, write
from kengraph.model.errors import UsageError
from kengraph.model.graph import Subgraph
from kengraph.model.pictures import EXPORT_FORMATS, Neighbourhood
from kengraph.model.serialising import as_json

_MERMAID_EDGES, _MERMAID_CHARACTERS = 500, 50_000  # its defaults, which most sites that draw it keep


@command(
    click.argument("name", required=False),
    click.option(
        "--format", "form", type=click.Choice(["jsonl", *EXPORT_FORMATS]), default="jsonl", help="Of the export."
    ),
    click.option("--depth", type=click.IntRange(0), metavar="N", help="How many edges to go from NAME.  [default: 1]"),
    click.option("-o", "--output", type=click.Path(dir_okay=False, path_type=Path), help="Write to this file."),
    click.option("--mentions", is_flag=True, help="Add the unlinked mentions of notes."),
    reading,
    epilog=NAME_HELP,
)
def export(name: str | None, form: str, depth: int | None, output: Path | None, mentions: bool, ask: Ask) -> None:
    """The whole graph, or the part around NAME, for other tools or as a page."""
    if name is None and depth is not None:
        raise UsageError("--depth counts from a name. Give one, or leave it out to export the whole graph.")
    center, steps = name and located(name), 1 if depth is None else depth

    def answer(project: Project) -> Iterable[str]:
        if form != "jsonl":
            text = project.render(form, center, depth=steps, mentions=mentions)
            if form == "mermaid" and (text.count(" -->|") > _MERMAID_EDGES or len(text) > _MERMAID_CHARACTERS):
                warn_of("Mermaid draws this much only with `maxEdges` and `maxTextSize` raised. Export around a name.")
            return [text]
        if center is None:
            return _json_lines(project.export(mentions=mentions))
        return _json_lines(project.neighbourhood(center, depth=steps, mentions=mentions))

    parts = ask(answer)
    if output is None:
        write(parts)
        return
    try:
        with output.open("w", encoding="utf-8", newline="\n") as stream:
            stream.writelines(parts)
    except OSError as error:
        raise UsageError(f"Cannot write {output}: {error.strerror}. Choose another place with -o.") from None


def _json_lines(graph: Subgraph | Neighbourhood) -> Iterator[str]:
    for record, items in (("node", graph.nodes), ("edge", graph.edges)):
        for item in items:
            yield json_line({"record": record, **as_json(item)})
