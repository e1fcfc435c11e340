"""Open a URL that contains a token.

Every user can read a command line, so the browser is given a file's name instead.
"""

from __future__ import annotations

import webbrowser
from collections.abc import Iterator
from contextlib import contextmanager
from html import escape
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread


@contextmanager
def opened_in_browser(address: str) -> Iterator[None]:
    """Open a file that redirects to the address. It exists during the block, in a folder private to its owner."""
    with TemporaryDirectory(prefix="kengraph-", ignore_cleanup_errors=True) as folder:
        file, target = Path(folder, "open.html"), escape(address)
        file.touch(0o600)
        file.write_text(
            f'<!doctype html>\n<meta charset="utf-8">\n<meta http-equiv="refresh" content="0;url={target}">\n'
            f'<title>KenGraph</title>\n<a href="{target}">Open the graph</a>\n',
            encoding="utf-8",
        )
        # A browser in the terminal returns only when it is closed.
        Thread(target=webbrowser.open, args=[file.as_uri()], daemon=True).start()
        yield
