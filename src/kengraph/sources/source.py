"""The one interface through which a project's files are read."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple, Protocol

from kengraph.model.settings import SETTINGS_PATH, Settings, parse_settings
from kengraph.sources.decoding import decode

RULES_FOLDER = ".kg/rules"
PRESENT = "present"  # the stamp of a file that is listed only by name


class UnreadableError(Exception):
    """A file cannot be indexed. The message is the reason, for users."""


class Listing(NamedTuple):
    # An equal stamp promises equal content. None promises nothing, so the file has to be read.
    stamps: dict[str, str | None]
    left_out: list[str]  # folders of dependencies and build output


class Source(Protocol):
    def own_files(self) -> dict[str, bytes]:
        """The settings and the rule files under `.kg/`, by path."""

    def listing(self, settings: Settings, wanted: Callable[[str], object]) -> Listing:
        """The files that belong to the project. Those that are not wanted have the stamp PRESENT."""

    def read(self, path: str, max_size: int) -> bytes:
        """As `secrets.without_secrets` leaves it. Raises UnreadableError."""


def check_size(size: int, max_size: int) -> None:
    if size > max_size:
        raise UnreadableError(f"too large: its size is {size:,} bytes, and max_file_size is {max_size:,}")


def settings_in(own_files: dict[str, bytes]) -> Settings:
    return parse_settings(decode(own_files[SETTINGS_PATH])) if SETTINGS_PATH in own_files else Settings()


def blob_id(content: bytes) -> str:
    """The id that git gives this content."""
    import hashlib

    return hashlib.sha1(b"blob %d\0%b" % (len(content), content), usedforsecurity=False).hexdigest()
