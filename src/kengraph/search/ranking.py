"""Make the three ranked lists of a query."""

from __future__ import annotations

from collections.abc import Collection
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kengraph.search import naming, pagerank, priors, structure
from kengraph.search.bm25 import Bm25, Matches
from kengraph.search.catalog import Catalog, Role
from kengraph.search.fusion import ordered
from kengraph.search.models.minilm import MiniLm
from kengraph.search.models.model import Floats, Model
from kengraph.search.vectors import Vectors
from kengraph.search.weights import Weights
from kengraph.store.reader import GraphReader
from kengraph.store.search_tables import SearchTables

_NEAREST = 1000  # the length of the vector list, which would otherwise hold every passage
_MIN_COSINE = 0.1
_LENGTH_EFFECT = 0.1
_PROSE_DECAY = 0.05
_FEEDBACK_MATCHES, _FEEDBACK = 3, 0.7  # how many of the best matches the query's vector is moved towards, and how far
_MEANING = 1.5  # the weight of the query's meaning in the vector list, where its words have 1
_LIKELY = 30  # full-text matches whose names are compared with the query


class Meaning(NamedTuple):
    """The query as a sentence, which only the default model can read."""

    model: MiniLm
    vectors: Vectors
    direction: Floats
    cosines: Floats  # by position; 0 outside the vector list


class Lists(NamedTuple):
    rankings: dict[str, NDArray[np.intp]]  # by signal
    leading: dict[int, str]  # the positions that head every list, each with the reason
    answer: structure.Answer | None
    matches: Matches
    scores: dict[str, Floats]  # by signal, before the priors
    meaning: Meaning | None


class Ranker:
    """Ranks passages. It is valid for one state of the index."""

    def __init__(self, catalog: Catalog, weights: Weights) -> None:
        self.catalog = catalog
        self.weights = weights
        self.embedding: tuple[Model, Vectors] | None = None
        self._bm25 = Bm25(catalog)
        self._length_weights = priors.length_weights(catalog) ** _LENGTH_EFFECT
        self._prose = catalog.has(Role.PROSE)
        self._last = catalog.has(Role.LAST)

    def lists(
        self, graph: GraphReader, tables: SearchTables, text: str, signals: Collection[str], allowed: NDArray[np.bool_]
    ) -> Lists:
        matches, prior = self._bm25.matches(tables, text), priors.priors(self.catalog, text, self.weights.priors)
        scores = {"fts": matches.scores} if "fts" in signals else {}
        meaning = None
        if "vector" in signals and self.embedding:
            model, vectors = self.embedding
            cosines = vectors.cosines(model.embed_query(text, matches.rarities))
            scores["vector"] = cosines * (cosines >= _MIN_COSINE) * self._length_weights
            near = ordered(scores["vector"] * prior * allowed, _NEAREST)
            scores["vector"] = _refined(vectors, scores["vector"], blended(scores, prior) * prior, near)
            if isinstance(model, MiniLm) and len(near):
                meaning = Meaning(model, vectors, model.meaning(text), np.zeros(len(cosines)))
                found = vectors.projected_cosines(meaning.direction, self.weights.projection, near)
                meaning.cosines[near] = np.maximum(found, 0)
                scores["vector"] += _MEANING * meaning.cosines / (meaning.cosines.max() or 1)
        if "graph" in signals:
            # A change log is a poor answer but a good lead to one, so the prior has half its effect on the seeds.
            relevance, bias = blended(scores or {"fts": matches.scores}, prior), np.sqrt(prior)
            scores["graph"] = pagerank.spread(self.catalog, relevance * bias) / bias
        answer = structure.answer(graph, text) if "graph" in signals else None
        leading = self._leading(graph, text, answer, matches.scores * prior, allowed)
        prior *= allowed
        rankings = {signal: self._ranking(values * prior, list(leading)) for signal, values in scores.items()}
        return Lists(rankings, leading, answer, matches, scores, meaning)

    def _leading(
        self, graph: GraphReader, text: str, answer: structure.Answer | None, scores: Floats, allowed: NDArray[np.bool_]
    ) -> dict[int, str]:
        def is_allowed(key: int) -> bool:
            return any(allowed[self._positions([key])])

        likely = self.catalog.keys[ordered(scores * allowed, _LIKELY)].tolist()
        leading: dict[int, str] = {}
        for keys, most in naming.exactly_named(graph, text, likely, is_allowed):
            tier = self._positions(keys)
            tier.sort(
                key=lambda position: (self._last[position], -self.catalog.uses[position], -scores[position], position)
            )
            leading |= dict.fromkeys(tier[:most], "name")
        for key in naming.quoting(graph, text, likely):
            leading.setdefault(self._positions([key])[0], "text")
        if answer:
            leading |= {position: "edge" for position in self._positions(answer.sites) if allowed[position]}
        return leading

    def _ranking(self, scores: Floats, leading: list[int]) -> NDArray[np.intp]:
        scores[leading] = 0
        # Prose shares more words with a query than code does, so each further section is penalised a little more.
        sections = ordered(scores * self._prose)
        scores[sections] *= np.arange(1, len(sections) + 1) ** -_PROSE_DECAY
        rest = ordered(scores)
        return np.concatenate([np.array(leading, np.intp), rest[~self._last[rest]], rest[self._last[rest]]])

    def _positions(self, keys: Collection[int]) -> list[int]:
        return [position for key in keys if (position := self.catalog.position(key)) is not None]


def blended(scores: dict[str, Floats], prior: Floats) -> Floats:
    """Sum the normalised scores. Unlike ranks, this keeps how far ahead a match is."""
    blend: Floats = np.sum([values / ((values * prior).max(initial=0) or 1) for values in scores.values()], axis=0)
    return blend


def _refined(vectors: Vectors, cosines: Floats, blend: Floats, near: NDArray[np.intp]) -> Floats:
    """Move the query towards its best matches, which use the project's own words for it (Rocchio's method)."""
    refined = np.zeros(len(cosines))
    if len(near):
        similarity = np.maximum(0, vectors.cosines_with_mean(ordered(blend, _FEEDBACK_MATCHES), near))
        refined[near] = cosines[near] / cosines.max() + _FEEDBACK * similarity
    return refined
