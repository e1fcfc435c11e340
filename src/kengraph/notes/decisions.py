"""Tell whether a note is a decision, an incident or a pattern: by its `type`, or by its ADR layout."""

from __future__ import annotations

import re
from typing import NamedTuple

from kengraph.model import paths
from kengraph.notes import statuses
from kengraph.notes.parsed import Form, Link, Parsed
from kengraph.notes.readers.front_matter import strings

SUBJECT = "::"  # the anchor of a note's own decision, incident or pattern
_KINDS = {
    "decision": "decision",
    "adr": "decision",
    "incident": "incident",
    "postmortem": "incident",
    "pattern": "pattern",
}
_ADR_FOLDER = re.compile(r"(?i)(?:^|/)(?:adrs?|(?:architecture[-_ ]?)?decisions?(?:[-_ ]?(?:records|log))?)/")
_NUMBER = re.compile(r"(?i)(?:adr[-_ ]?)?0*(\d{1,9})(?:[-_. ]|$)")
_SUPERSESSION = re.compile(r"(?i)\bsuper[sc]ede(?:(?P<is_active>s)|d[-_ ]by)\b[^\n]{0,300}")
_CITED_NUMBER = re.compile(r"(?i)\b(?:adr[-_ #]*)0*(\d{1,9})|[:\s\"'\[]0*(\d{1,9})\b")


class Subject(NamedTuple):
    kind: str
    status: str
    label: str | None  # the label by which other decisions can cite its number
    supersessions: list[Link]  # to the decisions that it replaces, or that replace it


def subject_of(path: str, parsed: Parsed) -> Subject | None:
    name, folder = paths.base_name(path), paths.parent(path)
    kind = next(filter(None, (_KINDS.get(text.lower()) for text in strings(parsed.properties, "type"))), None)
    number = _NUMBER.match(name)
    has_decision = any(heading.title.lower().startswith("decision") for heading in parsed.headings)
    is_filed_as_adr = number and _ADR_FOLDER.search(path)
    if not (kind or has_decision or is_filed_as_adr) or "template" in name.lower():
        return None
    text = parsed.blanked(parsed.verbatim)
    stated = statuses.stated_status(parsed, text)
    if not (kind or is_filed_as_adr or stated):
        return None
    is_superseded = strings(parsed.properties, "superseded_by", "superseded-by")
    status = statuses.SUPERSEDED if is_superseded else statuses.reduced(stated)
    label = _label(folder, number[1]) if number else None
    return Subject(kind or "decision", status, label, _supersessions(folder, parsed, text))


def _supersessions(folder: str, parsed: Parsed, text: str) -> list[Link]:
    links, found = [link for link in parsed.links if link.form in (Form.PATH, Form.NAME)], []
    for phrase in list(_SUPERSESSION.finditer(text))[:50]:
        label = "supersedes" if phrase["is_active"] else "superseded by"
        named = [link for link in links if phrase.start() <= link.at < phrase.end()]
        if not named and (number := _CITED_NUMBER.search(phrase[0])):
            named = [Link(phrase.start(), Form.LABEL, _label(folder, number[1] or number[2]))]
        found += [link._replace(anchor=SUBJECT, label=label, is_optional=True) for link in named]
    return found


def _label(folder: str, number: str) -> str:
    return f"decision:{folder}/{number}"
