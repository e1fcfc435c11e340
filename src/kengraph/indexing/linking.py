"""Link files: a few in this process, straight from the index; many in workers, which get a copy of the facts."""

from __future__ import annotations

import sys
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager

import msgspec

from kengraph.code.facts import Interface
from kengraph.code.languages import is_manifest, language_of
from kengraph.code.resolve.linker import Linker
from kengraph.code.resolve.workspace import FactSource, Workspace
from kengraph.indexing import protocol
from kengraph.indexing.pool import Death, WorkerPool, worker_count
from kengraph.model.rows import Linked
from kengraph.model.settings import Settings
from kengraph.store.files import Files

_RECURSION_LIMIT = 200_000  # the resolver has depth limits of its own, which must be the ones to apply
_WORTH_WORKERS = 200  # files
_BATCH_BYTES = 40_000


def link(
    pending: dict[str, int], files: Files, paths: Collection[str], settings: Settings, jobs: int | None
) -> Iterator[tuple[str, Linked]]:
    """`pending` has the key of each file to link."""
    work = ((path, files.references(file)) for path, file in pending.items())
    if len(pending) < _WORTH_WORKERS or worker_count(jobs) == 1:
        with _deep_recursion():
            yield from zip(pending, _linker(_StoredFacts(files, paths), settings)(work), strict=True)
        return
    texts = {path: text for path in paths if is_manifest(path) and (text := files.text(path)) is not None}
    copy = _CopiedFacts(set(paths), files.all_interfaces(), texts, files.all_publishers(), settings)
    for path, linked in WorkerPool(__name__, copy, Linked, jobs).run(work, _BATCH_BYTES):
        if isinstance(linked, Death):
            raise RuntimeError(f"the process linking {path} died")
        yield path, linked


def serve() -> None:
    with _deep_recursion():
        protocol.serve(_CopiedFacts, lambda copy: _linker(copy, copy.settings))


def _linker(facts: FactSource, settings: Settings) -> Callable[[Iterable[protocol.Job]], Iterator[Linked]]:
    linker = Linker(Workspace(facts, settings))

    def link_each(jobs: Iterable[protocol.Job]) -> Iterator[Linked]:
        for path, references in jobs:
            language = language_of(path)
            assert language is not None
            yield linker.link(path, language, protocol.decode_references(references))

    return link_each


class _StoredFacts:
    def __init__(self, files: Files, paths: Collection[str]) -> None:
        self._files = files
        self.paths = paths
        self.text = files.text
        self.publishers = files.publishers
        self.is_published = files.is_published

    def interface(self, path: str) -> Interface | None:
        stored = self._files.interface(path)
        return protocol.decode_interface(stored) if stored else None


class _CopiedFacts(msgspec.Struct):
    paths: set[str]
    interfaces: dict[str, bytes]
    texts: dict[str, str]
    published: dict[str, list[str]]
    settings: Settings

    def interface(self, path: str) -> Interface | None:
        return protocol.decode_interface(self.interfaces[path]) if path in self.interfaces else None

    def text(self, path: str) -> str | None:
        return self.texts.get(path)

    def publishers(self, name: str) -> list[str]:
        return self.published.get(name, [])

    def is_published(self, name: str) -> bool:
        return name in self.published


@contextmanager
def _deep_recursion() -> Iterator[None]:
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(max(limit, _RECURSION_LIMIT))
    try:
        yield
    finally:
        sys.setrecursionlimit(limit)
