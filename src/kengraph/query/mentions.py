"""Find unlinked mentions. They are never stored, since a new title would mean searching every note again."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from kengraph.notes.dialects import DIALECTS
from kengraph.notes.mentions import MentionFinder, comparable, spellings
from kengraph.notes.places import Places
from kengraph.notes.readers import read
from kengraph.notes.suffixes import KEPT_AS_MARKDOWN
from kengraph.query import names
from kengraph.store.notes import Document
from kengraph.store.reader import GraphReader, StoredEdge


class Mention(NamedTuple):
    source: Document
    target: Document
    line: int
    column: int
    text: str


def mentions(graph: GraphReader, of_path: str | None = None) -> Iterator[Mention]:
    """Yield the mentions of one note, or of all notes, ordered by path and line."""
    documents = graph.notes.documents()
    owners = _owners(documents)
    wanted = [name for name, owner in owners.items() if owner and of_path in (None, owner.path)]
    finder = MentionFinder(owners)
    for document in documents if wanted else ():
        text = graph.notes.text(document.path)
        if of_path and not any(map(comparable(text).__contains__, wanted)):
            continue
        form = "markdown" if document.form in KEPT_AS_MARKDOWN else document.form
        parsed, places = read(document.path, text, form, DIALECTS[document.dialect])[1], None
        for at, name in finder.find(parsed.prose()):
            target = owners[name]
            if target and target is not document and of_path in (None, target.path):
                places = places or Places(parsed)
                yield Mention(document, target, *places.position(at), parsed.text[at : at + len(name)])


def mention_edges(graph: GraphReader, of_path: str | None = None) -> Iterator[StoredEdge]:
    for source, target, line, column, _ in mentions(graph, of_path):
        holder = names.innermost(graph, source.path, line) or source.key
        yield StoredEdge(holder, target.key, "mention", source.path, line, column, True, None)


def _owners(documents: list[Document]) -> dict[str, Document | None]:
    """Map each name to its note, or to None if several notes share it. A file's name wins over a title or an alias."""
    by_file: dict[str, Document | None] = {}
    by_title: dict[str, Document | None] = {}
    for document in documents:
        for owners, texts in ((by_file, [document.name]), (by_title, [document.title, *document.aliases])):
            for name in set().union(*map(spellings, texts)):
                owners[name] = None if name in owners else document
    return dict(sorted((by_title | by_file).items(), key=lambda item: item[0]))
