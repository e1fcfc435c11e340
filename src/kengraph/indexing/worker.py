"""The process that parses. It may crash or hang on a hostile file, and it ends when its parent's pipe closes."""

from __future__ import annotations

import faulthandler
import gc
import os
import signal
import sys
from contextlib import suppress

from kengraph.code.extract.extractor import Extractor
from kengraph.code.language import Language
from kengraph.code.languages import language_of
from kengraph.indexing import protocol
from kengraph.indexing.protocol import Job, Reply
from kengraph.model.rows import Extracted
from kengraph.sources.decoding import decode, is_binary, is_minified
from kengraph.store.files import compressed
from kengraph.tsg import TsgError


def serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides what Ctrl-C means
    sys.setrecursionlimit(5_000)
    gc.disable()
    requests, replies = sys.stdin.buffer, sys.stdout.buffer
    worker = _Worker(protocol.receive(requests, dict[str, dict[str, str]]))
    gc.freeze()
    protocol.send(replies, True)  # ready
    with suppress(BrokenPipeError), open(os.devnull, "w") as nowhere:
        while batch := protocol.receive(requests, list[Job]):
            for path, content in batch:
                # This timer ends the process even from inside the parser or a regular expression.
                faulthandler.dump_traceback_later(protocol.SECONDS_PER_FILE, exit=True, file=nowhere)
                reply = worker.reply(path, content)
                faulthandler.cancel_dump_traceback_later()
                protocol.send(replies, reply)
            gc.collect()
    os._exit(0)


class _Worker:
    def __init__(self, user_rules: dict[str, dict[str, str]]) -> None:
        self._user_rules = user_rules
        self._extractors: dict[Language, Extractor] = {}

    def reply(self, path: str, content: bytes) -> Reply:
        language = language_of(path)
        assert language is not None
        if is_binary(content):
            return Reply(skipped="binary")
        text = decode(content)
        if is_minified(language.embedded_code(text) if language.embedded_code else text):
            return Reply(skipped="minified")
        try:
            facts = self._extractor(language).extract(path, text)
        except TsgError as error:
            if error.at.file in self._user_rules.get(language.name, ()):
                return Reply(
                    rule_error=f"{error} (While reading {path}.)" if language in self._extractors else str(error)
                )
            return Reply(skipped=f"kg's own rules failed on it, which is a bug: {error}")
        except (RecursionError, MemoryError):
            return Reply(skipped="too deeply nested or too complex to read")
        except Exception as error:  # one odd file must not cost the user the whole index
            return Reply(skipped=f"kg failed on it, which is a bug: {error!r}")
        encoded = protocol.encode_facts(facts.interface), protocol.encode_facts(facts.references)
        published = [f"{language.family} {key}" for key in facts.interface.published]
        return Reply(Extracted(compressed(text), facts.nodes, *encoded, published, facts.has_syntax_errors))

    def _extractor(self, language: Language) -> Extractor:
        if language not in self._extractors:
            self._extractors[language] = Extractor(language, self._user_rules.get(language.name, {}))
        return self._extractors[language]
