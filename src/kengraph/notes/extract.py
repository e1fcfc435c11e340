"""Turn one note into its nodes and its still-unresolved links.

Invariant: the result depends only on the note's path, its text and its vault.
"""

from __future__ import annotations

import re
import unicodedata
from typing import Any, NamedTuple
from urllib.parse import unquote

import msgspec

from kengraph.model import paths
from kengraph.model.fingerprints import of_words
from kengraph.model.graph import IN_NOTE
from kengraph.model.rows import NodeRow
from kengraph.model.text import line_count, one_line, shortened
from kengraph.notes import dates, decisions, facts, github
from kengraph.notes.dialects import Dialect
from kengraph.notes.facts import NoteInterface, NoteReferences, PlacedLink
from kengraph.notes.names import folded, loose
from kengraph.notes.parsed import HIDDEN, Form, Heading, Link, Parsed
from kengraph.notes.places import Part, Places
from kengraph.notes.readers import read
from kengraph.notes.readers.front_matter import strings
from kengraph.notes.suffixes import suffix_of, without_note_suffix
from kengraph.notes.vaults import Vault, Vaults

_MAX_LABEL = 80  # characters of a block's text that are used as its label
_BLOCK_MARKUP = re.compile(r"\{: [^{}]*\}|\^[\w-]+\s*$|^\s*[\w-]+::.*|^\s*(?:[-*+>]|\d+\.|```.*|\$\$)", re.MULTILINE)
_MAY_NAME_CODE = re.compile(r"(?=[^A-Z_./:(]*+.)[\w$@./:#\\>-]++(?:\(.*\))?")  # one word, but not an ordinary one


class NoteFacts(NamedTuple):
    text: str  # as people see it
    nodes: list[NodeRow]
    interface: NoteInterface
    references: NoteReferences
    warning: str | None


def extract(path: str, text: str, vaults: Vaults) -> NoteFacts:
    form, vault = vaults.format_of(path) or "", vaults.around(path)
    text, parsed = read(path, text, form, vault.dialect)
    places = Places(parsed)
    name, attrs, titles = _describe(path, parsed, vault)
    stem = unicodedata.normalize("NFC", without_note_suffix(path))
    subject = None if form == "canvas" else decisions.subject_of(path, parsed)
    status = {"status": subject.status} if subject and subject.status else {}
    attrs |= status | {"language": form}
    document = NodeRow("", "document", name, stem, 1, 1, 1, line_count(text), _json(attrs), of_words(text))
    nodes = [document, *(_row(part, stem, parsed.text, places) for part in places.parts)]
    github_anchors = github.anchors_of(parsed, places) if form == "markdown" else None
    published = _published(path, titles, parsed, places)
    interface = NoteInterface(_anchors(parsed, places), published, github_anchors, line_count(text))
    links = [link for link in parsed.links if link.form != Form.SPAN or _MAY_NAME_CODE.fullmatch(link.target)]
    placed = [_placed(link, places.owner(link.at), places) for link in links]
    references = NoteReferences(placed, [], [], parsed.has_site_syntax)
    if subject:
        kind, title = subject.kind, attrs.get("title", name)
        nodes.append(document._replace(local_id=kind, kind=kind, name=title, qualified_name=title, attrs=_json(status)))
        interface.anchors[decisions.SUBJECT] = kind
        interface.published |= {facts.label_key(subject.label): kind} if subject.label else {}
        references.supersessions += [_placed(link, kind, places) for link in subject.supersessions]
    for node in nodes[1:]:
        container = places.containers.get(node.local_id, "")
        references.contents.append((container, node.local_id, node.line or 1, node.column or 1))
    warning = f"{path}:{parsed.problem[0]}: {parsed.problem[1]}." if parsed.problem else None
    return NoteFacts(text, nodes, interface, references, warning)


def _placed(link: Link, source: str, places: Places) -> PlacedLink:
    line, column = places.position(link.at)
    return PlacedLink(source, line, column, *link[1:])


def _describe(path: str, parsed: Parsed, vault: Vault) -> tuple[str, dict[str, Any], list[str]]:
    """Return a note's name, its attributes, and the titles by which a wikilink can find it."""
    dialect, properties = vault.dialect, parsed.properties
    name = unicodedata.normalize("NFC", without_note_suffix(paths.base_name(path)))
    titles = strings(properties, "title")[:1]
    if dialect.file_names_are_encoded:
        name = unquote(name.replace("___", "/"))
        day = dates.day_of(path, vault)
        titles += [dates.formatted_title(day, vault.daily_title_format), day.isoformat()] if day else [name]
    heading = [first.title for first in parsed.headings[:1] if first.title and _is_title(first, parsed, dialect)]
    title = unicodedata.normalize("NFC", (titles + heading + [name])[0])
    aliases = strings(properties, "aliases", "alias", separators=",")
    attrs = {
        "title": title,
        "dialect": dialect.name,
        "aliases": aliases,
        "icon": "".join(strings(properties, "icon")[:1]),
        "is_daily_note": dates.is_daily(path, vault) or any(key.startswith("custom-dailynote-") for key in properties),
    }
    if dialect.is_site and dialect.has_jsx:
        titles.append(_page_address(path, strings(properties, "id"), vault))
    titles += aliases + strings(properties, "permalink", "slug") + (heading if dialect.headings_name_notes else [])
    return title if suffix_of(path) == ".sy" else name, {key: value for key, value in attrs.items() if value}, titles


def _page_address(path: str, ids: list[str], vault: Vault) -> str:
    """Return a page's URL path. Ordering prefixes such as `01-` are dropped, and the page's id replaces its name."""
    parts = paths.without_suffix(path).removeprefix(vault.root + "/").split("/")
    return "".join("/" + re.sub(r"^\d+[-_. ]+(?=\D)", "", part) for part in (*parts[:-1], *(ids or parts)[-1:]))


def _is_title(heading: Heading, parsed: Parsed, dialect: Dialect) -> bool:
    """Whether a first heading is the note's title. If the file name is the title, it is just a later section."""
    if heading.level == 1 or dialect.file_names_are_titles:
        return heading.level == 1
    return not parsed.prose()[: heading.start].strip(HIDDEN + " \t\n")


def _row(part: Part, stem: str, text: str, places: Places) -> NodeRow:
    content = text[part.start : part.end].rstrip()
    line, column = places.position(part.at)
    first_line, end_line = places.position(part.start)[0], places.position(part.start + max(0, len(content) - 1))[0]
    if part.level:
        attrs = f'{{"level":{part.level}}}'
        content = content[part.at - part.start :].partition("\n")[2].lstrip("=-~^*#+\"'`")
    else:
        content = _BLOCK_MARKUP.sub("", content)
        attrs = _json({"text": shortened(one_line(content[: 4 * _MAX_LABEL]), _MAX_LABEL)})
    qualified = stem + part.local_id.replace(IN_NOTE, "#")
    place = first_line, line, column, max(line, end_line)
    return NodeRow(part.local_id, part.kind, part.name, qualified, *place, attrs, of_words(content))


def _anchors(parsed: Parsed, places: Places) -> dict[str, str]:
    anchors = {facts.ANY_ANCHOR: ""} if parsed.has_generated_anchors else {}

    def add(name: str, local_id: str) -> None:
        """Add an anchor under its loose key or, if another section has that key, under its full name."""
        if anchors.setdefault(loose(name), local_id) != local_id:
            anchors.setdefault(folded(name), local_id)

    sections = {part.local_id: part for part in places.parts if part.level}
    for local_id, part in sections.items():
        add(part.anchor, local_id)
        anchors.setdefault(loose(part.name), local_id)
        if "~" in local_id and (outer := sections.get(places.containers[local_id])):
            anchors.setdefault(f"{loose(outer.name)}#{loose(part.name)}", local_id)
    for anchor in parsed.anchors:
        add(anchor.name, places.owner(anchor.at))
    for block in parsed.blocks:
        anchors.setdefault("^" + folded(block.id), _node_of(block.id, block.kind, block.start, places))
    return anchors


def _published(path: str, titles: list[str], parsed: Parsed, places: Places) -> dict[str, str]:
    own_ids = [paths.without_suffix(paths.base_name(path))] if suffix_of(path) == ".sy" else []
    own_ids += strings(parsed.properties, "id")[:1]
    published = dict.fromkeys([*map(facts.title_key, titles), *map(facts.block_key, own_ids)], "")
    for block in parsed.blocks:
        if block.is_global:
            published.setdefault(facts.block_key(block.id), _node_of(block.id, block.kind, block.start, places))
    for anchor in parsed.anchors:
        if anchor.is_global:
            published.setdefault(facts.label_key(anchor.name), places.owner(anchor.at))
    return published


def _node_of(block_id: str, kind: str, start: int, places: Places) -> str:
    return "" if kind == "document" else places.owner(start) if kind == "heading" else f"{IN_NOTE}^{block_id}"


def _json(attrs: dict[str, Any]) -> str:
    return msgspec.json.encode(attrs).decode()
