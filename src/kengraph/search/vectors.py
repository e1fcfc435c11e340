"""Keep a vector for each passage in the index, and compare a query's with them all.

Vectors hold small integers, so a dot product is exact and does not depend on the row's position in the table.
"""

from __future__ import annotations

from hashlib import blake2b

import numpy as np
from numpy.typing import NDArray

from kengraph.model.errors import CorruptIndexError
from kengraph.search.catalog import Catalog
from kengraph.search.checksums import CORRUPT_MESSAGE, verified, with_checksum
from kengraph.search.models.model import Floats, Model
from kengraph.search.models.products import product
from kengraph.store.search_tables import SearchTables
from kengraph.text.passages import Passage


def embed_some(tables: SearchTables, model: Model, files: list[tuple[int, int]]) -> int:
    """Embed the first of these files, for about a second. Returns how many files were done."""
    shape, size = _row_shape(model), 0
    rows: dict[int, NDArray[np.void]] = {}
    missing: list[tuple[NDArray[np.void], list[int]]] = []
    new: list[Passage] = []
    for file, count in files:
        if size >= model.passages_per_step:
            break
        size += count
        passages, stored = tables.passages(file), tables.vectors_of(file)
        old = np.frombuffer(verified(stored) if stored else b"", shape)
        known = {digest: index for index, digest in enumerate(old["digest"].tolist())}
        digests = list(map(_digest, passages))
        rows[file] = np.zeros(count, shape)
        rows[file]["digest"] = digests
        kept = [index for index, digest in enumerate(digests) if digest in known]
        rows[file][kept] = old[[known[digests[index]] for index in kept]]
        missing.append((rows[file], [index for index, digest in enumerate(digests) if digest not in known]))
        new += (passages[index] for index in missing[-1][1])
    if new:
        values, lengths = _quantized(model.embed_passages(new))
        start = 0
        for of_file, indexes in missing:
            part = slice(start, start + len(indexes))
            start = part.stop
            of_file["values"][indexes], of_file["length"][indexes] = values[part], lengths[part]
    for file, of_file in rows.items():
        tables.put_vectors(file, with_checksum(of_file.tobytes()))
    return len(rows)


class Vectors:
    """The vectors of one state of the index, in the catalog's order."""

    def __init__(self, tables: SearchTables, catalog: Catalog, model: Model) -> None:
        self._rows = np.empty(len(catalog.keys), _row_shape(model))
        files, starts = np.unique(catalog.files, return_index=True)
        offsets = dict(zip(files.tolist(), (starts * self._rows.itemsize).tolist(), strict=True))
        memory, filled = self._rows.view(np.uint8).data, 0
        for file, stored in tables.all_vectors():
            if file in offsets and offsets[file] + len(rows := verified(stored)) <= len(memory):
                memory[offsets[file] : offsets[file] + len(rows)] = rows
                filled += len(rows)
        if filled != len(memory):
            raise CorruptIndexError(CORRUPT_MESSAGE)

    def cosines(self, query: Floats) -> Floats:
        values, length = _quantized(query)
        table, wanted = self._rows["values"], values.astype(np.float32)
        products = np.empty(len(table), np.float32)
        for start in range(0, len(table), 256):  # few enough to stay in the processor's cache
            np.vecdot(table[start : start + 256].astype(np.float32), wanted, out=products[start : start + 256])
        cosines: Floats = products / (self._rows["length"].astype(np.float64) * length)
        return cosines

    def cosines_with_mean(self, of: NDArray[np.intp], among: NDArray[np.intp]) -> Floats:
        mean = (self._rows["values"][of] / self._rows["length"][of, None].astype(np.float64)).sum(axis=0)
        values, length = _quantized(mean)
        cosines: Floats = np.vecdot(self._rows["values"][among], values.astype(np.float64)) / length
        cosines /= self._rows["length"][among]
        return cosines

    def projected_cosines(self, direction: Floats, projection: NDArray[np.int8], among: NDArray[np.intp]) -> Floats:
        """Compare a unit vector of another space with these passages, which `projection` maps into that space."""
        cosines = np.empty(len(among))
        for start in range(0, len(among), 64):  # few enough to stay in the processor's cache
            rows = product(self.values(among[start : start + 64]), projection).astype(np.float64)
            cosines[start : start + 64] = np.vecdot(rows, direction) / np.maximum(np.sqrt(np.vecdot(rows, rows)), 1)
        return cosines

    def values(self, positions: NDArray[np.intp]) -> NDArray[np.int8]:
        return self._rows["values"][positions]


def _row_shape(model: Model) -> np.dtype[np.void]:
    return np.dtype([("digest", "<u8"), ("length", "<f4"), ("values", "i1", (model.dimensions,))])


def _quantized(vectors: Floats) -> tuple[NDArray[np.int8], Floats]:
    """Scale and round vectors to 8 bits. Also return their lengths, which are never 0."""
    largest = np.maximum(vectors.max(axis=-1, keepdims=True), -vectors.min(axis=-1, keepdims=True))
    vectors *= 127 / np.maximum(largest, 1e-12)
    np.rint(vectors, out=vectors)
    return vectors.astype(np.int8), np.maximum(np.sqrt(np.einsum("...i,...i", vectors, vectors)), 1)


def _digest(passage: Passage) -> int:
    text = "\0".join((passage.node.kind, passage.name, passage.context, passage.doc, passage.body))
    return int.from_bytes(blake2b(text.encode(errors="replace"), digest_size=8).digest())
