"""Read what `benchmarks/ranking` learned: the projection, the priors, and the second stage's words and network."""

from __future__ import annotations

import json
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kengraph.search.models.model import Floats

FILE = Path(__file__).with_name("weights.json")
PROJECTION_FILE = Path(__file__).with_name("projection.npy")


class Network(NamedTuple):
    """A linear model, plus one hidden layer for what depends on several features at once."""

    features: tuple[str, ...]
    direct: Floats  # for each feature
    hidden: Floats  # for each feature and unit
    biases: Floats  # for each unit
    output: Floats  # for each unit

    def scores(self, table: Floats) -> Floats:
        """Score each row. A matrix product would use BLAS, whose threads are slow on a busy machine."""
        units = np.maximum(np.einsum("rf,fu->ru", table, self.hidden) + self.biases, 0)
        scores: Floats = np.einsum("rf,f->r", table, self.direct) + np.einsum("ru,u->r", units, self.output)
        return scores


class Weights(NamedTuple):
    projection: NDArray[np.int8]  # from a stored vector to about what MiniLM's layers would make of the passage
    priors: Mapping[str, float]
    words: Mapping[str, float]  # by stem: how often an answer has the word, where the average word has 1
    network: Network


@cache
def load() -> Weights:
    stored = json.loads(FILE.read_text(encoding="utf-8"))
    rows = np.array(list(stored["features"].values()))
    layer = np.array(stored["biases"]), np.array(stored["output"])
    network = Network(tuple(stored["features"]), rows[:, 0], rows[:, 1:], *layer)
    return Weights(np.load(PROJECTION_FILE), stored["priors"], stored["words"], network)
