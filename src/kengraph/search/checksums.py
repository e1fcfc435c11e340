"""SQLite does not notice damage inside a blob, so search's own blobs end in a checksum."""

from __future__ import annotations

from zlib import crc32

from kengraph.model.errors import DamagedIndexError

DAMAGED = "Search's part of the index is damaged. Run `kg index --rebuild`."
_SIZE = 4


def with_checksum(content: bytes) -> bytes:
    return content + crc32(content).to_bytes(_SIZE)


def verified(stored: object) -> memoryview:
    """The content. If that is damaged, the rest of the file may be too, and the error has all of it rebuilt."""
    if isinstance(stored, bytes):
        content = memoryview(stored)[:-_SIZE]
        if crc32(content).to_bytes(_SIZE) == stored[-_SIZE:]:
            return content
    raise DamagedIndexError(DAMAGED)
