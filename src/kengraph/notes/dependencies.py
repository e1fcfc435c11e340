"""Name the things that linking a note can depend on, and work out which of them an update changed."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator

from kengraph.model import paths
from kengraph.model.dependencies import hashed
from kengraph.notes.facts import decode_interface
from kengraph.notes.names import folded


def on_file_name(path: str) -> int:
    """The dependency on which files and folders have this name, with any suffix, and on their kinds of node."""
    return hashed(f"file {folded(paths.base_name(path)).partition('.')[0]}")


def on_contents(folder: str) -> int:
    return hashed(f"contents {folder}")


def on_anchors(path: str) -> int:
    return hashed(f"anchors {path}")


def on_line_count(path: str) -> int:
    return hashed(f"line count {path}")


def on_published(key: str) -> int:
    return hashed(key)


def changed_paths(before: Collection[str], after: Collection[str], gained_or_lost_node: Iterable[str]) -> Iterator[int]:
    old, new = set(before), set(after)
    moved = (old ^ new) | (paths.folders_of(old) ^ paths.folders_of(new)) if old != new else set()
    moved.update(gained_or_lost_node)
    yield from map(on_file_name, moved)
    yield from map(on_contents, paths.folders_of(moved))


def changed_facts(path: str, before: bytes | None, after: bytes | None) -> set[int]:
    old, new = (decode_interface(side) if side else None for side in (before, after))
    published = set(old.published.items() if old else ()) ^ set(new.published.items() if new else ())
    changed = {on_published(key) for key, _ in published}
    if not (old and new and old.anchors == new.anchors and old.github_anchors == new.github_anchors):
        changed.add(on_anchors(path))
    if not (old and new and old.line_count == new.line_count):
        changed.add(on_line_count(path))
    return changed
