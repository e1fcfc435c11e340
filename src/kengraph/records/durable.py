"""Safely rewrite a file that users also edit: the records, or the settings.

Invariant: it is only ever replaced whole, by a synced temporary file, under a lock. Readers therefore need no lock, and
a writer that is killed leaves the old file or the new. Its folder may be untrusted, so no link in it is followed and
nothing but a regular file is opened.
"""

from __future__ import annotations

import os
import shutil
import stat
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from kengraph.model.errors import KenGraphError
from kengraph.sources import sparse
from kengraph.sources.replacing import rename_over
from kengraph.sources.source import UnreadableError

# Holds locks and temporary files. The index's folder may be on another disk, or differ between writers.
_SCRATCH = ".kg-tmp"
_WAIT_SECONDS = 30 * 60  # the holder may be building the first index of a huge project, to find a name in it


class DurableFile:
    def __init__(self, path: Path, shown: str, max_size: int, error: type[KenGraphError]) -> None:
        """`shown` is the file's name in messages, and `error` is the exception type for every failure."""
        self.path = path
        self.shown = shown
        self._max_size = max_size
        self._error = error
        self._scratch = path.with_name(_SCRATCH)

    def read(self) -> bytes | None:
        """Return the content, or None if there is no file yet."""
        try:
            status = self._checked_status(self.path.parent, is_folder=True) and self._checked_status(self.path)
            if not status:
                return self._read_absent()
            if status.st_size > self._max_size:
                raise self._error(
                    f"{self.shown} has {status.st_size:,} bytes, and kg reads {self._max_size:,} at most. "
                    "Move a part of it elsewhere."
                )
            return self.path.read_bytes()
        except OSError as error:
            raise self._error(f"Cannot read {self.shown}: {error.strerror}. Check its permissions.") from None

    @contextmanager
    def locked(self) -> Iterator[None]:
        from filelock import FileLock, Timeout

        if sparse.may_be_absent(self.path.absolute()):
            raise self._error(
                f"{self.shown} is outside the sparse checkout, and writing it would lose the content that git has. "
                f"Run `git sparse-checkout add {os.path.relpath(self.path.parent)}` first."
            )
        with ExitStack() as held:
            with self._writing():
                self._make_scratch()
                self._checked_status(lock_file := self._scratch / f"{self.path.name}.lock")
                lock = FileLock(lock_file, timeout=_WAIT_SECONDS)
                held.callback(lock.release, force=True)  # registered before acquiring, so Ctrl-C cannot leak the lock
                try:
                    lock.acquire(poll_interval=0.01)
                except Timeout:
                    raise self._error(f"Another process has kept {self.shown} locked for too long. Stop it.") from None
            yield

    def replace(self, content: bytes) -> None:
        """Replace the file's content. Call it while holding the lock."""
        if len(content) > self._max_size:
            raise self._error(
                f"{self.shown} would have more than the {self._max_size:,} bytes that kg reads, so it was not "
                "changed. Move a part of it elsewhere."
            )
        if os.path.lexists(self.path) and not os.access(self.path, os.W_OK):  # a rename would not check this
            raise self._error(f"{self.shown} is read-only, so it was not changed. Make it writable.")
        temporary = self._scratch / f"{self.path.name}.{os.getpid()}.draft"
        with self._writing():
            for abandoned in self._scratch.glob(f"{self.path.name}.*.draft"):
                abandoned.unlink()
            with _deleted_on_failure(temporary):
                with temporary.open("xb") as stream:
                    with suppress(FileNotFoundError):
                        shutil.copymode(self.path, temporary)
                    stream.write(content)
                    stream.flush()
                    os.fsync(stream.fileno())
                rename_over(temporary, self.path)
        _sync_folder(self.path.parent)

    def _read_absent(self) -> bytes | None:
        folder = self.path.absolute().parent
        blob = sparse.absent_files(folder, self.path.name).get(self.path.name)
        try:
            return sparse.read_absent(folder, blob, self._max_size) if blob else None
        except UnreadableError as reason:
            raise self._error(f"Cannot read {self.shown}: {reason}.") from None

    def _make_scratch(self) -> None:
        for folder in (self.path.parent, self._scratch):
            if not self._checked_status(folder, is_folder=True):
                folder.mkdir(parents=True, exist_ok=True)
        ignore = self._scratch / ".gitignore"
        if not (status := self._checked_status(ignore)) or not status.st_size:
            with _deleted_on_failure(ignore):  # an empty one would not ignore itself
                ignore.write_bytes(b"*\n")

    def _checked_status(self, path: Path, is_folder: bool = False) -> os.stat_result | None:
        """Return a path's status, or None if it does not exist. Raises for a link or the wrong type of file."""
        try:
            status = path.lstat()
        except FileNotFoundError:
            return None
        if (stat.S_ISDIR if is_folder else stat.S_ISREG)(status.st_mode):
            return status
        wanted = "folder" if is_folder else "regular file"
        problem = "is a link, which kg never follows" if stat.S_ISLNK(status.st_mode) else f"is not a {wanted}"
        advice = "Delete it." if path.is_relative_to(self._scratch) else f"Put a {wanted} in its place."
        raise self._error(f"{self.shown if path == self.path else path} {problem}. {advice}")

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            place = f" ({error.filename})" if error.filename else ""
            raise self._error(
                f"Cannot write {self.shown}: {error.strerror}{place}. It was not changed. "
                "Check its folder's permissions and its disk's space, and that no other program holds it open."
            ) from None


@contextmanager
def _deleted_on_failure(path: Path) -> Iterator[None]:
    try:
        yield
    except BaseException:
        with suppress(OSError):
            path.unlink()
        raise


def _sync_folder(folder: Path) -> None:
    """Make the rename survive a power cut. Windows and some file systems cannot do this."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
