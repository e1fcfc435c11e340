"""Scan HTML-like markup for its tags, attributes and `{{ }}` interpolations, keeping their offsets."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

COMMENT = r"<!--.*?(?:-->|\Z)"
TAG_REST = r"""(?:"[^"]*+"|'[^']*+'|[^<>"'])*+>"""  # from the end of a tag's name
_TOKEN = rf"(?s){COMMENT}|<(?P<slash>/?)(?P<name>[A-Za-z][\w:.-]*+){TAG_REST}|\{{\{{(?P<code>(?:(?!\{{\{{).)*?)\}}\}}"
_ATTRIBUTE = r"""([^\s"'=<>/]++)(?:\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'|([^\s"'>]++)))?"""
_RAW_TEXT = ("script", "style")
VOID_ELEMENTS = frozenset(
    {"area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "param", "source", "track", "wbr"}
)


class Span(NamedTuple):
    start: int
    end: int


class Attribute(NamedTuple):
    name: str
    value: Span | None


class StartTag(NamedTuple):
    name: str
    start: int  # of the name
    attributes: list[Attribute]
    is_empty: bool  # no end tag follows


class EndTag(NamedTuple):
    name: str


class RawText(NamedTuple):
    """The content of a `<script>` or a `<style>`."""

    element: str
    content: Span


class Interpolation(NamedTuple):
    code: Span


class Text(NamedTuple):
    content: Span


Token = StartTag | EndTag | RawText | Interpolation | Text


def tokens(markup: str) -> Iterator[Token]:
    pattern, position = re.compile(_TOKEN), 0
    while found := pattern.search(markup, position):
        yield Text(Span(position, found.start()))
        name, position = found["name"], found.end()
        if found["code"] is not None:
            yield Interpolation(Span(*found.span("code")))
        elif found["slash"]:
            yield EndTag(name)
        elif name in _RAW_TEXT and not found[0].endswith("/>"):
            end = markup.find(f"</{name}", position)
            content = Span(position, len(markup) if end < 0 else end)
            yield RawText(name, content)
            position = content.end
        elif name:
            attributes = list(_attributes(markup, found.end("name"), position))
            yield StartTag(name, found.start("name"), attributes, name in VOID_ELEMENTS or found[0].endswith("/>"))
    yield Text(Span(position, len(markup)))


def _attributes(markup: str, start: int, end: int) -> Iterator[Attribute]:
    for found in re.compile(_ATTRIBUTE).finditer(markup, start, end):
        group = found.lastindex or 1
        yield Attribute(found[1], Span(*found.span(group)) if group > 1 else None)
