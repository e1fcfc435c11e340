"""The command that writes the graph out."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

import click

from kengraph.cli.options import Ask, command, reading
from kengraph.cli.output import json_line, write
from kengraph.model.errors import UsageError
from kengraph.model.results import Subgraph, as_json


@command(
    click.option("--format", type=click.Choice(["jsonl"]), default="jsonl", expose_value=False, help="Of the export."),
    click.option("-o", "--output", type=click.Path(dir_okay=False, path_type=Path), help="Write to this file."),
    click.option("--mentions", is_flag=True, help="Add the unlinked mentions of notes."),
    reading,
)
def export(output: Path | None, mentions: bool, ask: Ask) -> None:
    """The whole graph: a line of JSON for each node, then for each edge."""
    graph = ask(lambda project: project.export(mentions=mentions))
    if output is None:
        write(_json_lines(graph))
        return
    try:
        with output.open("w", encoding="utf-8", newline="\n") as stream:
            stream.writelines(_json_lines(graph))
    except OSError as error:
        raise UsageError(f"Cannot write {output}: {error.strerror}. Choose another place with -o.") from None


def _json_lines(graph: Subgraph) -> Iterator[str]:
    for record, items in (("node", graph.nodes), ("edge", graph.edges)):
        for item in items:
            yield json_line({"record": record, **as_json(item)})
