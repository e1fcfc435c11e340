"""The Python in a Jupyter notebook's code cells."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from typing import Any

from kengraph.model.text import encodable

_STRING = r'"[^"\\]*(?:\\.[^"\\]*)*"'
_CELL_SOURCE = re.compile(rf'"source"\s*:\s*(\[\s*)?|{_STRING}')
_MAGIC = re.compile(r"(\s*)(?:(?:([\w, ]+=) *)?[%!?][A-Za-z%./!?{$].*|[\w.]+\?\??)")
# These run the rest of their line as Python, after their options.
_MAGIC_AROUND_PYTHON = re.compile(
    r"(\s*(?:[\w, ]+= *)?)%(?:time|timeit|prun|memit|lprun) +(?:-[nrpslfTD] *\S+ +|--?[\w-]+ +)*+(\S.*)"
)
_CELL_MAGICS_AROUND_PYTHON = ("%%time", "%%capture", "%%prun")


def code_cells(notebook: str) -> str:
    """Join the code cells into one script, keeping the line numbers of the notebook's JSON. Raises ValueError."""
    try:
        document = json.loads(notebook)
        metadata, cells = document.get("metadata", {}), list(document["cells"])
        language = metadata.get("kernelspec", {}).get("language") or metadata.get("language_info", {}).get("name")
        sources = ["".join(cell["source"]) if cell["cell_type"] == "code" else "" for cell in cells]
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        raise ValueError("not a Jupyter notebook of format 4") from None
    if language and not str(language).lower().startswith("python"):
        raise ValueError(f"a notebook in {language}, and only those in Python are read")
    lines: list[str] = []
    for source, first_line in zip(sources, _first_lines(notebook, cells), strict=True):
        if source and (not source.startswith("%%") or source.startswith(_CELL_MAGICS_AROUND_PYTHON)):
            lines += [""] * (first_line - 1 - len(lines))
            lines += map(_without_magic, source.removesuffix("\n").replace("\r", "").split("\n"))
    return encodable("\n".join([*lines, ""]))


def _first_lines(notebook: str, cells: list[Any]) -> Iterator[int]:
    """The line on which each cell's source starts. An output can have a `source` key too, so the value is compared."""
    decoder, line, counted_to = json.JSONDecoder(), 1, 0
    keys = (found for found in _CELL_SOURCE.finditer(notebook) if found[0].rstrip("[ \t\n").endswith(":"))
    for cell in cells:
        for key in keys:
            if decoder.raw_decode(notebook, key.start(1) if key[1] else key.end())[0] == cell.get("source"):
                line, counted_to = line + notebook.count("\n", counted_to, key.end()), key.end()
                break
        yield line


def _without_magic(line: str) -> str:
    if magic := _MAGIC_AROUND_PYTHON.fullmatch(line):
        return magic[1] + magic[2]
    if magic := _MAGIC.fullmatch(line):
        return magic[1] + (f"{magic[2]} ..." if magic[2] else "pass")
    return line
