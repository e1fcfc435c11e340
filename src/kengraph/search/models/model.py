"""What search needs of an embedding model."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

from kengraph.text.passages import Passage

Floats: TypeAlias = NDArray[np.float64]


class NoModelError(Exception):
    """The model cannot be had here and now. The message is the cause and the cure, for users."""


class Model(Protocol):
    dimensions: int
    passages_per_step: int  # about a second's work

    def embed_passages(self, passages: Sequence[Passage]) -> Floats:
        """A row for each, of any length, that depends on that passage alone."""

    def embed_query(self, text: str, rarities: Mapping[str, float]) -> Floats:
        """`rarities` has each word of the text with its inverse document frequency."""


def unit(rows: Floats) -> Floats:
    scaled: Floats = rows / np.maximum(np.sqrt((rows * rows).sum(axis=-1, keepdims=True)), 1e-12)
    return scaled
