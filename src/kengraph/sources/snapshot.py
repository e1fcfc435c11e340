"""The files of a snapshot."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from typing import Protocol

from kengraph.model.settings import Settings
from kengraph.sources import trees
from kengraph.sources.past import PastSource
from kengraph.sources.source import NOT_HELD, PRESENT, Listing, check_size, error_for

KEY_PREFIX = "snapshot-"


class Objects(Protocol):
    def load(self, object_id: str) -> bytes: ...

    def close(self) -> None: ...


class SnapshotSource(PastSource):
    def __init__(self, top: str, objects: Objects) -> None:
        self._top = top
        self._objects = objects

    def key(self) -> str:
        return KEY_PREFIX + self._top

    def own_files(self) -> dict[str, bytes]:
        return dict(self._own_files)

    def listing(self, settings: Settings, wanted: Callable[[str], object]) -> Listing:
        """List the files. Those that the settings exclude were already left out when the snapshot was taken."""
        stamps: dict[str, str | None] = {
            path: value if kind != trees.NAME else NOT_HELD if wanted(path) else PRESENT
            for path, (kind, value) in self._files.items()
        }
        return Listing(stamps, self._folders(trees.LEFT_OUT), repositories=self._folders(trees.MEMBER))

    def close(self) -> None:
        self._objects.close()

    def _folders(self, wanted: str) -> list[str]:
        return sorted(path for path, kind, _ in self._entries if kind == wanted)

    def _stored(self, path: str, max_size: int) -> bytes:
        kind, value = self._files.get(path, (trees.NAME, ""))
        if kind != trees.FILE:
            raise error_for(value or NOT_HELD)
        content = self._objects.load(value)
        check_size(len(content), max_size)
        return content

    @cached_property
    def _own_files(self) -> dict[str, bytes]:
        entries = trees.walk(self._top, self._objects.load, lambda folder, _: folder.partition("/")[0] in ("", ".kg"))
        return {path: self._objects.load(value) for path, kind, value in sorted(entries) if kind == trees.OWN_FILE}

    @cached_property
    def _entries(self) -> list[trees.Entry]:
        return list(trees.walk(self._top, self._objects.load, lambda *_: True))

    @cached_property
    def _files(self) -> dict[str, tuple[str, str]]:
        listed = trees.FILE, trees.SKIPPED, trees.NAME
        return {path: (kind, value) for path, kind, value in self._entries if kind in listed}
