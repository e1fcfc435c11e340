"""Link files: a few in this process, straight from the index; many in workers, which read a copy of the facts."""

from __future__ import annotations

import gc
import os
import sys
from collections.abc import Callable, Collection, Generator, Iterable, Iterator
from contextlib import closing, contextmanager
from itertools import starmap
from pathlib import Path
from typing import TypeVar

import msgspec

from kengraph.code.facts import Interface
from kengraph.code.resolve.linker import Linker
from kengraph.code.resolve.workspace import Workspace
from kengraph.frameworks import frameworks_for
from kengraph.frameworks.file_types import is_manifest, language_named
from kengraph.indexing import codec
from kengraph.indexing.preludes import Preludes
from kengraph.model.errors import KenGraphError
from kengraph.model.rows import Linked
from kengraph.model.settings import Settings
from kengraph.store.database import Database
from kengraph.store.files import Files
from kengraph.store.link_inputs import LinkInputs, link_inputs
from kengraph.workers import limits, messages
from kengraph.workers.pool import WorkerFailure, WorkerPool, worker_count

A = TypeVar("A")
T = TypeVar("T")
_RECURSION_LIMIT = 200_000  # so that the resolver reaches its own depth limits first
_MIN_FILES_FOR_WORKERS = 500  # fewer take about as long to link as workers take to start and to load the same stubs
_BATCH_BYTES = 40_000
# A linker is dropped once it holds so many of Python's memory blocks, which average 80 bytes. Each worker needs the
# project's core for itself, and they share the rest.
_OWN_BLOCKS, _SHARED_BLOCKS = 2_500_000, 11_000_000
# Of that limit, where the next top-level folder starts. Packages in one folder often share a core that is slow to load.
_SHARE_BETWEEN_FOLDERS = 0.5


def link(
    pending: dict[str, int],
    database: Database,
    preludes: Preludes,
    paths: Collection[str],
    settings: Settings,
    services: list[str],
    jobs: int | None,
) -> Generator[tuple[str, Linked]]:
    """Link the files in `pending`, which maps their paths to their keys."""
    files = Files(database)
    work = ((path, files.references(file)) for path, file in pending.items())
    languages = {path: files.language(path) for path in pending}
    if len(pending) < _MIN_FILES_FOR_WORKERS or worker_count(jobs) == 1:
        with deep_recursion():
            facts = StoredFacts(files, preludes.get, paths)
            yield from zip(pending, _Linking(facts, settings, services, languages).link_all(work), strict=True)
        return
    preludes.store_all()
    with link_inputs(database, list(filter(is_manifest, paths))) as inputs:
        setup = _WorkerSetup(os.fsencode(inputs), set(paths), settings, services, languages, worker_count(jobs))
        with closing(WorkerPool(__name__, setup, Linked, jobs).run(work, _BATCH_BYTES)) as outcomes:
            for path, outcome in outcomes:
                if isinstance(outcome, WorkerFailure):
                    raise KenGraphError(
                        f"Linking {path} ran out of memory or time, so the index was not changed. Try `kg index "
                        "--rebuild --jobs 1`, or leave that file out with `kg config exclude`."
                    )
                yield path, outcome


class _WorkerSetup(msgspec.Struct):
    inputs: bytes  # the path of their file
    paths: set[str]
    settings: Settings
    services: list[str]
    languages: dict[str, str | None]  # of the files to link. A path alone does not always tell.
    workers: int


def serve() -> None:
    def start(setup: _WorkerSetup) -> messages.Answer:
        inputs = LinkInputs(Path(os.fsdecode(setup.inputs)))
        facts = StoredFacts(inputs, inputs.prelude, setup.paths)
        linking = _Linking(facts, setup.settings, setup.services, setup.languages, setup.workers)

        def answer(batch: list[limits.Job]) -> messages.Replies[Linked]:
            # Ending the process frees a linker at once. Collecting it would take a quarter of the time of its work.
            return messages.Replies(list(starmap(linking.link, limits.timed(batch, limits.LINKING))), linking.is_full)

        return answer

    with deep_recursion():
        messages.serve(_WorkerSetup, start)


class _Linking:
    """Links files in the order of their paths, in bounded memory. No result depends on what is cached."""

    def __init__(
        self,
        facts: StoredFacts,
        settings: Settings,
        services: list[str],
        languages: dict[str, str | None],
        workers: int = 1,
    ) -> None:
        self._facts = facts
        self._languages = languages
        self._new_linker: Callable[[], Linker] = lambda: Linker(Workspace(facts, settings, services), frameworks_for)
        self._linker = self._new_linker()
        self._blocks_before = sys.getallocatedblocks()
        self._max_blocks = _OWN_BLOCKS + _SHARED_BLOCKS // workers
        self._folder = ""
        self._unweighed_bytes = 0  # linked since the blocks were last counted, which takes a millisecond
        self.is_full = False

    def link_all(self, jobs: Iterable[limits.Job]) -> Iterator[Linked]:
        for job in jobs:
            if self.is_full:
                self._linker, self.is_full = self._new_linker(), False
                gc.collect()  # the old linker is full of cycles, and the collector is paused
                self._blocks_before = sys.getallocatedblocks()
            yield self.link(*job)

    def link(self, path: str, references: bytes) -> Linked:
        language = language_named(self._languages[path])
        assert language is not None
        linked = self._linker.link(path, language, codec.decode_references(references))
        if self._facts.failure:
            raise self._facts.failure
        self._weigh(path, len(references))
        return linked

    def _weigh(self, path: str, size: int) -> None:
        folder = path.partition("/")[0] if "/" in path else ""
        self._unweighed_bytes += size
        if folder != self._folder or self._unweighed_bytes > _BATCH_BYTES:
            limit = self._max_blocks * (1 if folder == self._folder else _SHARE_BETWEEN_FOLDERS)
            self.is_full |= sys.getallocatedblocks() - self._blocks_before > limit
            self._folder, self._unweighed_bytes = folder, 0


class StoredFacts:
    def __init__(
        self, files: Files | LinkInputs, prelude: Callable[[str], bytes | None], paths: Collection[str]
    ) -> None:
        self._files = files
        self._prelude = prelude
        self.paths = paths
        self.failure: Exception | None = None  # from reading the index; the linker would report it as its own bug

    def interface(self, path: str) -> Interface | None:
        stored = self._read(self._files.interface, path)
        return self._read(codec.decode_interface, stored) if stored else None

    def prelude(self, path: str) -> Interface | None:
        stored = self._read(self._prelude, path)
        return self._read(codec.decode_interface, stored) if stored else None

    def text(self, path: str) -> str | None:
        return self._read(self._files.text, path)

    def publishers(self, name: str) -> list[str]:
        return self._read(self._files.publishers, name)

    def is_published(self, name: str) -> bool:
        return self._read(self._files.is_published, name)

    def _read(self, read: Callable[[A], T], argument: A) -> T:
        try:
            return read(argument)
        except Exception as error:
            self.failure = error
            raise


@contextmanager
def deep_recursion() -> Iterator[None]:
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(max(limit, _RECURSION_LIMIT))
    try:
        yield
    finally:
        sys.setrecursionlimit(limit)
