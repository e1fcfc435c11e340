"""The file on disk.

Invariant: it is only ever replaced whole, by a synced draft, under a lock, and after it was read without fault.
Readers therefore need no lock, and a writer that is killed leaves the old file or the new.
"""

from __future__ import annotations

import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from kengraph.model.errors import RecordsError
from kengraph.records.collection import Place, Records
from kengraph.records.fields import Record
from kengraph.records.parsing import FORMAT_VERSION, parse, text_of

FILE_NAME = "graph.json"
_WAIT_SECONDS = 30 * 60  # the holder may be building the first index of a huge project, to find a name in it
_LINE_BREAKS = {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}  # to some editors
_encoder = json.JSONEncoder(ensure_ascii=False)


class RecordFile:
    def __init__(self, folder: Path, shown: str | None = None) -> None:
        self.path = folder / FILE_NAME
        self.shown = shown or str(self.path)

    def text(self) -> str | None:
        """None if there is no file yet."""
        if not os.path.lexists(self.path):
            return None
        if self.path.is_symlink() or not self.path.is_file():
            raise RecordsError(f"{self.shown} is a link or no regular file. Put the file itself there.")
        try:
            return text_of(self.path.read_bytes(), self.shown)
        except OSError as error:
            raise RecordsError(f"Cannot read {self.shown}: {error.strerror}. Check its permissions.") from None

    def load(self) -> Records:
        text = self.text()
        return Records() if text is None else parse(text, self.shown)

    @contextmanager
    def editing(self, create: bool = False) -> Iterator[Records]:
        """The present records, which are written back if the block changes them and does not raise."""
        with self.locked():
            records = self.load()
            before = records.copy()
            yield records
            if not records.has_same_content(before) or (create and not self.path.exists()):
                self.write(records)

    @contextmanager
    def locked(self) -> Iterator[None]:
        from filelock import FileLock, Timeout

        with self._reporting():
            lock = FileLock(self._scratch() / "graph.lock", timeout=_WAIT_SECONDS)
            try:
                lock.acquire(poll_interval=0.01)
            except Timeout:
                raise RecordsError(f"Another process has kept {self.shown} locked for too long. End it.") from None
        try:
            yield
        finally:
            lock.release()

    def write(self, records: Records) -> None:
        """Call it under the lock."""
        content = _laid_out(records).encode(errors="backslashreplace")  # JSON's own escape, for half a character
        with self._reporting():
            scratch = self._scratch()
            for abandoned in scratch.glob("graph.*.draft"):
                abandoned.unlink()
            draft = scratch / f"graph.{os.getpid()}.draft"
            with draft.open("xb") as stream:
                with suppress(FileNotFoundError):
                    shutil.copymode(self.path, draft)
                stream.write(content)
                stream.flush()
                os.fsync(stream.fileno())
            draft.replace(self.path)
        _sync_folder(self.path.parent)

    def _scratch(self) -> Path:
        """For the lock and the draft. It ignores itself, and lies beside the file so that every writer finds it."""
        folder = self.path.parent
        is_project = folder.resolve().name == ".kg" and not (folder / "local").is_symlink()
        scratch = folder / ("local" if is_project else ".kg-local")
        if scratch.is_symlink():
            raise RecordsError(f"{scratch} is a link, and kg writes through none. Delete it.")
        scratch.mkdir(parents=True, exist_ok=True)
        ignore = scratch / ".gitignore"
        if not ignore.is_symlink() and not (ignore.exists() and ignore.stat().st_size):
            ignore.write_text("*\n")
        return scratch

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise RecordsError(
                f"Cannot write {self.shown}: {error.strerror}. It is as it was. "
                "Check its folder's permissions and its disk's space."
            ) from None


def _laid_out(records: Records) -> str:
    """Also notes the records' new places."""
    lines = ["{", f'"version": {FORMAT_VERSION},']
    lines += (f"{_json(name)}: {_json(value)}," for name, value in sorted(records.unknown_fields.items()))
    lines.append('"entities": [')
    records.entity_places = _append(records.entities, lines)
    lines += ("],", '"relationships": [')
    records.relationship_places = _append(records.relationships, lines)
    return "\n".join((*lines, "]", "}", ""))


def _append(records: dict[str, Record], lines: list[str]) -> dict[str, Place]:
    """Each comma has a line of its own. So a new record changes no other's line, and git can merge neighbours."""
    places: dict[str, Place] = {}
    for id_ in sorted(records):
        if places:
            lines.append(",")
        lines.append(_json(records[id_]))
        places[id_] = len(lines), 1
    return places


def _json(value: object) -> str:
    text = _encoder.encode(value)
    return text if text.isascii() else text.translate(_LINE_BREAKS)


def _sync_folder(folder: Path) -> None:
    """Makes the rename last through a power cut. Windows and some file systems cannot."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
