"""A model that has one vector for each word. A text's vector is a weighted sum of its words'.

Vectors and weights are rounded to integers, so that a sum is exact, whatever the order or the batch.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from itertools import chain, pairwise
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from kengraph.search.models.model import Floats, unit
from kengraph.text import words
from kengraph.text.passages import Passage

# Takes the tokens of some words, and the index at which each word starts. Returns a vector of length about 1 for each.
WordVectors: TypeAlias = Callable[[NDArray[np.intp], NDArray[np.intp]], Floats]

_FIELD_WEIGHTS = np.array([2.0, 1.3, 1.4, 0.9, 1.3])  # name, context, doc, body, and the opening once more
_REPETITION = 0.4  # a word's weight in a field is its count to this power
_OPENING = 300  # characters
_VECTOR_SCALE, _WEIGHT_SCALE = 1024, 16
_UNKNOWN_TOKENS = ("[UNK]", "<unk>")


class StaticModel:
    passages_per_step = 12_000

    def __init__(self, tokenizer: Tokenizer, word_vectors: WordVectors, dimensions: int) -> None:
        self._tokenizer = tokenizer
        self._word_vectors = word_vectors
        self._unknown = {tokenizer.token_to_id(token) for token in _UNKNOWN_TOKENS}
        self.dimensions = dimensions

    def embed_query(self, text: str, rarities: Mapping[str, float]) -> Floats:
        weights = np.array(list(rarities.values()))
        summed: Floats = (unit(self.vectors(list(rarities))) * weights[:, None]).sum(axis=0)
        return summed

    def embed_passages(self, passages: Sequence[Passage]) -> Floats:
        numbers: dict[str, int] = {}
        numbered = words.TokenCache(
            lambda token: [numbers.setdefault(word, len(numbers)) for word in embedded_words(token)]
        )
        fields = [
            list(chain.from_iterable(map(numbered.__getitem__, words.tokens(text)))) if text else []
            for passage in passages
            for text in (passage.name, passage.context, passage.doc, passage.body, _opening(passage))
        ]
        return _summed(fields, self.vectors(list(numbers)).astype(np.int32))

    def vectors(self, vocabulary: list[str]) -> Floats:
        """Return a vector for each word, longer for one that says more, and 0 for an unknown one."""
        encoded = (self._tokenizer.encode(word, add_special_tokens=False).ids for word in vocabulary)
        tokens = [[token for token in word if token not in self._unknown] for word in encoded]
        counts = np.array(list(map(len, tokens)), np.intp)
        vectors, known = np.zeros((len(tokens), self.dimensions)), counts > 0
        if known.any():
            flat = np.fromiter(chain.from_iterable(tokens), np.intp)
            vectors[known] = np.rint(self._word_vectors(flat, (counts.cumsum() - counts)[known]) * _VECTOR_SCALE)
        return vectors


def _summed(fields: list[list[int]], vectors: NDArray[np.int32]) -> Floats:
    """Sum each passage's word vectors. One matrix product would use BLAS threads: 10x slower on a busy machine."""
    size, per_passage = max(1, len(vectors)), len(_FIELD_WEIGHTS)
    numbers = np.fromiter(chain.from_iterable(fields), np.int64)
    pairs = np.repeat(np.arange(len(fields)), list(map(len, fields))) * size + numbers
    pairs, repeats = np.unique(pairs, return_counts=True)
    field, numbers = np.divmod(pairs, size)
    weights = np.rint(_FIELD_WEIGHTS[field % per_passage] * repeats**_REPETITION * _WEIGHT_SCALE).astype(np.int32)
    starts = np.searchsorted(field, np.arange(0, len(fields) + 1, per_passage)).tolist()
    sums = np.empty((len(starts) - 1, vectors.shape[1]))
    for row, (start, stop) in enumerate(pairwise(starts)):
        sums[row] = np.einsum("i,ij", weights[start:stop], vectors.take(numbers[start:stop], axis=0))
    return sums


def embedded_words(token: str) -> list[str]:
    return [word for word in words.parts(token) if words.is_significant(word) and not word.isdigit()]


def _opening(passage: Passage) -> str:
    """Return the start of a passage, which usually summarises it."""
    return passage.body[:_OPENING] if passage.node.kind == "heading" else passage.doc[:_OPENING].partition("\n\n")[0]
