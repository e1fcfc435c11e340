"""What search needs of an embedding model."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

from kengraph.text import words
from kengraph.text.passages import Passage

Floats: TypeAlias = NDArray[np.float64]


class NoModelError(Exception):
    """The model is unavailable. The message tells users the cause and what to do."""


class Model(Protocol):
    dimensions: int
    passages_per_step: int  # about a second's work

    def embed_passages(self, passages: Sequence[Passage]) -> Floats:
        """Return a vector for each passage. It need not be normalised, and depends on that passage alone."""

    def embed_query(self, text: str, rarities: Mapping[str, float]) -> Floats:
        """`rarities` has each word of the text with its inverse document frequency."""


def unit(rows: Floats) -> Floats:
    scaled: Floats = rows / np.maximum(np.sqrt((rows * rows).sum(axis=-1, keepdims=True)), 1e-12)
    return scaled


def spaced(text: str) -> str:
    """Split the identifiers of a text, since a language model knows only their words."""
    return " ".join(word for token in words.tokens(text) for word in words.parts(token.decode()))
