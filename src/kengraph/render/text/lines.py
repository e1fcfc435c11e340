"""Make lines safe to print. A project's text can hold control characters, and none of them gets through."""

from __future__ import annotations

import re
from collections.abc import Iterable

from kengraph.model.errors import NameLookupError

# All controls but the tab, Unicode's line breaks, and the marks that reverse the direction of text.
UNPRINTABLE = re.compile(r"[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def joined(lines: Iterable[str]) -> str:
    return "\n".join(map(_spelled_out, lines))


def error_lines(error: Exception) -> list[str]:
    """The lines after the first list what might be meant. They are indented, so that none can pass for a result."""
    if isinstance(error, OSError) and error.strerror:
        return [f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror}."]
    message = str(error)
    if isinstance(error, NameLookupError):
        for node in error.candidates:
            message = message.replace(node.id, _spelled_out(node.id))
        message = re.sub(r"\n *", "\n  ", message)
    return re.split(r"\n(?=  )", message)


def _spelled_out(line: str) -> str:
    return UNPRINTABLE.sub(lambda found: found[0].encode("unicode_escape").decode(), line)
