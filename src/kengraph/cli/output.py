"""Write to the terminal or a pipe: results to stdout, and all else to stderr."""

from __future__ import annotations

import json
import os
import re
import sys
from collections.abc import Callable, Iterable
from typing import Any, TextIO, TypeVar

from kengraph.model.errors import Notice, UsageError
from kengraph.model.serialising import as_json
from kengraph.render.text.lines import UNPRINTABLE, joined

T = TypeVar("T")
_PLACE = re.compile(r"(?m)^( *)(\S+:\d+)(?=  |$)")
_encoder = json.JSONEncoder(ensure_ascii=False, default=as_json)


def print_result(result: T, form: str, as_text: Callable[[T], Iterable[str]]) -> bool:
    return write([json_line(result)]) if form == "json" else print_lines(as_text(result))


def print_lines(lines: Iterable[str]) -> bool:
    text = joined(lines)
    if _shows_colour():
        text = _PLACE.sub("\\1\x1b[36m\\2\x1b[0m", text)
    return write([text, "\n"])


def write(parts: Iterable[str]) -> bool:
    """Write to stdout, and return whether the pipe is still open. A reader such as `head` closing it is fine."""
    if sys.stdout is None:
        return False
    try:
        sys.stdout.writelines(parts)
        sys.stdout.flush()
    except OSError as error:
        _redirect_to_null(sys.stdout)
        if isinstance(error, BrokenPipeError):
            return False
        raise UsageError(f"Cannot write the output: {error.strerror}. Redirect it somewhere else.") from None
    return True


def print_stderr(lines: Iterable[str]) -> None:
    """Write to stderr. A failure is ignored, as there is nowhere left to report it."""
    if sys.stderr is None:
        return
    try:
        print(joined(lines), file=sys.stderr, flush=True)
    except OSError:
        _redirect_to_null(sys.stderr)


def warn(warning: str) -> None:
    print_stderr([f"kg: {warning}" if isinstance(warning, Notice) else f"kg: warning: {warning}"])


def json_line(value: Any) -> str:
    """Encode a value, also escaping non-ASCII control characters.

    Terminals act on those, and some readers split lines at them.
    """
    text = _encoder.encode(value)
    if not text.isascii() or "\x7f" in text:
        text = UNPRINTABLE.sub(lambda found: f"\\u{ord(found[0]):04x}", text)
    return text + "\n"


def _shows_colour() -> bool:
    is_wanted = not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb" and os.name != "nt"
    return is_wanted and sys.stdout is not None and sys.stdout.isatty()


def _redirect_to_null(stream: TextIO) -> None:
    """Discard a failed stream's output. Otherwise Python would retry it at exit, and change the exit status."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
