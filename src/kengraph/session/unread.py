"""Give queries the text of skipped files, so that an answer can name the files that may affect it."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import closing
from functools import cache
from typing import TYPE_CHECKING

from kengraph.model.errors import UnknownNameError
from kengraph.sources.source import ABSENT, LARGEST_FILE, TooLargeError, UnreadableError, settings_in
from kengraph.sources.worktree import WorkTree

if TYPE_CHECKING:
    from kengraph.query.lookup import Found
    from kengraph.query.unread import UnreadFiles
    from kengraph.session.session import Session
    from kengraph.sources.past import PastSource
    from kengraph.store.reader import GraphReader


def unread_files(session: Session, graph: GraphReader) -> UnreadFiles:
    from kengraph.model.text_files import MINIFIED
    from kengraph.query.unread import UnreadFiles
    from kengraph.sources.decoding import decode, is_binary
    from kengraph.sources.disk import LINK

    @cache
    def past(revision: str) -> PastSource:
        """Open a revision afresh. A base session's own source hides the files that the newer state skipped."""
        from kengraph.history.revisions import Revisions

        with closing(Revisions(session.root, session.warn).resolve(revision).source) as source:
            source.listing(settings_in(source.own_files()), bool)  # only what is listed can be read
            return source

    def read(path: str) -> bytes:
        if session.revision is None:
            return session.source().read(path, LARGEST_FILE)
        with closing(past(session.revision)) as source:
            return source.read(path, LARGEST_FILE)

    def read_skipped(path: str) -> str | None:
        reason = graph.summary.why_skipped(path)
        if reason == LINK:
            return ""  # a symlink's target is indexed under its own path, or is not part of the project
        if reason in ABSENT:
            return None
        try:
            content = read(path)
        except UnreadableError:
            return None
        # Minifiers write UTF-8, and detecting that would take longer than the rest of most questions.
        return content.decode(errors="replace") if reason == MINIFIED or is_binary(content) else decode(content)

    def surely_lacks(path: str, words: Iterable[str]) -> bool:
        is_large = (graph.summary.why_skipped(path) or "").startswith(TooLargeError.PREFIX)
        return is_large and session.revision is None and WorkTree(session.root).lacks(path, words)

    return UnreadFiles(graph, read_skipped, surely_lacks)


def find(session: Session, graph: GraphReader, name: str) -> Found:
    """Like `Session.find`, but the error for an unknown name also lists the unread files that may define it."""
    try:
        return session.find(graph, name)
    except UnknownNameError as error:
        from kengraph.query.lookup_errors import with_unread_files

        raise with_unread_files(error, unread_files(session, graph), name) from None
