"""An overview's parts and their dependencies, as a Mermaid flowchart."""

from __future__ import annotations

from collections.abc import Iterator

from kengraph.model.overview import Overview, OverviewPart
from kengraph.model.text import shortened
from kengraph.render.formats.mermaid import escaped
from kengraph.render.text.parts import part_size
from kengraph.render.text.phrases import counted

_DESCRIPTION = 60  # characters


def lines(result: Overview) -> Iterator[str]:
    """Requests are dotted, and the dependencies that close a cycle are red."""
    yield "flowchart TD\n"
    numbers = {part.path: number for number, part in enumerate(result.parts)}
    for part in result.parts:
        yield f'  n{numbers[part.path]}["{"<br>".join(map(escaped, _label(part)))}"]\n'
    closing = {(x.source, x.target, x.kind): x for cycle in result.cycles for x in cycle.closed_by}
    arrows = {(x.source, x.target, x.kind): x for x in result.dependencies} | closing
    drawn = [key for key in arrows if key[0] in numbers and key[1] in numbers]
    for source, target, kind in drawn:
        count = arrows[source, target, kind].count
        arrow = f'-.->|"{counted(count, "request")}"|' if kind == "requests" else f"-->|{count}|"
        yield f"  n{numbers[source]} {arrow} n{numbers[target]}\n"
    if red := [str(number) for number, key in enumerate(drawn) if key in closing]:
        yield f"  linkStyle {','.join(red)} stroke:red\n"


def _label(part: OverviewPart) -> list[str]:
    return [part.name, part_size(part), *filter(None, [shortened(part.description, _DESCRIPTION)])]
