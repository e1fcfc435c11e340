"""Make lines safe to print, by escaping the control characters that a project's text can contain."""

from __future__ import annotations

import re
from collections.abc import Iterable

from kengraph.model.errors import NameLookupError

# All control characters except tab, Unicode's line breaks, and the marks that reverse the direction of text.
UNPRINTABLE = re.compile(r"[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def joined(lines: Iterable[str]) -> str:
    return "\n".join(map(_escape_controls, lines))


def error_lines(error: Exception) -> list[str]:
    """Split an error into lines.

    Those after the first list suggestions, indented so that none can pass for a result.
    """
    if isinstance(error, OSError) and error.strerror:
        return [f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror}."]
    message = str(error)
    if isinstance(error, NameLookupError):
        for node in error.candidates:
            message = message.replace(node.id, _escape_controls(node.id))
        message = re.sub(r"\n *", "\n  ", message)
    return re.split(r"\n(?=  )", message)


def _escape_controls(line: str) -> str:
    return UNPRINTABLE.sub(lambda found: found[0].encode("unicode_escape").decode(), line)
