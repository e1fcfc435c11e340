"""What the sources of the past share.

Invariant: the stamp of a file whose content is there is the id of its blob, so it can be compared with an index's.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Mapping
from functools import partial
from typing import NamedTuple

from kengraph.model import paths
from kengraph.model.graph import RECORDS_PATH
from kengraph.model.settings import Settings
from kengraph.sources.secrets import read_without_secrets
from kengraph.sources.source import Listing, UnreadableError, blob_id, settings_in


class Skipped(NamedTuple):
    reason: str
    blob_id: str | None = None  # if it was read, and its content is the cause


class PastSource(ABC):
    @abstractmethod
    def key(self) -> str:
        """Equal keys promise equal files. It can be a part of a file's name."""

    @abstractmethod
    def own_files(self) -> dict[str, bytes]: ...

    @abstractmethod
    def listing(self, settings: Settings, wanted: Callable[[str], object]) -> Listing: ...

    def read(self, path: str, max_size: int) -> bytes:
        return read_without_secrets(path, max_size, partial(self._stored, path))

    @abstractmethod
    def close(self) -> None:
        """Let go of processes and connections. A later read gets new ones."""

    @abstractmethod
    def _stored(self, path: str, max_size: int) -> bytes:
        """Raises UnreadableError."""


def masked(
    source: PastSource, hidden: Callable[[Collection[str]], Iterable[str]], skipped: Mapping[str, Skipped]
) -> PastSource:
    """Without the files that `hidden` picks, and skipping the files and folders that another state has skipped.

    So what depends on a file that one side could not read is the same on both sides of a comparison.
    """
    stamps = source.listing(settings_in(source.own_files()), bool).stamps
    dropped, reasons = set(hidden(stamps)) - {RECORDS_PATH}, {}
    for path in stamps.keys() - dropped if skipped else ():
        place = next((place for place in (path, *paths.ancestors(path)) if place in skipped), None)
        if place and path != RECORDS_PATH and stamps[path] not in skipped[place]:  # or it is skipped here anyway
            dropped.add(path)
            reasons[place] = skipped[place].reason
    return _MaskedSource(source, dropped, reasons) if dropped else source


class _MaskedSource(PastSource):
    def __init__(self, source: PastSource, dropped: set[str], reasons: dict[str, str]) -> None:
        self._source = source
        self._dropped = dropped
        self._reasons = reasons

    def key(self) -> str:
        kind, _, content = self._source.key().partition("-")
        return f"{kind}-{blob_id(ascii((content, sorted(self._dropped), sorted(self._reasons.items()))).encode())}"

    def own_files(self) -> dict[str, bytes]:
        return self._source.own_files()

    def listing(self, settings: Settings, wanted: Callable[[str], object]) -> Listing:
        whole = self._source.listing(settings, wanted)
        kept = {path: stamp for path, stamp in whole.stamps.items() if path not in self._dropped}
        return whole._replace(stamps=kept | self._reasons)

    def close(self) -> None:
        self._source.close()

    def _stored(self, path: str, max_size: int) -> bytes:
        if path in self._reasons:
            raise UnreadableError(self._reasons[path])
        return self._source._stored(path, max_size)
