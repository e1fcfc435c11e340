"""Word an overview and a review for the browser view's pane."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator

from kengraph.model.cards import Card, Row, Section
from kengraph.model.overview import OTHER_FILES, Overview, OverviewItem, OverviewPart
from kengraph.model.paths import base_name
from kengraph.model.pictures import Level, Part, Tie
from kengraph.model.review import Review
from kengraph.render.review.outline import Item, Name, outline
from kengraph.render.text.parts import language_shares, part_contents, part_size
from kengraph.render.text.phrases import counted

_LANGUAGES = 4
# Each list's title, the noun for its items' `count`, and whether it starts folded.
_LISTS = {
    "endpoints": ("Endpoints", "", False),
    "commands": ("Commands", "", False),
    "jobs": ("Jobs", "", False),
    "models": ("Models", "user", False),
    "services": ("Services", "", False),
    "hubs": ("Most linked notes", "backlink", False),
    "most_used": ("Most used", "user", False),
    "decisions": ("Decisions", "", False),
    "docs": ("Docs", "", False),
    "clusters": ("Clusters", "note", True),
    "tags": ("Tags", "note", True),
    "orphans": ("Orphans", "", True),
    "unwritten": ("Linked, but not written", "link", True),
    "settings": ("Settings", "", True),
    "libraries": ("Most imported", "file", True),
}


def overview_card(result: Overview, kind_of: Callable[[str], str]) -> Card:
    """`kind_of` gives the kind of the node with an id, or nothing if there is none."""

    def part_row(part: OverviewPart) -> Row:
        size = ", ".join([part_size(part), *part_contents(part)])
        id_ = part.path.removesuffix(OTHER_FILES)
        kind = "folder" if id_.endswith("/") else kind_of(id_)
        about = ", ".join(part.highlights[:5])
        return Row(_name(part), id_ if kind else "", kind, size, text=part.description, remark=about)

    def item_row(item: OverviewItem, noun: str) -> Row:
        kind = kind_of(item.id) if item.id else ""
        place = counted(item.count, noun) if noun and item.count else ""
        if not place and item.path and item.id != item.path:
            place = f"{item.path}:{item.line}" if item.line else item.path
        return Row(item.name, (item.id or "") if kind else "", kind, place, text=item.description)

    def sections() -> Iterator[Section]:
        yield _section("Parts", map(part_row, result.parts))
        for name, (title, noun, is_minor) in _LISTS.items():
            yield _section(title, (item_row(item, noun) for item in getattr(result, name)), is_minor=is_minor)
        names = {part.path: part.name for part in result.parts}
        cycles = (Row(", ".join(names.get(path, path) for path in cycle.parts)) for cycle in result.cycles)
        yield _section("Cycles", cycles, is_minor=True)

    listed = tuple(section for section in sections() if section.total)
    return Card(result.path or result.name, listed, text=result.description, remarks=tuple(_facts(result)))


def overview_picture(result: Overview, kind_of: Callable[[str], str]) -> Level:
    """The remaining files of a folder open as that folder, so they get its id."""
    ids = {part.path: part.path.removesuffix(OTHER_FILES) or "./" for part in result.parts}
    kinds = {path: "folder" if id_.endswith("/") else kind_of(id_) for path, id_ in ids.items()}
    parts = (
        Part(ids[part.path], kinds[part.path], _name(part), "notes" if part.role == "notes" else "source", part.lines)
        for part in result.parts
    )
    between = (found for found in result.dependencies if found.source in ids and found.target in ids)
    ties = tuple(Tie(ids[found.source], ids[found.target], found.count) for found in between)
    return Level((), tuple(parts), ties, len(ids), False)


def _name(part: OverviewPart) -> str:
    if part.path.endswith(OTHER_FILES):
        return f"{part.name.removesuffix(OTHER_FILES)} (other files)".lstrip()
    return f"{part.name.removesuffix('/')}/" if part.path.endswith("/") else part.name


def _facts(result: Overview) -> Iterator[str]:
    if result.role == "notes":
        yield f"{counted(result.files, 'note')}, {counted(result.lines, 'line')}"
    else:
        main = language_shares(result, _LANGUAGES)
        yield " · ".join([f"{counted(result.lines, 'line')} in {counted(result.files, 'file')}", *main])
    if result.frameworks:
        yield f"Frameworks: {', '.join(result.frameworks)}"


def review_card(result: Review, node_at: Callable[[str, int], tuple[str, str]]) -> Card:
    """`node_at` gives the id and kind of the node at a line of a file, at a whole file, or with an endpoint's name."""

    def row(item: Item) -> Row:
        place = re.fullmatch(r"(?s)(.*?)(?::(\d+))?", item.place)
        assert place is not None
        path, line, words = place[1], int(place[2] or 0), list(item.words)
        if not line:
            return Row(item.place, *node_at(item.place, 0), remark=" ".join(words))
        if words and isinstance(words[0], Name):
            title, where = str(words.pop(0)), item.place
        else:
            title, where = base_name(item.place), path.rpartition("/")[0]
        difference = "\n".join(map("{} {}".format, "-+", item.difference or ()))
        return Row(title, *node_at(path, line), where, line, difference, remark=" ".join(words))

    verdict, summary, sections, caveats = outline(result, 0)
    listed = tuple(_section(section.title, map(row, section.items), section.remark) for section in sections)
    return Card(verdict.capitalize(), listed, text=summary, remarks=tuple(caveats))


def _section(title: str, rows: Iterable[Row], remark: str = "", is_minor: bool = False) -> Section:
    listed = tuple(rows)
    return Section(title, listed, len(listed), remark, is_minor)
