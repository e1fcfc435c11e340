"""Read a table of token vectors: MiniLM's own, or that of a model2vec model."""

from __future__ import annotations

from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from kengraph.search.models import onnx_file
from kengraph.search.models.minilm import MiniLm
from kengraph.search.models.model import Floats
from kengraph.search.models.static import StaticModel


def minilm(tensors_file: Path, tokenizer_file: Path) -> MiniLm:
    return MiniLm(onnx_file.tensors(tensors_file), _tokenizer(tokenizer_file))


def model2vec(tensors_file: Path, tokenizer_file: Path) -> StaticModel:
    from safetensors.numpy import load_file

    tensors, tokenizer = load_file(tensors_file), _tokenizer(tokenizer_file)
    if "embeddings" not in tensors:
        raise ValueError("it is not a model2vec model; a transformer's name needs `onnx:` before it")
    table = tensors["embeddings"]
    rows = tensors.get("mapping", np.arange(len(table)))
    weights = tensors.get("weights", np.ones(len(rows))).astype(np.float64)
    if table.ndim != 2 or min(len(rows), len(weights)) < tokenizer.get_vocab_size():
        raise ValueError("its table does not fit its tokenizer")
    sample = slice(None, None, len(rows) // 1000 + 1)
    weights /= np.linalg.norm(table[rows[sample]] * weights[sample, None], axis=1).mean() or 1

    def word_vectors(tokens: NDArray[np.intp], starts: NDArray[np.intp]) -> Floats:
        return np.add.reduceat(table[rows[tokens]] * weights[tokens, None], starts)

    return StaticModel(tokenizer, word_vectors, table.shape[1])


def _tokenizer(file: Path) -> Tokenizer:
    tokenizer = Tokenizer.from_file(str(file))
    tokenizer.no_padding()
    return tokenizer
