"""Find the lines that spell an endpoint's path, and have no edge: requests by unknown clients, mocks, docs.

The method is not compared, since the text around a URL seldom shows it.
"""

from __future__ import annotations

import re
from functools import cache

from kengraph.model.graph import Node
from kengraph.model.text_files import TextKind
from kengraph.query.possible import PossibleUse, Wanted, possible_uses
from kengraph.query.unread import UnreadFiles
from kengraph.store.reader import GraphReader

_LITERAL_START = re.compile(r"[\w.~-]*")
_PARAMETER = r"[^/\n]{1,60}"
_QUOTE = "[\"'`]"
_BASE_VARIABLE = r"[$#]?\{+[^{}]*\}+"
_START = rf"(?:(?:^|{_QUOTE}|[\s(])(?:{_BASE_VARIABLE})?|://[^/\s]+)"
_END = rf"/?(?:{_QUOTE}|[?#)\s]|:(?:\s|$)|$)"


def url_spellings(graph: GraphReader, unread: UnreadFiles, endpoint: Node) -> list[PossibleUse]:
    first, *others = map(_literal_start, _segments(endpoint.name))
    words = re.findall(r"\w+", " ".join(others) if any(others) else first)
    if not words:
        return []
    pattern = re.compile(path_pattern(endpoint.name))

    @cache
    def explained_lines(path: str) -> set[int]:
        edges = graph.edges_in(path)
        ends = ((edge, graph.node(edge.target)) for edge in edges if edge.kind in ("consumes", "contains", "imports"))
        return {edge.line for edge, target in ends if edge.kind == "imports" or target.kind == "api_endpoint"}

    return [
        use._replace(name=endpoint.name, kind=use.kind if isinstance(use.kind, TextKind) else TextKind.STRING)
        for use in possible_uses(graph, unread, Wanted(max(words, key=len), None))
        if pattern.search(use.line_text) and explained_lines(use.path).isdisjoint(lines_of_call(graph, use))
    ]


def lines_of_call(graph: GraphReader, use: PossibleUse) -> list[int]:
    """Where a request with this URL may be placed. A long call has its URL on the line after its bracket."""
    above = "".join(graph.lines(use.path)[max(0, use.line - 2) : use.line - 1])
    return [use.line, use.line - 1] if above.rstrip().endswith("(") else [use.line]


def path_pattern(endpoint: str) -> str:
    """A regular expression for the path in an endpoint's name. A client's base URL may have its first segment."""
    segments = _segments(endpoint)
    first, *others = map(_segment_pattern, segments)
    if not any(map(_literal_start, segments[1:])):
        return f"{_START}/{'/'.join([first, *others])}{_END}"
    # Without a slash in front, `name` is only a word in quotes, and `ANYTHING/name` any file's path.
    without_base = "/?" if len(others) > 1 and _literal_start(segments[1]) else "/"
    return f"{_START}(?:/?{first}/|{without_base}){'/'.join(others)}{_END}"


def _segments(endpoint: str) -> list[str]:
    return endpoint.partition(" ")[2].strip("/").split("/")


def _literal_start(segment: str) -> str:
    match = _LITERAL_START.match(segment)
    return match[0] if match else ""


def _segment_pattern(segment: str) -> str:
    literal = _literal_start(segment)
    if literal == segment:
        return re.escape(literal)
    return f"{re.escape(literal)}(?:{_PARAMETER})?" if literal else _PARAMETER
