"""Strip a Jupyter notebook's outputs, which hold plots far larger than its code, and printed secrets."""

from __future__ import annotations

import json
import re

_STRING = r'"[^"\\]*+(?:\\.[^"\\]*+)*+"?'
_RESULTS = re.compile(rf'("(?:outputs|attachments|widgets)"\s*:\s*)(?=[\[{{])|{_STRING}')


def reduced(text: str) -> str:
    """Remove the outputs, keeping the line number of every other line."""
    kept: list[str] = []
    decoder, kept_to, position = json.JSONDecoder(), 0, 0
    while found := _RESULTS.search(text, position):
        position = found.end()
        if found[1]:
            try:
                end = decoder.raw_decode(text, position)[1]
            except (ValueError, RecursionError):
                break  # the extractor will report that it is not a notebook
            kept += text[kept_to : position + 1], "\n" * text.count("\n", position, end)
            kept_to, position = end - 1, end
    return "".join(kept) + text[kept_to:]
