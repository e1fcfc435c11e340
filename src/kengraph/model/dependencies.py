"""What a file's linking looked at, so that an update can tell whom an edit affects.

A dependency is a 32-bit hash of a description. A collision costs one needless relink and nothing else.
"""

from __future__ import annotations

from array import array
from collections.abc import Iterable
from zlib import crc32

_FEW = 8  # changes, up to which searching the bytes is faster than unpacking them


def hashed(description: str) -> int:
    return crc32(description.encode())


def on_text(path: str) -> int:
    return hashed(f"text {path}")


def on_node_name(name: str) -> int:
    """Which nodes have a name, where they belong, and what they stand for or inherit from."""
    return hashed(f"node {name}")


def packed(dependencies: Iterable[int]) -> bytes:
    return array("I", dependencies).tobytes()


def touched(changed: set[int], by_path: Iterable[tuple[str, bytes]]) -> set[str]:
    """The paths whose packed dependencies include a changed one."""
    if len(changed) > _FEW:
        return {path for path, used in by_path if not changed.isdisjoint(memoryview(used).cast("I"))}
    needles = [packed([dependency]) for dependency in changed]  # a match across two hashes is just a collision
    return {path for path, used in by_path for needle in needles if needle in used}
