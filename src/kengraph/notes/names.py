"""The forms in which names are compared, and the slugs of headings."""

from __future__ import annotations

import re
import unicodedata

_NOT_IN_ASCII_SLUG = re.compile(r"[^\w\- ]")
_NOT_IN_LOOSE_KEY = re.compile(r"[\W_]+")


def folded(name: str) -> str:
    return name.lower() if name.isascii() else unicodedata.normalize("NFC", name.casefold())


def loose(anchor: str) -> str:
    """Reduce an anchor to the characters that a heading's text and every tool's slug for it have in common."""
    return _NOT_IN_LOOSE_KEY.sub("", unicodedata.normalize("NFKD", folded(anchor))) or anchor.strip()


def slug_of(title: str) -> str:
    """Return a heading's slug, as GitHub makes it."""
    title = unicodedata.normalize("NFC", title).lower()
    if title.isascii():
        return _NOT_IN_ASCII_SLUG.sub("", title).replace(" ", "-")
    return "".join(c for c in title if c in "-_ " or unicodedata.category(c)[0] in "LMN").replace(" ", "-")
