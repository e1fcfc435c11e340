"""The `kg` command. It only translates: arguments into calls of `Project`, and results into text or JSON."""

from __future__ import annotations

import io
import sys

import click

from kengraph.cli.commands import kg
from kengraph.cli.output import warn
from kengraph.model.errors import KenGraphError

_BAD_INPUT, _OUR_FAULT, _INTERRUPTED = 2, 70, 130


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(
                encoding=None if stream.isatty() else "utf-8",
                errors="backslashreplace",
                write_through=stream is sys.stderr,
            )
    sys.exit(_run())


def _run() -> int:
    try:
        return kg.main(prog_name="kg", standalone_mode=False) or 0
    except click.ClickException as error:
        error.show()
        return _BAD_INPUT
    except (click.Abort, KeyboardInterrupt):
        return _INTERRUPTED
    except Exception as error:
        if "--debug" in sys.argv:
            raise
        if isinstance(error, KenGraphError | OSError):
            warn(f"kg: {error}")
            return _BAD_INPUT
        warn(f"kg: internal error: {error!r}. Run again with --debug to see where.")
        return _OUR_FAULT
