"""The anchors that GitHub gives a Markdown page, and the form in which it compares them."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter

from kengraph.notes.parsed import Parsed
from kengraph.notes.places import Places

# This is separate from `names.slug_of`, which makes ids. Records store those, so they cannot change with GitHub.
_NOT_IN_ASCII_SLUG = re.compile(r"[^\w\- ]")
_KEPT_CATEGORIES = ("L", "M", "Nd", "Nl", "Pc")
_ENCLOSED_LETTER = re.compile("[\u24b6-\u24e9\U0001f130-\U0001f149\U0001f150-\U0001f169\U0001f170-\U0001f189]")


def slug(heading: str) -> str:
    if heading.isascii():
        return _NOT_IN_ASCII_SLUG.sub("", heading.lower()).replace(" ", "-")
    return "".join(filter(_is_kept, heading.lower())).replace(" ", "-")


def _is_kept(character: str) -> bool:
    is_in_word = unicodedata.category(character).startswith(_KEPT_CATEGORIES) or _ENCLOSED_LETTER.match(character)
    return bool(is_in_word) or character in "- "


def anchor_key(anchor: str) -> str:
    """Normalise an anchor. GitHub ignores case, and only some generated anchors keep an emoji's zero-width joiner."""
    return unicodedata.normalize("NFC", anchor.lower().removeprefix("user-content-").replace("\u200d", ""))


def anchors_of(parsed: Parsed, places: Places) -> dict[str, str]:
    """Map each anchor's key to the local id of its section."""
    anchors, repeats = dict[str, str](), Counter[str]()
    for at, text in sorted(parsed.rendered_headings):
        key = first_choice = anchor_key(slug(text))
        while key in anchors:
            repeats[first_choice] += 1
            key = f"{first_choice}-{repeats[first_choice]}"
        anchors[key] = places.owner(at)
    named = [(heading.at, heading.slug) for heading in parsed.headings if heading.slug]
    for at, name in named + [(anchor.at, anchor.name) for anchor in parsed.anchors if not anchor.is_title]:
        anchors.setdefault(anchor_key(name), places.owner(at))
    return anchors
