"""Load the model that the setting `search.model` names."""

from __future__ import annotations

import os
import re
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from kengraph.model.errors import SettingsError
from kengraph.search.models import hub, tables
from kengraph.search.models.model import Model, NoModelError

DEFAULT_MODEL, NO_MODEL = "minilm", "none"
_MINILM = "Xenova/all-MiniLM-L6-v2@751bff37182d3f1213fa05d7196b954e230abad9"
_TOKENIZER, _QUANTIZED, _TABLE = "tokenizer.json", "onnx/model_quantized.onnx", "model.safetensors"
_ONNX_FILES = (_QUANTIZED, "onnx/model.onnx", "model.onnx")
_HUB_NAME = re.compile(r"(\w[\w.-]*/\w[\w.-]*)(?:@(\w[\w.-]*))?")


class Chosen(NamedTuple):
    model: Model
    identity: str  # differs whenever the vectors might


def load(setting: str, root: Path, announce: Callable[[str], None]) -> Chosen:
    """Load a model. Raises NoModelError if it is unavailable, and SettingsError if the setting is wrong."""
    name, is_transformer = setting.removeprefix("onnx:"), setting.startswith("onnx:")
    if is_transformer and find_spec("onnxruntime") is None:
        raise NoModelError(f"{setting} needs onnxruntime. Run `pip install 'kengraph[onnx]'`.")
    choices = _ONNX_FILES if is_transformer else (_QUANTIZED,) if name == DEFAULT_MODEL else (_TABLE,)
    if folder := folder_named(setting, root):
        weights = next((folder / file for file in choices if (folder / file).is_file()), None)
        if weights is None or not (folder / _TOKENIZER).is_file():
            raise SettingsError(f"`search.model` names {folder}, which needs {_TOKENIZER} and {' or '.join(choices)}.")
        version = [(file.stat().st_size, file.stat().st_mtime_ns) for file in (weights, folder / _TOKENIZER)]
    elif on_hub := _HUB_NAME.fullmatch(_MINILM if name == DEFAULT_MODEL else name):
        folder = hub.fetched(on_hub[1], on_hub[2] or "main", [_TOKENIZER, choices[0]], announce)
        weights, version = folder / choices[0], []
    else:
        raise SettingsError(
            f"`search.model` is {setting!r}, which is neither a folder nor a name such as minishlab/potion-base-8M. "
            "Correct it, or run `kg config --unset search.model`."
        )
    try:
        model = _read(weights, folder / _TOKENIZER, is_transformer)
    except Exception as error:  # the tokenizer and the runtime raise plain exceptions
        raise NoModelError(
            f"the model in {folder} cannot be read ({error}). Replace its files, or change `search.model`."
        ) from None
    return Chosen(model, f"{setting} {version or folder.name}")


def folder_named(setting: str, root: Path) -> Path | None:
    name = setting.removeprefix("onnx:")
    folder = root / os.path.expanduser(name)
    return folder if name != DEFAULT_MODEL and os.path.isdir(folder) else None


def _read(weights: Path, tokenizer: Path, is_transformer: bool) -> Model:
    if is_transformer:
        from kengraph.search.models.transformer import Transformer

        return Transformer(weights, tokenizer)
    return tables.model2vec(weights, tokenizer) if weights.name == _TABLE else tables.minilm(weights, tokenizer)
