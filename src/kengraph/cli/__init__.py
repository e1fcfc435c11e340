"""The `kg` command. It only translates: arguments into calls of `Project`, and results into text or JSON."""

from __future__ import annotations

import gc
import io
import sys

_BAD_INPUT, _OUR_FAULT, _INTERRUPTED = 2, 70, 130
_OBJECTS_PER_COLLECTION = 200_000


def main() -> None:
    # Loading modules makes many objects and no garbage, and most of a quick command's time is that.
    gc.set_threshold(_OBJECTS_PER_COLLECTION)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(
                encoding=None if stream.isatty() else "utf-8",
                errors="backslashreplace",
                write_through=stream is sys.stderr,
            )
    status = _run()
    gc.freeze()  # or Python would search them all once more as it exits
    sys.exit(status)


def _run() -> int:
    import click

    from kengraph.cli.commands import kg
    from kengraph.cli.output import warn
    from kengraph.model.errors import KenGraphError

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
