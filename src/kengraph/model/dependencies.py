"""What a file's linking looked at, so that an update can tell whom an edit affects.

A dependency is a 32-bit hash of a description. A collision costs one needless relink and nothing else.
"""

from __future__ import annotations

from array import array
from collections.abc import Iterable
from zlib import crc32


def hashed(description: str) -> int:
    return crc32(description.encode())


def on_text(path: str) -> int:
    return hashed(f"text {path}")


def on_node_name(name: str) -> int:
    """Which nodes have a name, where they belong, and what they stand for or inherit from."""
    return hashed(f"node {name}")


def packed(dependencies: Iterable[int]) -> bytes:
    return array("I", dependencies).tobytes()


def touches(changed: set[int], packed_dependencies: bytes) -> bool:
    return not changed.isdisjoint(memoryview(packed_dependencies).cast("I"))
