"""Read a table of token vectors: MiniLM's own, or that of a model2vec model."""

from __future__ import annotations

import mmap
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from kengraph.search.models.model import Floats, unit
from kengraph.search.models.static import StaticModel

_MINILM_TABLE, _MINILM_WIDTH = b"embeddings.word_embeddings.weight_quantized", 384
_FIRST_WORD = 1996  # in BERT's vocabulary. From there on, words are in the order of their frequency.
_GRAPH, _INITIALIZER, _NAME, _RAW_DATA = 7, 5, 8, 9  # field numbers of the ONNX format


def minilm(onnx_file: Path, tokenizer_file: Path) -> StaticModel:
    table = np.frombuffer(_tensor(onnx_file, _MINILM_TABLE), np.uint8).reshape(-1, _MINILM_WIDTH)
    centre = table[_FIRST_WORD::8].mean(axis=0)

    def word_vectors(tokens: NDArray[np.intp], starts: NDArray[np.intp]) -> Floats:
        # The table was not trained to be averaged. A word's rank in the vocabulary gives its rarity, with no corpus.
        rarity = np.log(np.maximum(np.maximum.reduceat(tokens, starts) - _FIRST_WORD + 100, 20)) / 10
        vectors: Floats = unit(np.add.reduceat(table[tokens] - centre, starts)) * rarity[:, None] ** 1.5
        return vectors

    return StaticModel(_tokenizer(tokenizer_file), word_vectors, _MINILM_WIDTH)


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


def _tensor(onnx_file: Path, name: bytes) -> memoryview:
    """Find a tensor in the memory-mapped file. The `onnx` package would parse all 23 MB on every search."""
    with onnx_file.open("rb") as file:
        model = memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
    for number, tensor in _fields(dict(_fields(model))[_GRAPH]):
        if number == _INITIALIZER and bytes((fields := dict(_fields(tensor)))[_NAME]) == name:
            return fields[_RAW_DATA]
    raise ValueError("it has no token table")


def _fields(message: memoryview) -> Iterator[tuple[int, memoryview]]:
    """Yield the number and content of each length-delimited field of a Protocol Buffers message."""
    at = 0

    def varint() -> int:
        nonlocal at
        value, start = 0, at
        while True:
            value |= (message[at] & 127) << 7 * (at - start)
            at += 1
            if message[at - 1] < 128:
                return value

    while at < len(message):
        number, wire_type = divmod(varint(), 8)
        if wire_type == 0:
            varint()
            continue
        size = varint() if wire_type == 2 else 8 if wire_type == 1 else 4
        if wire_type == 2:
            yield number, message[at : at + size]
        at += size
