"""One update, inside one transaction: extract the files that changed, then link whoever that can affect."""

from __future__ import annotations

import gc
from collections.abc import Iterator
from contextlib import closing, contextmanager
from importlib import import_module

from kengraph.code.language import Language
from kengraph.code.languages import language_name, language_of
from kengraph.code.resolve import dependencies
from kengraph.indexing import protocol
from kengraph.indexing.pipeline import Counts, Progress, Survey
from kengraph.indexing.pool import Death, WorkerPool
from kengraph.indexing.rules import user_rules
from kengraph.model.errors import RuleError
from kengraph.model.rows import Extracted, module_row
from kengraph.sources.decoding import decode, is_binary
from kengraph.sources.source import Source, UnreadableError, blob_id
from kengraph.store.database import Database
from kengraph.store.files import Files, FileState
from kengraph.store.writer import GraphWriter

_BATCH_BYTES = 150_000  # enough to keep a worker busy between visits of its thread, and to be worth starting one for


class Update:
    def __init__(
        self, source: Source, database: Database, survey: Survey, jobs: int | None, progress: Progress
    ) -> None:
        self._source = source
        self._database = database
        self._files = Files(database)
        self._survey = survey
        self._stamps = survey.listing.stamps
        self._jobs = jobs
        self._progress = progress
        self._blob_ids: dict[str, str] = {}
        self._changed: set[int] = set()  # dependencies
        self._was_published: dict[str, bool] = {}
        self._extracted: set[str] = set()
        self._languages: set[Language] = set()  # of the files being extracted
        self._done = 0  # of the files that may differ

    def run(self, rebuild: bool) -> Counts:
        meta = self._survey.meta
        self._is_first_build = rebuild or self._database.meta("extractor") != meta["extractor"]
        if self._is_first_build:
            self._database.empty()
        self._has_new_settings = self._database.meta("settings") != meta["settings"]
        self._known = self._files.states()
        self._writer = GraphWriter(self._database, self._is_first_build)
        removed = self._known.keys() - self._stamps.keys()
        with _collector_paused():
            for path in removed:
                self._clear(path, self._known[path].key)
                self._files.remove(self._known[path].key)
            self._extract()
            relinked = self._link()
        self._writer.finish()
        for key, value in meta.items():
            self._files.set_meta(key, value)
        return Counts(len(self._extracted), relinked, len(removed))

    def _extract(self) -> None:
        suspects = sorted(
            path for path, stamp in self._stamps.items() if self._may_differ(self._known.get(path), stamp)
        )
        briefing = protocol.Briefing(user_rules(self._survey.rules), protocol.SECONDS_PER_FILE)
        pool = WorkerPool("kengraph.indexing.extracting", briefing, protocol.Reply, self._jobs)
        with closing(pool.run(self._jobs_for(suspects), _BATCH_BYTES, self._load_resolvers)) as replies:
            for path, reply in replies:
                outcome = _outcome(reply)
                if path.startswith("/"):
                    assert not isinstance(outcome, str), f"the prelude {path} was skipped: {outcome}"
                    self._files.put_prelude(path, outcome.interface)
                    continue
                if isinstance(outcome, str):
                    self._skip(path, outcome)
                else:
                    self._store(path, outcome)
                self._done += 1
                self._progress("Reading", self._done, len(suspects))

    def _load_resolvers(self) -> None:
        """After one edit, most of the time goes on waiting for a worker. Use it to import what linking needs."""
        for language in self._languages:
            import_module("kengraph.indexing.linking")
            import_module(f"{language.package}.semantics")

    def _may_differ(self, known: FileState | None, stamp: str | None) -> bool:
        return known is None or stamp is None or stamp != known.stamp or self._has_new_settings

    def _jobs_for(self, suspects: list[str]) -> Iterator[protocol.Job]:
        languages, preludes = self._languages, self._files.preludes()
        for path in suspects:
            content, language = self._read_if_changed(path), language_of(path)
            if content is not None and language is not None:
                if language not in languages:
                    languages.add(language)
                    missing = {name: file for name, file in language.preludes().items() if name not in preludes}
                    preludes.update(missing)
                    yield from ((name, file.read_bytes()) for name, file in missing.items())
                yield path, content
                continue
            self._done += 1
            if content is not None:
                self._store_unparsed(path, content)

    def _store_unparsed(self, path: str, content: bytes) -> None:
        """A manifest, or a file of a language that we do not parse."""
        if is_binary(content):
            self._skip(path, "binary")
            return
        file, text = self._put(path, None), decode(content)
        self._changed.add(dependencies.on_text(path))
        self._files.put_text(file, protocol.encode_text(text))
        if language := language_name(path):
            self._writer.put_nodes(file, path, [module_row(path, text, language, {})._replace(qualified_name=path)])

    def _read_if_changed(self, path: str) -> bytes | None:
        try:
            content = self._source.read(path, self._survey.settings.max_file_size)
        except UnreadableError as reason:
            self._skip(path, str(reason))
            return None
        known = self._known.get(path)
        self._blob_ids[path] = blob_id(content)
        if known is None or known.blob_id != self._blob_ids[path]:
            return content
        self._files.set_stamp(known.key, self._stamps[path])
        return None

    def _put(self, path: str, skipped: str | None) -> int:
        return self._files.put(path, self._stamps[path], self._blob_ids.get(path), language_name(path), skipped)

    def _skip(self, path: str, reason: str) -> None:
        if path in self._known:
            self._clear(path, self._known[path].key)
        self._put(path, reason)

    def _clear(self, path: str, file: int) -> None:
        self._note_changes(path, None)
        self._writer.clear_edges(file)
        self._writer.put_nodes(file, path, [])

    def _store(self, path: str, extracted: Extracted) -> None:
        self._note_changes(path, extracted.interface)
        file = self._put(path, None)
        self._files.put_text(file, extracted.text)
        self._writer.put_nodes(file, path, extracted.nodes)
        self._files.put_facts(
            file, extracted.interface, extracted.references, extracted.published, extracted.has_syntax_errors
        )
        self._extracted.add(path)

    def _note_changes(self, path: str, interface: bytes | None) -> None:
        """Call it before the file's old facts are replaced."""
        if self._is_first_build:
            return
        self._changed.add(dependencies.on_text(path))
        language, before = language_of(path), self._files.interface(path)
        if language is None or before == interface:
            return
        old, new = (protocol.decode_interface(side) if side else None for side in (before, interface))
        self._changed |= dependencies.changed_facts(path, language.family, old, new)
        for key in set(old.published if old else ()) ^ set(new.published if new else ()):
            name = f"{language.family} {key}"
            if name not in self._was_published:
                self._was_published[name] = self._files.is_published(name)

    def _link(self) -> int:
        from kengraph.indexing.linking import link

        self._files.index_published()
        parsed = self._files.parsed()
        pending = sorted(parsed if self._has_new_settings else self._extracted | self._affected())
        keys = {path: parsed[path] for path in pending}
        for done, (path, linked) in enumerate(
            link(keys, self._files, self._stamps, self._survey.settings, self._jobs), 1
        ):
            file = keys[path]
            self._files.put_link(file, self._writer.put_edges(file, path, linked))
            self._progress("Linking", done, len(pending))
        return len(pending)

    def _affected(self) -> set[str]:
        changed = self._changed.union(dependencies.changed_paths(self._known, self._stamps))
        for name, was_published in self._was_published.items():
            if self._files.is_published(name) != was_published:
                changed.add(dependencies.on_any_published(name))
        return (
            {path for path, used in self._files.dependencies() if dependencies.touches(changed, used)}
            if changed
            else set()
        )


def _outcome(reply: protocol.Reply | Death) -> Extracted | str:
    """What a file yielded, or the reason to skip it."""
    if isinstance(reply, Death):
        is_late = reply.after_seconds > protocol.SECONDS_PER_FILE - 1
        return f"parsing it took over {protocol.SECONDS_PER_FILE} seconds" if is_late else "it crashed the parser"
    if reply.rule_error:
        raise RuleError(reply.rule_error)
    return reply.extracted or str(reply.skipped)


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Millions of small objects are made and few form cycles, so it would only cost time."""
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_collecting:
            gc.enable()
