"""Choose the lines that show why a node was found. They are read from the index, so they match its graph."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from itertools import filterfalse

from kengraph.model.graph import Node
from kengraph.query.sites import quote
from kengraph.store.reader import GraphReader, StoredEdge
from kengraph.store.search_tables import SearchTables, stem
from kengraph.text.passages import own_words

_WIDTH = 140  # characters of a snippet's line
_MAX_SCANNED = 200  # lines
_NOT_TEXT = re.compile(r"\W*$|\s*\.\. (?:_.*|[\w:-]+::.*)$")


class Quoter:
    def __init__(self, graph: GraphReader, tables: SearchTables, rarities: Mapping[str, float]) -> None:
        self._graph = graph
        self._tables = tables
        self._prefixes = {_prefix(word): rarity for word, rarity in rarities.items()}

    def extent(self, key: int) -> range:
        """Return a node's line numbers. A section leaves out its title, and ends at the next heading of any level."""
        node, first = self._graph.node(key), self._graph.first_line(key)
        if node.path is None or not first:
            return range(0)
        last = min(node.end_line or first, len(self._graph.lines(node.path)))
        if node.kind in ("heading", "document"):
            first = (node.line or first) + 1 if node.kind == "heading" else 1
            following = self._tables.next_heading(node.path, first - 1)
            last = last if following is None else min(last, following - 1)
        return range(first, last + 1)

    def line_scores(self, lines: Sequence[str]) -> list[float]:
        """Score each line by the query's words that it contains."""
        text, line_scores = "\n".join(lines).lower(), [0.0] * len(lines)
        lowered = text.split("\n")
        for prefix, rarity in self._prefixes.items():
            if prefix in text:
                for index in [index for index, line in enumerate(lowered) if prefix in line]:
                    line_scores[index] += rarity
        return line_scores

    def snippet(self, key: int) -> str:
        """Return a definition's signature, then the line that matches the query best, or else its first words."""
        node = self._graph.node(key)
        if node.path is None:
            return "\n".join(
                self.site(edge, node) for edge in (self._graph.incoming(key) + self._graph.outgoing(key))[:1]
            )
        signature = " ".join(str(node.attrs.get("signature") or "").split())
        extent = self.extent(key)[: None if node.kind == "text" else _MAX_SCANNED]  # a text file has no smaller parts
        source = self._graph.lines(node.path)[extent.start - 1 : extent.stop - 1] if extent else []
        doc_lines = own_words(node.kind, node.attrs).split("\n")
        header = "".join(source[(node.line or 0) - extent.start :][:1]) if signature else None
        lines = [line for line in doc_lines + source if line.strip().rstrip("{:, ") not in signature]
        lines.sort(key=lambda line: line == header)  # it mostly repeats the signature
        line_scores = self.line_scores(lines)
        best = (
            lines[line_scores.index(max(line_scores))]
            if any(line_scores)
            else next(filterfalse(_NOT_TEXT.match, lines), "")
        )
        return "\n".join(filter(None, [_cut(signature, 0), self.shortened(best)]))

    def site(self, edge: StoredEdge, seen_from: Node) -> str:
        place = f"line {edge.line}" if edge.path == seen_from.path else f"{edge.path}:{edge.line}"
        return f"{place}: {quote(self._graph, edge.path, edge.line, edge.column)}".rstrip(": ")

    def shortened(self, line: str, width: int = _WIDTH) -> str:
        """Shorten a long line to the part around the rarest word of the query."""
        text = " ".join(line.split())
        lowered = text.lower()
        rarest = max((word for word in self._prefixes if word in lowered), key=self._prefixes.__getitem__, default="")
        return _cut(text, max(0, min(lowered.find(rarest) - width // 3, len(text) - width)), width)


def _prefix(word: str) -> str:
    """Return the prefix that a word's forms share. The stem may not be one: that of `query` is `queri`."""
    stemmed = stem(word)
    return stemmed if word.startswith(stemmed) else stemmed[:-1]


def _cut(text: str, start: int, width: int = _WIDTH) -> str:
    before, after = "…" if start > 0 else "", "…" if start + width < len(text) else ""
    return before + text[start : start + width] + after
