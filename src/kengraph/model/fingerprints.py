"""A fingerprint stands for what a node says, apart from its name, its place and its formatting."""

from __future__ import annotations

from hashlib import blake2b

# Users' records hold fingerprints. Raise this with any change to what goes into one.
VERSION = 1


def fingerprint(content: bytes | bytearray) -> int:
    """64 bits, signed, as SQLite stores them."""
    return int.from_bytes(blake2b(content, digest_size=8).digest(), signed=True)


def of_words(text: str) -> int:
    """For prose, and for files that we do not parse: wrapping lines differently changes nothing."""
    return fingerprint(text.encode().translate(None, b" \t\n"))
