"""The code in a single-file component: its `<script>` blocks."""

from __future__ import annotations

import re

_COMMENT_OR_SCRIPT = r"""(?s)<!--.*?(?:-->|\Z)|<script\b(?:"[^"]*"|'[^']*'|[^>"'])*>(.*?)(?:</script|\Z)"""


def script_blocks(component: str) -> str:
    """Everything outside the scripts becomes blank, so lines and columns stay as they are."""
    kept, end = [], 0
    for found in re.finditer(_COMMENT_OR_SCRIPT, component):
        if found[1] is not None:
            before = component[end : found.start(1)]
            kept += ["\n" * before.count("\n"), " " * len(before.rpartition("\n")[2]), found[1]]
            end = found.end(1)
    return "".join(kept)
