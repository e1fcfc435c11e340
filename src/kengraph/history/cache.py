"""The graphs of the past: each a copy of the index, updated against another Source, in `past/` beside it.

Invariant: a graph gets its name only when it is whole, and no name is used twice. So processes need no lock, and a
write-ahead log can never meet a database that is not its own.
"""

from __future__ import annotations

import os
import time
import zlib
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path

from kengraph.history.comparing import Likeness
from kengraph.indexing import pipeline
from kengraph.indexing.progress import Progress
from kengraph.indexing.survey import own_version
from kengraph.model.errors import DamagedIndexError, StorageError
from kengraph.sources.past import PastSource
from kengraph.sources.snapshot import KEY_PREFIX
from kengraph.store.database import Database
from kengraph.store.files import Files
from kengraph.store.local import seal_of

_FOLDER = "past"
_ABANDONED_SECONDS = 86_400  # a draft this old was left by a process that was killed


def find(local: Path, source: PastSource) -> Path | None:
    for path in sorted((local / _FOLDER).glob(f"{source.key()}.{_version()}.*.db")):
        with suppress(OSError):
            os.utime(path)  # its time says when it was last used
            return path
    return None


def build(
    root: Path, local: Path, source: PastSource, copy_index: Callable[[Path], None], progress: Progress | None
) -> Path:
    draft = local / _FOLDER / f"{source.key()}.{_version()}.{os.urandom(4).hex()}.draft"
    database = Database(draft, partial(seal_of, local))
    try:
        draft.parent.mkdir(exist_ok=True)
        copy_index(draft)
        try:
            _restamp(database, root, source)
            pipeline.update(source, database, progress=progress)
        except DamagedIndexError:
            database.discard()
            pipeline.update(source, database, progress=progress)
        database.close()
        return draft.rename(draft.with_suffix(".db"))
    except OSError as error:
        raise StorageError(
            f"Cannot write to {draft.parent}: {error.strerror}. Check its disk's space and permissions."
        ) from None
    finally:
        with suppress(OSError):
            database.discard()


def trim(local: Path, max_size: int, in_use: Path | None = None) -> int:
    """Drop what this version cannot use, then the least recently used down to a size. Returns the bytes freed."""
    sizes = {}
    for path in (local / _FOLDER).glob(f"*-{'?' * 40}.????????.????????.*"):
        with suppress(OSError):
            status = path.stat()
            if path.suffix == ".db" or (path.suffix == ".draft" and status.st_mtime < time.time() - _ABANDONED_SECONDS):
                sizes[path != in_use, -status.st_mtime_ns, path] = status.st_size
    unwanted, total = [], 0
    for (*_, path), size in sorted(sizes.items()):
        is_usable = path.match(f"*.{_version()}.*.db")
        total += size * is_usable
        if path != in_use and (total > max_size or not is_usable):
            unwanted.append(path)
    return _drop(unwanted)


def drop_snapshots_but(local: Path, trees: Iterable[str]) -> int:
    keys = {KEY_PREFIX + tree for tree in trees}
    return _drop(path for path in (local / _FOLDER).glob(f"{KEY_PREFIX}*.db") if path.name.split(".")[0] not in keys)


def _restamp(database: Database, root: Path, source: PastSource) -> None:
    """Give each file that is the same in the past the past's stamp, so that the update does not read it."""
    if not pipeline.is_built(database):
        return
    likeness = Likeness(root, source)
    with database.transaction(write=True):
        files = Files(database)
        for path, file in files.states().items():
            if file.blob_id and likeness.is_same(path, file.blob_id):
                files.set_stamp(file.key, likeness.stamps[path])


def _drop(paths: Iterable[Path]) -> int:
    freed = 0
    for path in list(paths):
        with suppress(OSError):  # another process was first, or has it open on Windows
            size = path.stat().st_size
            Database(path).discard()
            freed += size
    return freed


def _version() -> str:
    return f"{zlib.crc32(own_version().encode()):08x}"
