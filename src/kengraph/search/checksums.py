"""SQLite does not notice corruption inside a blob, so search's own blobs end in a checksum."""

from __future__ import annotations

from zlib import crc32

from kengraph.model.errors import CorruptIndexError

CORRUPT_MESSAGE = "The search tables of the index are corrupt. Run `kg index --rebuild`."
_SIZE = 4


def with_checksum(content: bytes) -> bytes:
    return content + crc32(content).to_bytes(_SIZE)


def verified(stored: object) -> memoryview:
    """Return the content. A wrong checksum raises, which rebuilds the whole index, since more may be corrupt."""
    if isinstance(stored, bytes):
        content = memoryview(stored)[:-_SIZE]
        if crc32(content).to_bytes(_SIZE) == stored[-_SIZE:]:
            return content
    raise CorruptIndexError(CORRUPT_MESSAGE)
