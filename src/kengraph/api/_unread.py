"""Give a question the files that the index lacks, so that its answer can name those that bear on it."""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING

from kengraph.model.errors import UnknownNameError
from kengraph.sources.source import LARGEST_FILE, UnreadableError

if TYPE_CHECKING:
    from kengraph.api._session import Session
    from kengraph.query.lookup import Found
    from kengraph.query.unread import UnreadFiles
    from kengraph.store.reader import GraphReader


def unread_files(session: Session, graph: GraphReader) -> UnreadFiles:
    from kengraph.query.unread import UnreadFiles
    from kengraph.sources.disk import LINK

    source = cache(session.source)

    def read_skipped(path: str) -> str | None:
        if graph.summary.why_skipped(path) == LINK:
            return ""  # what it leads to is indexed under its own path, or is no part of the project
        try:
            # It is only searched for names, and without its NULs even UTF-16 serves for that.
            return source().read(path, LARGEST_FILE).replace(b"\0", b"").decode(errors="replace")
        except UnreadableError:
            return None

    return UnreadFiles(graph, read_skipped)


def find(session: Session, graph: GraphReader, name: str) -> Found:
    """As `Session.find`, but an unknown name's error also tells which unread files may define it."""
    try:
        return session.find(graph, name)
    except UnknownNameError as error:
        from kengraph.query.lookup_errors import with_unread_files

        raise with_unread_files(error, unread_files(session, graph), name) from None
