"""Features for words that are alike without being the same, such as `picture` in a query and `image` in a name."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, islice

import numpy as np

from kengraph.model.graph import Node
from kengraph.search.models.model import Floats, unit
from kengraph.search.models.static import StaticModel, embedded_words
from kengraph.store.reader import GraphReader
from kengraph.store.search_tables import stem
from kengraph.text import words

_FIELDS = ("name", "place", "summary", "signature")
_MAX_WORDS = 16  # of a field
_MAX_CHARACTERS = 15 * _MAX_WORDS
_OPENING_LINES = 6
_SENTENCE_END = re.compile(r"\.\s|\n\s*\n")
_UNRELATED, _RELATED = 0.2, 0.5  # cosines of two words
_WORDS = words.TokenCache(embedded_words)


def likeness(
    model: StaticModel, graph: GraphReader, rarities: Mapping[str, float], nodes: Sequence[Node]
) -> Iterator[tuple[str, Floats]]:
    """Match each word of the query with the closest word of a field, and the other way round."""
    numbers = {word: number for number, word in enumerate(["", *rarities])}  # an empty field has the empty word

    def listed(text: str) -> list[int]:
        found = dict.fromkeys(chain.from_iterable(map(_WORDS.__getitem__, words.tokens(text[:_MAX_CHARACTERS]))))
        return [numbers.setdefault(word, len(numbers)) for word in islice(found, _MAX_WORDS)] or [0]

    by_node = [list(map(listed, _texts(graph, node))) for node in nodes]
    vectors, asked = model.vectors(list(numbers)), slice(1, len(rarities) + 1)
    directions, stems = unit(vectors), np.array(list(map(stem, numbers)))
    importance, shares = np.vecdot(vectors, directions), np.array(list(rarities.values())) / sum(rarities.values())
    cosines = np.where(stems[asked, None] == stems, 1, np.vecdot(directions[asked, None], directions).clip(0))
    closest = {}
    for field, lists in zip(_FIELDS, zip(*by_node, strict=True), strict=True):
        flat, starts = np.fromiter(chain(*lists), np.intp), np.cumsum([0, *map(len, lists[:-1])])
        closest[field] = np.maximum.reduceat(cosines[:, flat], starts, axis=1)
        covered, total = cosines[:, flat].max(axis=0), np.add.reduceat(importance[flat], starts)
        yield f"{field} like the words", np.add.reduceat(covered * importance[flat], starts) / np.maximum(total, 1)
        if field == "name":
            yield "name's least like word", np.minimum.reduceat(covered, starts)
    closest["name or place"] = np.maximum(closest["name"], closest["place"])
    closest["name or summary"] = np.maximum(closest["name"], closest["summary"])
    closest["any"] = np.max(list(closest.values()), axis=0)
    for field, found in closest.items():
        yield f"words like {field}", np.vecdot(found.T, shares)
        yield (
            f"words related to {field}",
            np.vecdot(((found.T - _UNRELATED) / (_RELATED - _UNRELATED)).clip(0, 1), shares),
        )
    yield "words like any, unweighted", closest["any"].mean(axis=0)
    yield "least like word", closest["any"].min(axis=0)


def _texts(graph: GraphReader, node: Node) -> tuple[str, ...]:
    """Return a node's text for each of the fields."""
    owner = node.id.partition("::")[2].partition("(")[0].rpartition(".")[0]
    file = (node.path or "").rpartition(".")[0].split("/")[-3:]
    opening = str(node.attrs.get("doc") or "")
    if node.kind == "heading" and node.path and node.line:
        opening = "\n".join(graph.lines(node.path)[node.line : node.line + _OPENING_LINES]).lstrip("=-~^*#\"'`+\r\n ")
    summary = _SENTENCE_END.split(opening[:_MAX_CHARACTERS], maxsplit=1)[0]
    return node.name, " ".join([owner, *file]), summary, str(node.attrs.get("signature") or "")
