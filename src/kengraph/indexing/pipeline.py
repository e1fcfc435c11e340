"""Find out whether anything changed. Every reading command comes through here, so this module stays light."""

from __future__ import annotations

import json
import os
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from kengraph.code import languages
from kengraph.code.languages.scripts import may_be_script
from kengraph.indexing import processes
from kengraph.manifests.formats import is_manifest
from kengraph.model.graph import RECORDS_PATH
from kengraph.model.settings import SETTINGS_PATH, Settings
from kengraph.model.version import VERSION
from kengraph.notes import suffixes
from kengraph.sources.source import Listing, Source, settings_in
from kengraph.store.database import Database
from kengraph.store.files import Files

if TYPE_CHECKING:
    from kengraph.indexing.pool import IdleWorkers

Progress: TypeAlias = Callable[[str, int, int], None]  # a stage's name, how many files are done, of how many
_SHAPE_THE_INDEX = "code indexing manifests model notes query records search sources store tsg".split()  # noqa: SIM905


class Done(NamedTuple):
    extracted: int = 0
    relinked: int = 0
    removed: int = 0
    warnings: Sequence[str] = ()  # about the files that were read


class Survey(NamedTuple):
    """The source as it stands, short of reading its files."""

    settings: Settings
    rules: dict[str, bytes]
    listing: Listing

    @property
    def meta(self) -> dict[str, str]:
        """What the index must record to be this source's."""
        rules = sum(zlib.crc32(path.encode(errors="replace") + text) for path, text in self.rules.items())
        return {
            "extractor": f"{own_version()} {rules}",
            "settings": repr(self.settings),
            "left_out": json.dumps(self.listing.left_out),
            "warnings": json.dumps(self.listing.warnings),
        }


def update(
    source: Source,
    database: Database,
    rebuild: bool = False,
    jobs: int | None = None,
    progress: Progress | None = None,
    workers: IdleWorkers | None = None,
) -> Done:
    with database.transaction():
        change_count, survey = database.change_count(), _survey(source)
        if not rebuild and _is_current(database, survey):
            return Done()

    with _ready(workers) as workers, database.transaction(write=True):
        from kengraph.indexing.update import Update

        # Another process may have been indexing while we waited for the lock, and have seen later edits than we did.
        if database.change_count() != change_count:
            survey = _survey(source)
        return Update(source, database, survey, jobs, progress or (lambda *_: None)).run(rebuild, workers)


@contextmanager
def _ready(kept: IdleWorkers | None) -> Iterator[IdleWorkers]:
    if kept:
        yield kept
        return
    first = processes.start(processes.EXTRACTING)
    try:
        from kengraph.indexing.pool import IdleWorkers

        yield IdleWorkers(first)
    finally:
        processes.stop(first)


def is_built(database: Database) -> bool:
    with database.transaction():
        return database.meta("extractor") is not None


def is_wanted(path: str) -> bool:
    """Whether a file's content may matter. Of any other file, only the name does."""
    is_read = languages.is_wanted(path) or suffixes.is_wanted(path) or is_manifest(path)
    return is_read or may_be_script(path) or path == RECORDS_PATH


def _survey(source: Source) -> Survey:
    own_files = source.own_files()
    settings = settings_in(own_files)
    own_files.pop(SETTINGS_PATH, None)
    return Survey(settings, own_files, source.listing(settings, is_wanted))


def _is_current(database: Database, survey: Survey) -> bool:
    if any(database.meta(key) != value for key, value in survey.meta.items()):
        return False
    stamps = survey.listing.stamps
    return None not in stamps.values() and Files(database).stamps() == stamps


@cache
def own_version() -> str:
    """A checksum of the code and rules that shape an index, so that no change to them can leave a stale one."""
    checksum, top = 0, os.path.dirname(os.path.dirname(__file__))
    folders = [os.path.join(top, package) for package in _SHAPE_THE_INDEX]
    while folders:
        for entry in sorted(os.scandir(folders.pop()), key=lambda entry: entry.name):
            if not entry.is_dir():
                with open(entry, "rb", buffering=0) as file:
                    checksum = zlib.crc32(file.read(), checksum)
            elif entry.name != "__pycache__":
                folders.append(entry.path)
    return f"{VERSION} {checksum}"
