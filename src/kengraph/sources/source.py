"""The one interface through which a project's files are read."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, Protocol

from kengraph.model.errors import SettingsError
from kengraph.model.settings import SETTINGS_PATH, Settings, parse_settings
from kengraph.sources.decoding import decode

RULES_FOLDER = ".kg/rules"
PRESENT = "present"  # the stamp of a file that is listed only by name
NOT_HELD = "the snapshot does not hold its content"  # an earlier kg did not read this kind of file
# Each is both the stamp of a file or folder that is not available, and the reason that users are given.
OUTSIDE_SPARSE_CHECKOUT = "outside the sparse checkout"
SUBMODULE_NOT_CHECKED_OUT = "a submodule that is not checked out"
SUBMODULE_COMMIT_MISSING = "a submodule whose commit is not here"
ABSENT = frozenset({OUTSIDE_SPARSE_CHECKOUT, SUBMODULE_NOT_CHECKED_OUT, SUBMODULE_COMMIT_MISSING})
MAX_OWN_FILE_SIZE = 1_000_000  # of the settings, a rule file or a .gitignore
LARGEST_FILE = 100_000_000  # whatever the settings say, since they may be untrusted


class UnreadableError(Exception):
    """A file cannot be indexed. The message is the reason, for users."""

    def __init__(self, reason: str, is_transient: bool = False) -> None:
        super().__init__(reason)
        self.is_transient = is_transient  # whether a retry may succeed with no change to the file


class TooLargeError(UnreadableError):
    PREFIX = "too large: "


class Listing(NamedTuple):
    # An equal stamp guarantees equal content. A file whose stamp is None has to be read.
    stamps: dict[str, str | None]
    left_out: list[str]  # folders of dependencies and build output, and second checkouts
    warnings: Sequence[str] = ()
    repositories: Sequence[str] = ()  # the members, if the project is a folder of repositories


class Source(Protocol):
    def own_files(self) -> dict[str, bytes]:
        """Return the settings file and the rule files under `.kg/`, by path."""

    def listing(self, settings: Settings, wanted: Callable[[str], object]) -> Listing:
        """List the files that belong to the project. Those that are not `wanted` have the stamp PRESENT."""

    def read(self, path: str, max_size: int) -> bytes:
        """Return a file's content, as `secrets.read_without_secrets` gives it. Raises UnreadableError."""


def error_for(reason: str) -> UnreadableError:
    """Return the error that a stored reason came from."""
    return (TooLargeError if reason.startswith(TooLargeError.PREFIX) else UnreadableError)(reason)


def check_size(size: int, max_size: int) -> None:
    if size > LARGEST_FILE:
        raise TooLargeError(
            f"{TooLargeError.PREFIX}its size is {size:,} bytes, and kg reads none over {LARGEST_FILE:,}"
        )
    if size > max_size:
        raise TooLargeError(f"{TooLargeError.PREFIX}its size is {size:,} bytes, and max_file_size is {max_size:,}")


def is_own_file(path: str) -> bool:
    return path == SETTINGS_PATH or (path.startswith(RULES_FOLDER + "/") and path.endswith(".tsg"))


def read_own_files(source: Source, paths: Iterable[str]) -> dict[str, bytes]:
    found = {}
    for path in paths:
        try:
            found[path] = source.read(path, LARGEST_FILE)
            if len(found[path]) > MAX_OWN_FILE_SIZE:
                raise UnreadableError(f"it has over {MAX_OWN_FILE_SIZE:,} bytes")
        except UnreadableError as reason:
            raise SettingsError(f"{path} cannot be used: {reason}. Make it a plain, readable text file.") from None
    return found


def settings_in(own_files: dict[str, bytes]) -> Settings:
    return parse_settings(decode(own_files[SETTINGS_PATH])) if SETTINGS_PATH in own_files else Settings()


def blob_id(content: bytes) -> str:
    """Return the id that git gives this content."""
    import hashlib

    return hashlib.sha1(b"blob %d\0%b" % (len(content), content), usedforsecurity=False).hexdigest()
