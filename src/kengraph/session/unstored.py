"""Tell which files have changed among those whose content the index does not hold, such as pictures and archives."""

from __future__ import annotations

import re
from collections.abc import Collection
from typing import TYPE_CHECKING

from kengraph.sources.source import LARGEST_FILE, UnreadableError, blob_id, settings_in

if TYPE_CHECKING:
    from kengraph.session.session import Session

_BLOB_ID = re.compile(r"[0-9a-f]{40}")


def changed_unstored(old: Session, new: Session, paths: Collection[str]) -> list[str]:
    """Only a commit knows such a file's content, so against a snapshot none counts as changed."""
    if not paths:
        return []
    before, after = _blob_ids(old), _blob_ids(new) if new.revision else None
    source = new.source()

    def differs(path: str) -> bool:
        if after is not None:
            return after.get(path, before[path]) != before[path]
        # The file is hashed here because `git diff` would run the repository's filters.
        try:
            content = source.read(path, LARGEST_FILE)
        except UnreadableError:
            return False
        return blob_id(content) != before[path] and blob_id(content.replace(b"\r\n", b"\n")) != before[path]

    return [path for path in paths if path in before and differs(path)]


def _blob_ids(past: Session) -> dict[str, str]:
    source = past.source()
    stamps = source.listing(settings_in(source.own_files()), bool).stamps
    return {path: stamp for path, stamp in stamps.items() if stamp and _BLOB_ID.fullmatch(stamp)}
