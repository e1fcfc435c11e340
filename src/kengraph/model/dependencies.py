"""Record what linking a file looked up, so that an update can tell which files an edit affects.

A dependency is a 32-bit hash of a description. A collision costs one needless relink and nothing else.
"""

from __future__ import annotations

from array import array
from collections.abc import Iterable
from typing import NamedTuple
from zlib import crc32

from kengraph.model.fingerprints import fingerprint

_FEW = 8  # up to this many changes, searching the bytes is faster than unpacking them


def hashed(description: str) -> int:
    return crc32(description.encode())


def on_text(path: str) -> int:
    return hashed(f"text {path}")


def on_node_name(name: str) -> int:
    """Return the dependency on a name: which nodes have it, their containers, and what they alias or inherit from."""
    return hashed(f"node {name}")


def packed(dependencies: Iterable[int]) -> bytes:
    return array("I", dependencies).tobytes()


class Group(NamedTuple):
    """Dependencies that many files share. Its id is a dependency too, which changes when one of them does."""

    digest: int
    members: bytes

    @property
    def id(self) -> int:
        return self.digest & 0xFFFFFFFF


def group_of(dependencies: Iterable[int]) -> Group:
    members = packed(sorted(dependencies))
    return Group(fingerprint(members), members)


def with_groups(changed: set[int], groups: Iterable[Group]) -> set[int]:
    """Add the ids of the groups that contain a changed dependency. Each group must come after those inside it."""
    changed = set(changed)
    needles = _needles(changed)
    for group in groups:
        if _touches(changed, needles, group.members):
            changed.add(group.id)
            needles = _needles(changed)
    return changed


def touched(changed: set[int], by_path: Iterable[tuple[str, bytes]]) -> set[str]:
    """The paths whose packed dependencies include a changed one."""
    needles = _needles(changed)
    return {path for path, used in by_path if _touches(changed, needles, used)}


def _needles(changed: set[int]) -> list[bytes]:
    return [packed([dependency]) for dependency in changed] if len(changed) <= _FEW else []


def _touches(changed: set[int], needles: list[bytes], used: bytes) -> bool:
    if needles:  # a match across two hashes is just a collision
        return any(map(used.__contains__, needles))
    return not changed.isdisjoint(memoryview(used).cast("I"))
