"""The stubs of languages and frameworks. Each is extracted when linking first asks for it, and then stays stored.

Its facts depend only on kg's own code, so they are also kept in the user's cache, for other projects.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from kengraph.frameworks import preludes_for
from kengraph.frameworks.file_types import language_named, language_of, language_of_prelude
from kengraph.indexing.extraction_messages import Reply
from kengraph.indexing.own_code import own_version
from kengraph.model.errors import KenGraphError, RuleError
from kengraph.store.files import Files
from kengraph.store.rule_cache import RuleCache
from kengraph.workers.limits import Job
from kengraph.workers.pool import WorkerFailure


class Preludes:
    def __init__(
        self,
        files: Files,
        extract: Callable[[Iterator[Job]], Iterable[tuple[str, Reply | WorkerFailure]]],
        release_worker: Callable[[], None],
    ) -> None:
        self._files = files
        self._extract = extract
        self._release_worker = release_worker
        self._cache = RuleCache()

    def get(self, path: str) -> bytes | None:
        """Return a prelude's encoded interface, or None if there is no stub for that path."""
        language = language_of_prelude(path)
        if language is None or not (stubs := preludes_for(language).get(path)):
            return None
        if (stored := self._files.prelude(path)) is not None:
            return stored
        self._store({path: stubs})
        return self._files.prelude(path)

    def store_all(self) -> None:
        """Store those of all the project's languages, for workers, which cannot ask for more."""
        code = self._files.parsed(are_notes=False)
        languages = {language_of(path) or language_named(self._files.language(path)) for path in code}
        stubs = {path: stubs for each in languages if each for path, stubs in preludes_for(each).items()}
        self._store({path: stubs[path] for path in sorted(stubs.keys() - self._files.preludes())})
        self._release_worker()

    def _store(self, stubs: dict[str, list[Path]]) -> None:
        jobs = []
        for path, files in stubs.items():
            if cached := self._cache.get(_key_of(path)):
                self._files.put_prelude(path, cached)
            else:
                jobs.append((path, b"".join(map(Path.read_bytes, files))))
        for path, reply in list(self._extract(iter(jobs))):
            if isinstance(reply, WorkerFailure):
                raise KenGraphError("A worker process died, so the index was not changed. Check the free memory.")
            if reply.rule_error:
                raise RuleError(reply.rule_error)
            assert reply.extracted, f"the prelude {path} was skipped: {reply.skipped}"
            self._files.put_prelude(path, reply.extracted.interface)
            self._cache.put(_key_of(path), reply.extracted.interface)


def _key_of(path: str) -> bytes:
    return f"stub {own_version().graph} {path}".encode()
