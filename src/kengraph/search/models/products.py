"""Multiply matrices on one thread. BLAS starts threads for a large product, and they are slow on a busy machine."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

_ROWS, _DEPTH, _COLUMNS = 16, 384, 32  # of a tile. OpenBLAS keeps to one thread up to 262,144 multiplications.


def product(rows: NDArray[Any], table: NDArray[np.int8]) -> NDArray[np.float32]:
    """Return `rows @ table`, for a table whose sides are multiples of 384."""
    (count, depth), width = rows.shape, table.shape[1]
    height = min(count, _ROWS)
    padded = np.zeros((count + -count % height, depth), np.float32)
    padded[:count] = rows
    left = padded.reshape(-1, 1, height, depth // _DEPTH, _DEPTH).transpose(3, 0, 1, 2, 4)
    right = table.astype(np.float32).reshape(-1, 1, _DEPTH, width // _COLUMNS, _COLUMNS).transpose(0, 1, 3, 2, 4)
    summed: NDArray[np.float32] = (left @ right).sum(axis=0).swapaxes(1, 2).reshape(-1, width)[:count]
    return summed
