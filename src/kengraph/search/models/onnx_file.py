"""Read the tensors of an ONNX file in place. The `onnx` package would parse all 23 MB on every search."""

from __future__ import annotations

import mmap
from collections.abc import Iterator
from pathlib import Path

_GRAPH, _INITIALIZER, _FLOAT_DATA, _NAME, _RAW_DATA = 7, 5, 4, 8, 9  # field numbers of the ONNX format


def tensors(onnx_file: Path) -> dict[str, memoryview]:
    """Map each name to its bytes, in the file's order. A tensor that is stored as a list of integers is left out."""
    with onnx_file.open("rb") as file:
        model = memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
    stored = (
        dict(_fields(tensor)) for number, tensor in _fields(dict(_fields(model))[_GRAPH]) if number == _INITIALIZER
    )
    return {
        str(fields[_NAME], "utf-8"): fields[number]
        for fields in stored
        for number in (_RAW_DATA, _FLOAT_DATA)
        if number in fields
    }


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
