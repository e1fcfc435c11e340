"""A full sentence transformer, run by onnxruntime."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from kengraph.search.models.model import Floats, spaced
from kengraph.text.passages import Passage

_MAX_TOKENS = 192
_MAX_CHARACTERS = 12 * _MAX_TOKENS


class Transformer:
    passages_per_step = 100

    def __init__(self, onnx_file: Path, tokenizer_file: Path) -> None:
        self._tokenizer = Tokenizer.from_file(str(tokenizer_file))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(_MAX_TOKENS)
        onnxruntime.disable_telemetry_events()
        self._session = onnxruntime.InferenceSession(str(onnx_file), providers=["CPUExecutionProvider"])
        self._inputs = [expected.name for expected in self._session.get_inputs()]
        self.dimensions = len(self._embed("a"))

    def embed_query(self, text: str, rarities: Mapping[str, float]) -> Floats:
        return self._embed(text)

    def embed_passages(self, passages: Sequence[Passage]) -> Floats:
        # One at a time: a quantized model scales by its whole batch, so a vector would depend on the other passages.
        texts = (f"{spaced(p.name)} ({spaced(p.context)}). {p.doc}\n{p.body}" for p in passages)
        return np.array(list(map(self._embed, texts)))

    def _embed(self, text: str) -> Floats:
        ids = np.array([self._tokenizer.encode(text[:_MAX_CHARACTERS]).ids], np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        output = self._session.run(None, {name: inputs[name] for name in self._inputs})[0][0]
        return np.asarray(output.mean(axis=0) if output.ndim == 2 else output, np.float64)
