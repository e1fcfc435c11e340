"""Reciprocal rank fusion: score(d) = the sum, over the lists that have d, of 1 / (k + its rank there)."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from kengraph.search.models.model import Floats


def ordered(scores: Floats, count: int | None = None) -> NDArray[np.intp]:
    """Return the positions that score above 0, best first. Ties are ordered by position, and so by id."""
    found = np.flatnonzero(scores > 0)
    if count is not None and len(found) > count:
        found = found[scores[found] >= np.partition(scores[found], -count)[-count]]
    return found[np.argsort(-scores[found], kind="stable")][:count]


def ranks_of(ranking: NDArray[np.intp], size: int) -> NDArray[np.intp]:
    """Return each position's rank, counted from 1, or 0 if the list does not have it."""
    ranks = np.zeros(size, np.intp)
    ranks[ranking] = np.arange(1, len(ranking) + 1)
    return ranks


def fused(lists: Iterable[NDArray[np.intp]], size: int, k: int) -> Floats:
    scores = np.zeros(size)
    for ranking in lists:
        scores[ranking] += 1 / (k + np.arange(1, len(ranking) + 1))
    return scores
