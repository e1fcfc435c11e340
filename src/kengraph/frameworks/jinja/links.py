"""Find the requests that a template's links and forms make: by a route's name, or by a path that is written out."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from kengraph.frameworks.jinja.tokens import HOLE, Tag, without_tags
from kengraph.model.endpoints import UNKNOWN_TEXT, named_url

_COMMENT = re.compile(r"<!--(?:(?!<!--).)*?-->", re.DOTALL)
_ELEMENT = re.compile(r"<([a-zA-Z][\w-]*+)[^<>]*+>")
_ATTRIBUTE = re.compile(r"""\s([\w-]++)\s*+=\s*+("[^"]*+"|'[^']*+'|[^\s"'>]++)""")
_HTMX = re.compile(r"(?:data-)?hx-(get|post|put|patch|delete)")
_HOLES = re.compile(f"{HOLE}+")


class Link(NamedTuple):
    offset: int
    method: str  # empty if unknown
    url: str


class _Target(NamedTuple):
    """An attribute that holds a URL."""

    start: int
    end: int
    method: str
    value: str


def links_in(text: str, tags: list[Tag]) -> list[Link]:
    """In the order of the text."""
    targets = list(_targets(_COMMENT.sub(lambda found: " " * len(found[0]), without_tags(text))))
    starts = [target.start for target in targets]
    links = [
        Link(target.start, target.method, _HOLES.sub(UNKNOWN_TEXT, target.value))
        for target in targets
        if target.value.startswith("/") and not target.value.startswith("//")
    ]
    for offset, name in (named for tag in tags for named in _route_names(tag)):
        around = targets[bisect_right(starts, offset) - 1] if targets else None
        is_inside = around and around.start <= offset < around.end and "?" not in around.value[: offset - around.start]
        links.append(Link(offset, around.method if around and is_inside else "", named_url(name)))
    return sorted(links)


def _route_names(tag: Tag) -> Iterator[tuple[int, str]]:
    tokens = tag.tokens
    if tag.name and tag.name.text in ("url", "host_url") and tokens and tokens[0].kind == "string":
        yield tokens[0].offset, tokens[0].text[1:-1]
    for function, bracket, name, after in zip(tokens, tokens[1:], tokens[2:], tokens[3:], strict=False):
        is_whole = name.kind == "string" and after.text in (",", ")")
        if function.text in ("url_for", "url") and bracket.text == "(" and is_whole:
            yield name.offset, name.text[1:-1]


def _targets(markup: str) -> Iterator[_Target]:
    form_method = ""
    for element in _ELEMENT.finditer(markup):
        found = {each[1].lower(): each for each in _ATTRIBUTE.finditer(markup, *element.span())}
        values = {name: each[2].strip("\"'") for name, each in found.items()}
        if (kind := element[1].lower()) == "form":
            form_method = values.get("method", "GET")
        methods = {"formaction": values.get("formmethod", form_method)}
        methods |= {"form": {"action": form_method}, "a": {"href": "GET"}}.get(kind, {})
        for name, each in found.items():
            method = verb[1] if (verb := _HTMX.fullmatch(name)) else methods.get(name)
            if method is not None:
                yield _Target(*each.span(2), method.upper() if method.isalpha() else "", values[name])
