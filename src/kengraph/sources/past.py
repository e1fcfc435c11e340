"""What the sources of the past share.

Invariant: the stamp of a file whose content is there is the id of its blob, so it can be compared with an index's.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable

from kengraph.model.settings import Settings
from kengraph.sources.secrets import is_key_file, without_secrets
from kengraph.sources.source import Listing, UnreadableError


class PastSource(ABC):
    @abstractmethod
    def key(self) -> str:
        """Equal keys promise equal files. It can be a part of a file's name."""

    @abstractmethod
    def own_files(self) -> dict[str, bytes]: ...

    @abstractmethod
    def listing(self, settings: Settings, wanted: Callable[[str], object]) -> Listing: ...

    def read(self, path: str, max_size: int) -> bytes:
        if is_key_file(path):
            raise UnreadableError("a key file")
        return without_secrets(path, self._stored(path, max_size))

    @abstractmethod
    def close(self) -> None:
        """Let go of processes and connections. A later read gets new ones."""

    @abstractmethod
    def _stored(self, path: str, max_size: int) -> bytes:
        """Raises UnreadableError."""
