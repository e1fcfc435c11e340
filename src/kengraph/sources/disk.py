"""Convert between a project's paths and the file system's, and read files that cannot be trusted.

Invariant: a project's paths are UTF-8 whatever the locale, so that the graph is the same on every host.
"""

from __future__ import annotations

import os
import stat
import sys

from kengraph.sources.source import UnreadableError, check_size

LINK, MISNAMED = "a symbolic link", "its name is not UTF-8"
_NAMES_ARE_UTF8 = sys.getfilesystemencoding() == "utf-8"
# A file can become a link or a pipe after we check it and before we open it.
_SAFE_OPEN_FLAGS = getattr(os, "O_NOFOLLOW", 0) | getattr(os, "O_NONBLOCK", 0)


def from_bytes(name: bytes) -> str:
    return name.decode(errors="surrogateescape")


def from_system(name: str) -> str:
    return name if _NAMES_ARE_UTF8 else from_bytes(os.fsencode(name))


def for_system(path: str) -> str:
    return path if _NAMES_ARE_UTF8 else os.fsdecode(path.encode(errors="surrogateescape"))


def shown_name(name: str) -> str:
    """Return a name for display, with an escape for each byte that is not UTF-8."""
    return name if name.isascii() else name.encode(errors="surrogateescape").decode(errors="backslashreplace")


def read_regular(file: str | os.PathLike[str], max_size: int) -> bytes:
    """Read a file. Raises UnreadableError for anything but a regular file of at most `max_size` bytes."""
    try:
        status = os.lstat(file)
        if not stat.S_ISREG(status.st_mode):
            raise UnreadableError(LINK if stat.S_ISLNK(status.st_mode) else "not a regular file")
        check_size(status.st_size, max_size)
        with open(file, "rb", opener=lambda name, flags: os.open(name, flags | _SAFE_OPEN_FLAGS)) as opened:
            return opened.read(status.st_size) or b""  # if it has grown, the next update sees that
    except OSError as error:
        # Fixing a permission changes the file's stamp, except on Windows, where the cause is often a lock.
        is_transient = os.name == "nt" or not isinstance(error, PermissionError)
        raise UnreadableError(f"unreadable: {error.strerror}", is_transient) from None
