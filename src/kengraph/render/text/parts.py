"""The phrases that an overview's text, card and diagram share."""

from __future__ import annotations

from kengraph.model.overview import Overview, OverviewPart
from kengraph.render.text.phrases import counted


def language_shares(result: Overview, most: int) -> list[str]:
    shares = [f"{name} {lines / (result.lines or 1):.0%}" for name, lines in result.languages.items()]
    return [share for share in shares[:most] if not share.endswith(" 0%")]


def part_size(part: OverviewPart) -> str:
    return counted(part.files, "note") if part.role == "notes" else counted(part.lines, "line")


def part_contents(part: OverviewPart) -> list[str]:
    held = ((part.endpoints, "endpoint"), (part.models, "model"))
    return [counted(number, noun) for number, noun in held if number]
