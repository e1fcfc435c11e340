"""Make the three ranked lists of a query."""

from __future__ import annotations

from collections.abc import Collection
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kengraph.search import naming, pagerank, priors, structure
from kengraph.search.bm25 import Bm25
from kengraph.search.catalog import Catalog, Role
from kengraph.search.fusion import ordered
from kengraph.search.models.model import Floats, Model
from kengraph.search.vectors import Vectors
from kengraph.store.reader import GraphReader
from kengraph.store.search_tables import SearchTables

_NEAREST = 1000  # the length of the vector list, in which everything would otherwise be
_MIN_COSINE = 0.1
_SUBSTANCE = 0.1
_CROWDING = 0.05
_EXAMPLES, _FEEDBACK = 3, 0.7  # how many of the best matches the query's vector is moved towards, and how far
_LIKELY = 30  # full-text matches whose names are compared with the query


class Lists(NamedTuple):
    rankings: dict[str, NDArray[np.intp]]  # by signal
    leading: dict[int, str]  # the positions that head every list, each with the reason
    answer: structure.Answer | None
    rarities: dict[str, float]


class Ranker:
    """Good for one state of the index."""

    def __init__(self, catalog: Catalog) -> None:
        self.catalog = catalog
        self.embedding: tuple[Model, Vectors] | None = None
        self._bm25 = Bm25(catalog)
        self._substance = priors.substance(catalog) ** _SUBSTANCE
        self._prose = catalog.has(Role.PROSE)

    def lists(
        self, graph: GraphReader, tables: SearchTables, text: str, signals: Collection[str], allowed: NDArray[np.bool_]
    ) -> Lists:
        matches, prior = self._bm25.matches(tables, text), priors.priors(self.catalog, text)
        scores = {"fts": matches.scores} if "fts" in signals else {}
        if "vector" in signals and self.embedding:
            model, vectors = self.embedding
            cosines = vectors.cosines(model.embed_query(text, matches.rarities))
            scores["vector"] = cosines * (cosines >= _MIN_COSINE) * self._substance
            scores["vector"] = _refined(vectors, scores["vector"], _blended(scores, prior), prior, allowed)
        if "graph" in signals:
            # A change log is a poor answer and a good lead to one, so the prior only half counts against a start.
            relevance, lean = _blended(scores or {"fts": matches.scores}, prior), np.sqrt(prior)
            scores["graph"] = pagerank.spread(self.catalog, relevance * lean) / lean
        answer = structure.answer(graph, text) if "graph" in signals else None
        leading = self._leading(graph, text, answer, matches.scores * prior, allowed)
        prior *= allowed
        rankings = {signal: self._ranking(values * prior, list(leading)) for signal, values in scores.items()}
        return Lists(rankings, leading, answer, matches.rarities)

    def _leading(
        self, graph: GraphReader, text: str, answer: structure.Answer | None, scores: Floats, allowed: NDArray[np.bool_]
    ) -> dict[int, str]:
        def is_allowed(key: int) -> bool:
            return any(allowed[self._positions([key])])

        likely = self.catalog.keys[ordered(scores * allowed, _LIKELY)].tolist()
        leading: dict[int, str] = {}
        for keys, most in naming.exactly_named(graph, text, likely, is_allowed):
            tier = self._positions(keys)
            tier.sort(key=lambda position: (-self.catalog.uses[position], -scores[position], position))
            leading |= dict.fromkeys(tier[:most], "name")
        for key in naming.quoting(graph, text, likely):
            leading.setdefault(self._positions([key])[0], "text")
        if answer:
            leading |= {position: "edge" for position in self._positions(answer.sites) if allowed[position]}
        return leading

    def _ranking(self, scores: Floats, leading: list[int]) -> NDArray[np.intp]:
        scores[leading] = 0
        # Prose shares more words with a question than code does, so each section yields a little more than the last.
        sections = ordered(scores * self._prose)
        scores[sections] *= np.arange(1, len(sections) + 1) ** -_CROWDING
        return np.concatenate([np.array(leading, np.intp), ordered(scores)])

    def _positions(self, keys: Collection[int]) -> list[int]:
        return [position for key in keys if (position := self.catalog.position(key)) is not None]


def _blended(scores: dict[str, Floats], prior: Floats) -> Floats:
    """Ranks forget how far ahead a match is. This sum does not."""
    blend: Floats = np.sum([values / ((values * prior).max(initial=0) or 1) for values in scores.values()], axis=0)
    return blend


def _refined(vectors: Vectors, cosines: Floats, blend: Floats, prior: Floats, allowed: NDArray[np.bool_]) -> Floats:
    """The best matches say in the project's own words what the query said in the user's. This is Rocchio's method."""
    refined, near = np.zeros(len(cosines)), ordered(cosines * prior * allowed, _NEAREST)
    if len(near):
        likeness = np.maximum(0, vectors.cosines_with_mean(ordered(blend * prior, _EXAMPLES), near))
        refined[near] = cosines[near] / cosines.max() + _FEEDBACK * likeness
    return refined
