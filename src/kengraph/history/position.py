"""Detect a change of HEAD or branch since the last update. Every reading command checks, so this imports little."""

from __future__ import annotations

import json
from contextlib import suppress
from pathlib import Path

from kengraph.sources.head import Head
from kengraph.sources.replacing import replace_file

_FILE = "head.json"  # not in the index, which a rebuild empties


def has_moved(local: Path, head: Head | None) -> bool:
    """Whether HEAD has moved. The first call only records it: a first index must be quick, and git has that commit."""
    try:
        return (local / _FILE).read_bytes() != _encoded(head) and head is not None
    except OSError:
        remember(local, head)
        return False


def remember(local: Path, head: Head | None) -> None:
    with suppress(OSError):  # without it we miss an automatic snapshot, which is no reason to fail a query
        replace_file(local / _FILE, _encoded(head))


def _encoded(head: Head | None) -> bytes:
    return json.dumps(head).encode()
