"""The full-text signal: BM25 over four fields, each with its own weight and its own average length."""

from __future__ import annotations

import math
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kengraph.search.catalog import FIELDS, Catalog, Role, numbers
from kengraph.search.models.model import Floats
from kengraph.search.variants import variants
from kengraph.store.search_tables import SearchTables, stem
from kengraph.text import words

# Name, context, doc and body.
_WEIGHTS = np.array([3.0, 1.0, 2.0, 1.0])
_LENGTH_EFFECTS = np.array([0.5, 0.3, 0.6, 0.6])
_SATURATION = 1.0
_JOINED_PAIR = 0.5  # `time zone` may be written `timezone`
_MAX_WORDS = 64  # of a query. Each costs a look-up, and a pasted page is no better a query than its start.


class Matches(NamedTuple):
    scores: Floats
    rarities: dict[str, float]  # the inverse document frequency of each word of the query


class Bm25:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        # Text files are whole files, and can be thousands. They stay out of the statistics that rank code and notes.
        is_text = catalog.has(Role.TEXT)
        self._is_counted, self._counted = ~is_text, len(is_text) - np.count_nonzero(is_text)
        self._field_weights = _field_weights(catalog.lengths, catalog.lengths[~is_text])
        self._field_weights[is_text] = _field_weights(catalog.lengths[is_text], catalog.lengths[is_text])

    def matches(self, tables: SearchTables, text: str) -> Matches:
        plain, compounds = _terms(text)
        size = len(self._catalog.keys)
        scores, rarities = np.zeros(size), {}
        stems = {stem(word): word for word in plain}
        for term, word in stems.items():
            found, strengths, rarities[term] = self._term(tables, term)
            best = np.zeros(size)
            best[found] = rarities[term] * strengths
            for variant, weight in variants(word).items():
                if variant not in stems:
                    found, strengths, rarity = self._term(tables, variant)
                    best[found] = np.maximum(best[found], weight * min(rarity, rarities[term]) * strengths)
            scores += best
        for term, weight in {stem(word): weight for word, weight in compounds.items()}.items():
            if term not in stems:
                found, strengths, rarity = self._term(tables, term)
                scores[found] += weight * rarity * strengths
        return Matches(scores, {word: rarities[stem(word)] for word in plain})

    def _term(self, tables: SearchTables, term: str) -> tuple[NDArray[np.intp], Floats, float]:
        """Return the positions that have a term, its score in each from 0 to 1, and its inverse document frequency."""
        keys, fields = np.divmod(numbers(tables.occurrences(term)), FIELDS)
        positions, firsts = self._catalog.positions[keys], np.flatnonzero(np.diff(keys, prepend=-1))
        frequencies = np.add.reduceat(self._field_weights[positions, fields], firsts)  # grouped by passage
        count = np.count_nonzero(self._is_counted[positions[firsts]])
        rarity = math.log(1 + (self._counted - count + 0.5) / (count + 0.5))
        return positions[firsts].astype(np.intp), frequencies / (frequencies + _SATURATION), rarity


def _field_weights(lengths: NDArray[np.uint16], peers: NDArray[np.uint16]) -> Floats:
    average = np.maximum(peers.sum(axis=0) / np.maximum(np.count_nonzero(peers, axis=0), 1), 1)
    weights: Floats = _WEIGHTS / (1 - _LENGTH_EFFECTS + _LENGTH_EFFECTS / average * lengths)
    return weights


def _terms(text: str) -> tuple[list[str], dict[str, float]]:
    """Return the query's words, and the identifiers that adjacent words may form, with their weights."""
    tokens = [words.parts(token.decode()) for token in words.tokens(text)]
    split = [word for token in tokens for word in token]
    plain = list(dict.fromkeys(list(filter(words.is_significant, split)) or split))[:_MAX_WORDS]
    pairs = {
        first + second: _JOINED_PAIR for first, second in pairwise(split[:_MAX_WORDS]) if words.is_significant(first)
    }
    wholes = ["".join(token) for token in (*tokens[:_MAX_WORDS], split[:_MAX_WORDS]) if len(token) > 1]
    return plain, pairs | dict.fromkeys(wholes, 1.0)
