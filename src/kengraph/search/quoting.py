"""Choose the lines that show why a node was found. They come from the index, so they belong to its graph."""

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
        self._beginnings = {_beginning(word): rarity for word, rarity in rarities.items()}

    def extent(self, key: int) -> range:
        """The numbers of its lines. A section's end at the next heading of any level, and leave out its title."""
        node, first = self._graph.node(key), self._graph.first_line(key)
        if node.path is None or not first:
            return range(0)
        last = min(node.end_line or first, len(self._graph.lines(node.path)))
        if node.kind in ("heading", "document"):
            first = (node.line or first) + 1 if node.kind == "heading" else 1
            following = self._tables.next_heading(node.path, first - 1)
            last = last if following is None else min(last, following - 1)
        return range(first, last + 1)

    def worths(self, lines: Sequence[str]) -> list[float]:
        """How much of the query each line has."""
        text, worths = "\n".join(lines).lower(), [0.0] * len(lines)
        lowered = text.split("\n")
        for beginning, rarity in self._beginnings.items():
            if beginning in text:
                for index in [index for index, line in enumerate(lowered) if beginning in line]:
                    worths[index] += rarity
        return worths

    def snippet(self, key: int) -> str:
        """A definition's signature; then the line with most of the query in it, or else its first words."""
        node = self._graph.node(key)
        if node.path is None:
            return "\n".join(
                self.site(edge, node) for edge in (self._graph.incoming(key) + self._graph.outgoing(key))[:1]
            )
        signature = " ".join(str(node.attrs.get("signature") or "").split())
        extent = self.extent(key)[:_MAX_SCANNED]
        source = self._graph.lines(node.path)[extent.start - 1 : extent.stop - 1] if extent else []
        said = own_words(node.kind, node.attrs).split("\n")
        header = "".join(source[(node.line or 0) - extent.start :][:1]) if signature else None
        lines = [line for line in said + source if line.strip().rstrip("{:, ") not in signature]
        lines.sort(key=lambda line: line == header)  # it mostly repeats the signature
        worths = self.worths(lines)
        best = lines[worths.index(max(worths))] if any(worths) else next(filterfalse(_NOT_TEXT.match, lines), "")
        return "\n".join(filter(None, [_cut(signature, 0), self.shortened(best)]))

    def site(self, edge: StoredEdge, seen_from: Node) -> str:
        place = f"line {edge.line}" if edge.path == seen_from.path else f"{edge.path}:{edge.line}"
        return f"{place}: {quote(self._graph, edge.path, edge.line, edge.column)}".rstrip(": ")

    def shortened(self, line: str, width: int = _WIDTH) -> str:
        """Of a long line, the part around the rarest word of the query."""
        text = " ".join(line.split())
        lowered = text.lower()
        rarest = max(
            (word for word in self._beginnings if word in lowered), key=self._beginnings.__getitem__, default=""
        )
        return _cut(text, max(0, min(lowered.find(rarest) - width // 3, len(text) - width)), width)


def _beginning(word: str) -> str:
    """What its forms start with. A stem can end in another letter: that of `query` is `queri`."""
    stemmed = stem(word)
    return stemmed if word.startswith(stemmed) else stemmed[:-1]


def _cut(text: str, start: int, width: int = _WIDTH) -> str:
    return "…" * (start > 0) + text[start : start + width] + "…" * (start + width < len(text))
