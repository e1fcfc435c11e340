"""Notice that HEAD or the branch has changed since the last update. Every reading command asks, so this stays light."""

from __future__ import annotations

import json
from contextlib import suppress
from pathlib import Path

from kengraph.sources.head import Head
from kengraph.sources.replacing import replace_file

_FILE = "head.json"  # not in the index, which a rebuild empties


def has_moved(local: Path, head: Head | None) -> bool:
    """The first look only takes note. A first index must be quick, and git still has the commit that it starts from."""
    try:
        return (local / _FILE).read_bytes() != _encoded(head) and head is not None
    except OSError:
        remember(local, head)
        return False


def remember(local: Path, head: Head | None) -> None:
    with suppress(OSError):  # without it we miss an automatic snapshot, which is no reason to fail a question
        replace_file(local / _FILE, _encoded(head))


def _encoded(head: Head | None) -> bytes:
    return json.dumps(head).encode()
