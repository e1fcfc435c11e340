"""The first half of an update: read the files that changed, have workers extract them, and store the results."""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from importlib import import_module

from kengraph.code.language import Language
from kengraph.frameworks import frameworks_for
from kengraph.frameworks.file_types import is_code_by_name, language_name, language_of
from kengraph.indexing import EXTRACTING, codec
from kengraph.indexing.changes import Changes
from kengraph.indexing.extraction_messages import Reply, WorkerSetup
from kengraph.indexing.preludes import Preludes
from kengraph.indexing.progress import Progress
from kengraph.indexing.rules import user_rules
from kengraph.indexing.survey import Survey
from kengraph.model.errors import KenGraphError, RuleError
from kengraph.model.fingerprints import of_words
from kengraph.model.graph import is_records
from kengraph.model.rows import Extracted, edge_table, module_row, text_row
from kengraph.model.text_files import TextKind, may_be_text, text_kind
from kengraph.notes.suffixes import is_read_marker
from kengraph.notes.vaults import Vaults, find_vaults
from kengraph.packages.extract import extract as read_manifest
from kengraph.packages.formats import is_manifest
from kengraph.sources.decoding import decode, is_binary
from kengraph.sources.generated import has_marker
from kengraph.sources.source import ABSENT, NOT_HELD, RULES_FOLDER, Source, TooLargeError, UnreadableError, blob_id
from kengraph.store.files import FileRow, Files
from kengraph.store.writer import GraphWriter
from kengraph.text.names import word_hashes
from kengraph.workers import limits
from kengraph.workers.pool import IdleWorkers, WorkerFailure, WorkerPool

_BATCH_BYTES = 150_000  # enough to keep a worker busy until its next batch, and to be worth starting one for
_MAX_TIMEOUTS = 5  # each costs a whole time limit, and a rule that hangs may do so on every file


class Reading:
    def __init__(self, source: Source, survey: Survey, files: Files, writer: GraphWriter, changes: Changes) -> None:
        self._source = source
        self._survey = survey
        self._stamps = survey.listing.stamps
        self._files = files
        self._writer = writer
        self._changes = changes
        self._blob_ids: dict[str, str] = {}
        self._language_names: dict[str, str | None] = {}  # of the files that were read
        self._marked_as_generated: set[str] = set()
        self._languages: set[Language] = set()  # of the files being extracted
        self._timed_out: list[str] = []
        self._done = 0  # how many of the possibly changed files are done
        self.known = files.states()  # the files' states before this update
        for path in list(filter(is_records, self.known)):  # they have a stage of their own
            del self.known[path]
        self.vaults = Vaults(find_vaults(self._stamps, self._text_of))
        self._has_new_vaults = files.swap_meta("vaults", repr(self.vaults.marked))
        self.extracted: set[str] = set()
        self.unparsed: dict[str, int] = {}  # the keys of the manifests and other texts that were stored
        self.removed = 0
        self.warnings: list[str] = []

    def run(
        self,
        check_all: bool,
        jobs: int | None,
        workers: IdleWorkers,
        progress: Progress,
        meanwhile: Callable[[], object],
    ) -> None:
        """Read the changed files. After one edit, most time is spent waiting for a worker; `meanwhile` runs then."""

        def prepare_linking() -> None:
            for language in self._languages:
                import_module("kengraph.indexing.linking")
                import_module(f"{language.package}.semantics")
                for framework in frameworks_for(language):
                    framework.load("conventions", "CONVENTIONS")
            meanwhile()

        for path in self.known.keys() - self._stamps.keys():
            self._clear(path)
            self._files.remove(self.known[path].key)
            if self.known[path].blob_id is not None:
                self.removed += 1
        maybe_changed = []
        for path in sorted(self._stamps if check_all or self._has_new_vaults else self._with_new_stamps()):
            if (stamp := self._stamps[path]) in ABSENT:
                self._skip(path, stamp)
            elif self._is_known_by_name(path) or may_be_text(path):
                maybe_changed.append(path)
            else:
                self._store_name(path)
        setup = WorkerSetup(user_rules(self._survey.rules), limits.PARSING, self.vaults.marked)

        def extract(
            work: Iterator[limits.Job], meanwhile: Callable[[], None] = lambda: None
        ) -> Generator[tuple[str, Reply | WorkerFailure]]:
            return WorkerPool(EXTRACTING, setup, Reply, jobs, workers).run(work, _BATCH_BYTES, meanwhile)

        self.preludes = Preludes(self._files, extract, workers.release)
        with closing(extract(self._jobs_for(maybe_changed), prepare_linking)) as replies:
            for path, reply in replies:
                outcome = self._outcome(path, reply)
                if isinstance(outcome, str):
                    self._skip(path, outcome)
                else:
                    self._store(path, outcome)
                self._done += 1
                progress("Reading", self._done, len(maybe_changed))
        self.warnings.sort()

    def _is_known_by_name(self, path: str) -> bool:
        return bool(is_code_by_name(path) or is_manifest(path) or self.vaults.format_of(path) or is_read_marker(path))

    def _text_of(self, path: str) -> str:
        try:
            content = self._source.read(path, self._survey.settings.max_file_size)
        except UnreadableError:
            return ""
        # Every update reads the markers, and detecting an encoding would take a fifth of its time.
        is_stored = path in self.known and self.known[path].blob_id == blob_id(content)
        return (is_stored and self._files.text(path)) or decode(content)

    def _with_new_stamps(self) -> list[str]:
        known = self.known
        return [
            path for path, stamp in self._stamps.items() if not (stamp and path in known and known[path].stamp == stamp)
        ]

    def _jobs_for(self, maybe_changed: list[str]) -> Iterator[limits.Job]:
        for path in maybe_changed:
            content = self._read_if_changed(path)
            language = language_of(path, content or b"")
            if content is not None and (language or self.vaults.format_of(path)):
                if language:
                    self._languages.add(language)
                yield path, content
                continue
            self._done += 1
            if content is not None:
                self._store_unparsed(path, content)

    def _read_if_changed(self, path: str) -> bytes | None:
        try:
            content = self._source.read(path, self._survey.settings.max_file_size)
        except UnreadableError as reason:
            may_use_code = text_kind(path) in (TextKind.TEMPLATE, TextKind.CONFIG)
            is_missed = may_use_code and isinstance(reason, TooLargeError)
            is_missed |= text_kind(path) == TextKind.TEMPLATE and str(reason) == NOT_HELD
            if self._is_known_by_name(path) or is_missed:
                self._skip(path, str(reason), reason.is_transient)
            else:
                self._store_name(path)
            return None
        self._language_names[path] = language_name(path, content)
        if is_binary(content) and not self._is_known_by_name(path):
            self._store_name(path)
            return None
        if has_marker(content) and not self.vaults.format_of(path):
            self._marked_as_generated.add(path)
        known = self.known.get(path)
        self._blob_ids[path] = blob_id(content)
        if known is None or known.blob_id != self._blob_ids[path] or known.vault != self.vaults.key_of(path):
            return content
        self._files.set_stamp(known.key, self._stamps[path])
        return None

    def _store_name(self, path: str) -> None:
        """Store only the path of a file that is never read, so that notes can link to it."""
        if path in self.known and self.known[path].blob_id:  # it was read until now
            self._clear(path)
        self._put(path)

    def _store_unparsed(self, path: str, content: bytes) -> None:
        """Store a manifest, a file in a language that we do not parse, or any other text."""
        if is_binary(content):
            self._skip(path, "binary")
            return
        self._changes.replacing(path, None)
        text, language = decode(content), self._language_names[path]
        manifest = read_manifest(path, text)
        file = self.unparsed[path] = self._put(path, warning=manifest.warning if manifest else None)
        self._files.put_text(file, codec.encode_text(text), word_hashes(text))
        if manifest:
            self._writer.put_nodes(file, path, [manifest.node])
            self._writer.replace_edges(file, edge_table(manifest.edges))
            if manifest.warning:
                self.warnings.append(manifest.warning)
            return
        if path in self.known:
            self._writer.clear_edges(file)  # it may have been a script or a note
        if language:
            node = module_row(path, text, language, {}, of_words(text))._replace(qualified_name=path)
        else:
            node = text_row(path, text, of_words(text))
        self._writer.put_nodes(file, path, [node])

    def _store(self, path: str, extracted: Extracted) -> None:
        self._changes.replacing(path, extracted.interface, self._language_names[path])
        file = self._put(path, warning=extracted.warning)
        self._files.put_text(file, extracted.text, extracted.word_hashes)
        self._files.put_local_names(file, extracted.local_names)
        self._writer.put_nodes(file, path, extracted.nodes)
        self._files.put_facts(file, extracted.interface, extracted.references, extracted.published)
        if extracted.has_syntax_errors:
            self._files.put_syntax_errors(file)
        self.extracted.add(path)
        if extracted.warning:
            self.warnings.append(extracted.warning)

    def _skip(self, path: str, reason: str, is_transient: bool = False) -> None:
        self._clear(path)
        file = self._put(path, skipped=reason)
        if is_transient:
            self._files.set_stamp(file, None)  # so the next update tries again

    def _clear(self, path: str) -> None:
        self._changes.replacing(path, None)
        if known := self.known.get(path):
            self._writer.put_nodes(known.key, path, [])
            self._writer.clear_edges(known.key)

    def _put(self, path: str, skipped: str | None = None, warning: str | None = None) -> int:
        language = self._language_names.get(path) or language_name(path) or self.vaults.format_of(path)
        vault = self.vaults.key_of(path)
        row = FileRow(path, self._stamps[path], self._blob_ids.get(path), language, vault, skipped, warning)
        file = self._files.replace(self.known[path].key, row) if path in self.known else self._files.add(row)
        if path in self._marked_as_generated:
            self._files.mark_generated(file)
        return file

    def _outcome(self, path: str, reply: Reply | WorkerFailure) -> Extracted | str:
        """Return what was extracted from a file, or the reason to skip it."""
        if not isinstance(reply, WorkerFailure):
            if reply.rule_error:
                raise RuleError(reply.rule_error)
            return reply.extracted or str(reply.skipped)
        if reply.after_seconds < (seconds := limits.PARSING.of(reply.job_size)):
            return "it crashed the parser"
        self._timed_out.append(path)
        if len(self._timed_out) == _MAX_TIMEOUTS:
            advice = f"Look for a slow pattern in {RULES_FOLDER}/, or leave" if self._survey.rules else "Leave"
            raise KenGraphError(
                f"Indexing stopped, as several files took too long to parse: {', '.join(sorted(self._timed_out))}. "
                f"{advice} them out with `kg config exclude`."
            )
        return f"parsing it took over {seconds} seconds"
