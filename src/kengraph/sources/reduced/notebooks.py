"""A Jupyter notebook without what running it has left: plots that dwarf its code, and printed secrets."""

from __future__ import annotations

import json
import re

_STRING = r'"[^"\\]*+(?:\\.[^"\\]*+)*+"?'
_RESULTS = re.compile(rf'("(?:outputs|attachments|widgets)"\s*:\s*)(?=[\[{{])|{_STRING}')


def reduced(text: str) -> str:
    """Each line that stays keeps its number."""
    kept: list[str] = []
    decoder, kept_to, position = json.JSONDecoder(), 0, 0
    while found := _RESULTS.search(text, position):
        position = found.end()
        if found[1]:
            try:
                end = decoder.raw_decode(text, position)[1]
            except (ValueError, RecursionError):
                break  # whoever reads its code will say that it is no notebook
            kept += text[kept_to : position + 1], "\n" * text.count("\n", position, end)
            kept_to, position = end - 1, end
    return "".join(kept) + text[kept_to:]
