"""Read a JSON Canvas, as Obsidian saves it. Its text is its cards written out as Markdown, from the top left."""

from __future__ import annotations

import json
from typing import Any

from kengraph.model.text import encodable
from kengraph.notes.dialects import Dialect
from kengraph.notes.parsed import Anchor, Form, Link, Parsed
from kengraph.notes.readers.markdown import read_markdown

_BETWEEN_CARDS = "\n\n"


def read_canvas(text: str, dialect: Dialect) -> Parsed:
    try:
        canvas = json.loads(text) if text.strip() else {}
        cards, arrows = _listed(canvas, "nodes"), _listed(canvas, "edges")
    except (ValueError, RecursionError) as error:
        line, reason = getattr(error, "lineno", 1), getattr(error, "msg", None) or error
        problem = f"it is not a valid canvas ({reason}), so its cards are left out. Fix its JSON, or restore it"
        return Parsed("", problem=(line, problem))
    # A card's text is shown unchanged, so turn off the dialect features that rewrite the layout.
    dialect = dialect._replace(has_indented_code=True, has_admonitions=False)
    whole, texts, at = Parsed(""), [], 0
    # The file's own order is the order of stacking, which changes whenever a card is brought to the front.
    for item in [*sorted(cards, key=_position), *arrows]:
        if card_id := _text(item, "id"):
            whole.anchors.append(Anchor(at, card_id))
        for part in _parts(item, dialect):
            whole.links += [link._replace(at=link.at + at) for link in part.links if _leaves_card(link)]
            whole.hidden += [(start + at, end + at) for start, end in part.hidden]
            texts.append(part.text)
            at += len(part.text) + len(_BETWEEN_CARDS)
    whole.text = _BETWEEN_CARDS.join(texts)
    return whole


def _parts(item: dict[str, Any], dialect: Dialect) -> list[Parsed]:
    """Each card is parsed alone, so that a fence left open in one hides nothing in the next."""
    parts = [Parsed(words) for key in ("label", "url") if (words := _text(item, key))]
    if markdown := _text(item, "text"):
        parts.append(read_markdown(markdown, dialect))
    for path in filter(None, (_text(item, "file"), _text(item, "background"))):
        subpath = _text(item, "subpath")
        shown = f"![[{path}{subpath}]]"
        link = Link(0, Form.PATH, "/" + path.lstrip("/"), subpath.removeprefix("#"), is_embed=True)
        parts.append(Parsed(shown, hidden=[(0, len(shown))], links=[link]))
    return parts


def _leaves_card(link: Link) -> bool:
    """Whether a link leads out of its card. A card's headings are not nodes, so a link to one has no target."""
    return bool(link.target)


def _listed(canvas: Any, key: str) -> list[dict[str, Any]]:
    if not isinstance(canvas, dict):
        raise ValueError("it is not a JSON object")
    items = canvas.get(key) or []
    if not isinstance(items, list) or not all(isinstance(item, dict) for item in items):
        raise ValueError(f"`{key}` is not a list of objects")
    return items


def _position(card: dict[str, Any]) -> tuple[float, float, str]:
    y, x = (value if isinstance(value := card.get(axis), int | float) else 0 for axis in "yx")
    return y, x, _text(card, "id")


def _text(item: dict[str, Any], key: str) -> str:
    value = item.get(key)
    return encodable(value).replace("\r\n", "\n").replace("\r", "\n").rstrip() if isinstance(value, str) else ""
