"""Write to the terminal or a pipe. A project's text can hold control characters, and none of them gets through."""

from __future__ import annotations

import json
import os
import re
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from kengraph.model.serialising import as_json

if TYPE_CHECKING:
    from rich.progress import Progress, TaskID

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_JSON_CONTROL = re.compile(r"[\x7f-\x9f\u2028\u2029]")  # JSON lets these through; some readers split lines at them
_PLACE = re.compile(r"(?m)^( *)(\S+:\d+)(?=  |$)")
_PATIENCE_SECONDS = 0.5  # a shorter update shows no progress bar, and does not pay for loading one
_encoder = json.JSONEncoder(ensure_ascii=False, default=as_json)


def harmless(text: str) -> str:
    return _CONTROL.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def say(lines: Iterable[str]) -> None:
    text = harmless("\n".join(lines))
    if sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.name != "nt":
        text = _PLACE.sub("\\1\x1b[36m\\2\x1b[0m", text)
    write([text, "\n"])


def write(parts: Iterable[str]) -> None:
    """To stdout. A reader that has seen enough, such as `head`, is no error."""
    try:
        sys.stdout.writelines(parts)
        sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python would try again at exit


def warn(text: str) -> None:
    print(harmless(text), file=sys.stderr)


def warn_of(warning: str) -> None:
    warn(f"kg: warning: {warning}")


def json_line(value: Any) -> str:
    text = _encoder.encode(value)
    return (text if text.isascii() else _JSON_CONTROL.sub(lambda found: f"\\u{ord(found[0]):04x}", text)) + "\n"


class ProgressBar:
    def __init__(self) -> None:
        self._shown_from = time.monotonic() + _PATIENCE_SECONDS
        self._bar: Progress | None = None
        self._tasks: dict[str, TaskID] = {}

    def __call__(self, stage: str, done: int, total: int) -> None:
        if self._bar is None:
            if time.monotonic() < self._shown_from:
                return
            from rich.console import Console
            from rich.progress import BarColumn, MofNCompleteColumn, Progress

            columns = "{task.description}", BarColumn(), MofNCompleteColumn(), "files"
            self._bar = Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)
            self._bar.start()
        if stage not in self._tasks:
            self._tasks[stage] = self._bar.add_task(stage)
        self._bar.update(self._tasks[stage], completed=done, total=total)

    def stop(self) -> None:
        if self._bar is not None:
            self._bar.stop()


@contextmanager
def progress_bar() -> Iterator[ProgressBar | None]:
    bar = ProgressBar() if sys.stderr.isatty() else None
    try:
        yield bar
    finally:
        if bar is not None:
            bar.stop()
