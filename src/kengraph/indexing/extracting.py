"""The worker that parses. A hostile file may crash or hang it, so this never runs in the caller's process."""

from __future__ import annotations

import gc
import sys
from typing import TYPE_CHECKING

from kengraph.code.language import Language
from kengraph.frameworks import frameworks_for, reader_for
from kengraph.frameworks.file_types import language_of, language_of_prelude
from kengraph.indexing import codec
from kengraph.indexing.extraction_messages import Reply, WorkerSetup
from kengraph.model.rows import Extracted
from kengraph.model.text_files import MINIFIED
from kengraph.notes.vaults import Vaults
from kengraph.sources.decoding import decode, is_binary, is_minified
from kengraph.text.names import word_hashes
from kengraph.workers import limits, messages
from kengraph.workers.limits import Job

if TYPE_CHECKING:
    from kengraph.code.extract.extractor import Extractor

_RECURSION_LIMIT = 5_000  # so that lowering reaches its own depth limit first


def serve() -> None:
    sys.setrecursionlimit(_RECURSION_LIMIT)
    limits.cap_memory()
    messages.serve(WorkerSetup, lambda setup: _Worker(setup).answer)


class _Worker:
    def __init__(self, setup: WorkerSetup) -> None:
        self._user_rules, self._time_limit, vaults = setup
        self._vaults = Vaults(vaults)
        self._extractors: dict[Language, Extractor] = {}

    def answer(self, batch: list[Job]) -> messages.Replies[Reply]:
        replies = []
        for path, content in limits.timed(batch, self._time_limit):
            replies.append(self._reply(path, content))
            gc.collect(0)  # all of this file's garbage is young, and reusing its memory is faster than getting more
        return messages.Replies(replies)

    def _reply(self, path: str, content: bytes) -> Reply:
        """Extract one file. A project may have only code or only notes, so each reader is imported on first use."""
        if is_binary(content):
            return Reply(skipped="binary")
        try:
            language = language_of_prelude(path) or language_of(path, content)
            return self._code(path, decode(content), language) if language else self._note(path, decode(content))
        except (RecursionError, MemoryError):
            return Reply(skipped="too deeply nested or too complex to read")
        except Exception as error:  # one odd file must not cost the user the whole index
            return Reply(skipped=f"kg failed on it, which is a bug: {error!r}")

    def _note(self, path: str, text: str) -> Reply:
        from kengraph.notes.extract import extract
        from kengraph.notes.facts import encode

        note = extract(path, text, self._vaults)
        encoded = codec.encode_text(note.text), note.nodes, encode(note.interface), encode(note.references)
        return Reply(Extracted(*encoded, list(note.interface.published), word_hashes(note.text), warning=note.warning))

    def _code(self, path: str, text: str, language: Language) -> Reply:
        from kengraph.code.extract.nesting import TooDeepError
        from kengraph.tsg import TsgError

        try:
            text = language.converted(text) if language.converted else text
        except ValueError as reason:
            return Reply(skipped=str(reason))
        reader = reader_for(language)
        if not reader and is_minified(path, language.embedded_code(text) if language.embedded_code else text):
            return Reply(skipped=MINIFIED)
        try:
            if reader:
                facts = reader(path, text)
            else:
                facts = self._extractor(language).extract(path, text, with_user_rules=not language_of_prelude(path))
        except TooDeepError as reason:
            return Reply(skipped=str(reason))
        except TsgError as error:
            if error.at.file not in self._user_rules.get(language.name, ()):
                return Reply(skipped=f"kg's own rules failed on it, which is a bug: {error}")
            return Reply(rule_error=f"{error} (While reading {path}.)" if language in self._extractors else str(error))
        encoded = codec.encode_facts(facts.interface), codec.encode_facts(facts.references)
        published = [f"{language.family} {key}" for key in facts.interface.published]
        return Reply(
            Extracted(
                codec.encode_text(text),
                facts.nodes,
                *encoded,
                published,
                word_hashes(text),
                facts.local_names,
                facts.has_syntax_errors,
            )
        )

    def _extractor(self, language: Language) -> Extractor:
        if language not in self._extractors:
            from kengraph.code.extract.extractor import Extractor
            from kengraph.store.rule_cache import RuleCache

            user_rules = self._user_rules.get(language.name, {})
            self._extractors[language] = Extractor(language, frameworks_for(language), user_rules, RuleCache())
        return self._extractors[language]
