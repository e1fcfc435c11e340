"""The default model. Passages get a sum of its token vectors, and only the query goes through its six layers.

The layers take milliseconds for one query, but would take many minutes for all of a large project.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from kengraph.search.models.model import Floats, spaced, unit
from kengraph.search.models.products import product
from kengraph.search.models.static import StaticModel

Rows: TypeAlias = NDArray[np.float32]  # one for each token

_WIDTH, _LAYERS, _HEADS, _ZERO = 384, 6, 12, 128
_FIRST_WORD = 1996  # in BERT's vocabulary. From there on, words are in the order of their frequency.
_MAX_TOKENS = 32  # the cost grows with each, and few questions or titles have more
_MAX_CHARACTERS = 12 * _MAX_TOKENS
# The file names each step's bias, but only numbers its matrix. The matrices are in this order, layer by layer.
_STEPS = (
    *("attention.self.query", "attention.self.key", "attention.self.value", "attention.output.dense"),
    *("intermediate.dense", "output.dense"),
)


class MiniLm(StaticModel):
    def __init__(self, tensors: Mapping[str, memoryview], tokenizer: Tokenizer) -> None:
        super().__init__(tokenizer, self._centred, _WIDTH)
        self._tensors = tensors
        self._words = self._table("word")
        self._centre = self._words[_FIRST_WORD::8].mean(axis=0)
        matrices = [name.removesuffix("_scale") for name in tensors if "MatMul" in name and name.endswith("_scale")]
        steps = [f"encoder.layer.{layer}.{step}" for layer in range(_LAYERS) for step in _STEPS]
        self._matrices = dict(zip(steps, matrices, strict=True))

    def meaning(self, text: str) -> Floats:
        """Return the sentence embedding of a text's start, with length 1."""
        *first, last = self._tokenizer.encode(spaced(text[:_MAX_CHARACTERS])).ids
        tokens = [*first[: _MAX_TOKENS - 1], last]
        looked_up = {"word": tokens, "position": list(range(len(tokens))), "token_type": [0]}
        embedded = [
            (self._table(name)[ids].astype(np.float32) - _ZERO)
            * self._floats(f"embeddings.{name}_embeddings.weight_scale")
            for name, ids in looked_up.items()
        ]
        rows = self._normalized("embeddings", sum(embedded[1:], embedded[0]))
        for layer in range(_LAYERS):
            rows = self._layer(f"encoder.layer.{layer}", rows)
        return unit(rows.mean(axis=0, dtype=np.float64))

    def _centred(self, tokens: NDArray[np.intp], starts: NDArray[np.intp]) -> Floats:
        # The table was not trained to be averaged. A word's rank in the vocabulary gives its rarity, with no corpus.
        rarity = np.log(np.maximum(np.maximum.reduceat(tokens, starts) - _FIRST_WORD + 100, 20)) / 10
        vectors: Floats = unit(np.add.reduceat(self._words[tokens] - self._centre, starts)) * rarity[:, None] ** 1.5
        return vectors

    def _layer(self, name: str, rows: Rows) -> Rows:
        queries, keys, values = (
            self._dense(f"{name}.{step}", rows).reshape(len(rows), _HEADS, -1).swapaxes(0, 1) for step in _STEPS[:3]
        )
        scores = queries @ keys.swapaxes(1, 2) * (_WIDTH / _HEADS) ** -0.5
        shares = np.exp(scores - scores.max(axis=-1, keepdims=True))
        attended = (shares / shares.sum(axis=-1, keepdims=True) @ values).swapaxes(0, 1).reshape(rows.shape)
        rows = self._normalized(
            f"{name}.attention.output", rows + self._dense(f"{name}.attention.output.dense", attended)
        )
        inner = self._dense(f"{name}.intermediate.dense", rows)
        inner *= 0.5 + 0.5 * np.tanh(inner * (0.797885 + 0.035677 * inner * inner))  # GELU
        return self._normalized(f"{name}.output", rows + self._dense(f"{name}.output.dense", inner))

    def _dense(self, step: str, rows: Rows) -> Rows:
        matrix = self._matrices[step]
        table = np.frombuffer(self._tensors[f"{matrix}_quantized"], np.int8).reshape(rows.shape[1], -1)
        return product(rows, table) * self._floats(f"{matrix}_scale") + self._floats(f"{step}.bias")

    def _normalized(self, step: str, rows: Rows) -> Rows:
        centred = rows - rows.mean(axis=1, keepdims=True)
        scaled: Rows = centred / np.sqrt((centred * centred).mean(axis=1, keepdims=True))
        return scaled * self._floats(f"{step}.LayerNorm.weight") + self._floats(f"{step}.LayerNorm.bias")

    def _table(self, name: str) -> NDArray[np.uint8]:
        stored = self._tensors[f"embeddings.{name}_embeddings.weight_quantized"]
        return np.frombuffer(stored, np.uint8).reshape(-1, _WIDTH)

    def _floats(self, name: str) -> Rows:
        return np.frombuffer(self._tensors[name], "<f4")
