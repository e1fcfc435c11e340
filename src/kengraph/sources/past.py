"""What the sources of the past share.

Invariant: the stamp of a file whose content is there is the id of its blob, so it can be compared with an index's.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable

from kengraph.model.graph import RECORDS_PATH
from kengraph.model.settings import Settings
from kengraph.sources.patterns import matcher
from kengraph.sources.secrets import is_key_file, without_secrets
from kengraph.sources.source import Listing, UnreadableError, blob_id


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


class ExcludingSource(PastSource):
    """Another, without the files that some patterns match."""

    def __init__(self, source: PastSource, patterns: tuple[str, ...]) -> None:
        self._source = source
        self._patterns = patterns

    def key(self) -> str:
        kind, _, content = self._source.key().partition("-")
        return f"{kind}-{blob_id(repr((content, self._patterns)).encode())}"

    def own_files(self) -> dict[str, bytes]:
        return self._source.own_files()

    def listing(self, settings: Settings, wanted: Callable[[str], object]) -> Listing:
        whole, is_excluded = self._source.listing(settings, wanted), matcher(self._patterns).match_file
        kept = {path: stamp for path, stamp in whole.stamps.items() if path == RECORDS_PATH or not is_excluded(path)}
        return whole._replace(stamps=kept)

    def close(self) -> None:
        self._source.close()

    def _stored(self, path: str, max_size: int) -> bytes:
        return self._source._stored(path, max_size)
