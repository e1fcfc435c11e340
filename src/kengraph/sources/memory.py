"""A source whose files are strings in memory."""

from __future__ import annotations

from collections.abc import Callable, Mapping

from kengraph.model.settings import Settings
from kengraph.sources.secrets import without_secrets
from kengraph.sources.source import PRESENT, Listing, check_size


class MemorySource:
    def __init__(self, files: Mapping[str, str]) -> None:
        self._files = files

    def own_files(self) -> dict[str, bytes]:
        return {}

    def listing(self, settings: Settings, wanted: Callable[[str], object]) -> Listing:
        return Listing({path: None if wanted(path) else PRESENT for path in self._files}, [])

    def read(self, path: str, max_size: int) -> bytes:
        content = self._files[path].encode(errors="replace")
        check_size(len(content), max_size)
        return without_secrets(path, content)
