"""`Project`'s question about unused code."""

from __future__ import annotations

from typing import TYPE_CHECKING

from kengraph.api._base import Questions
from kengraph.model.arguments import checked
from kengraph.model.options import DEFAULT_LIMIT
from kengraph.session.unread import unread_files

if TYPE_CHECKING:
    from kengraph.model.unused import Unused


@checked
class UnusedQuestions(Questions):
    def unused(self, path: str | None = None, *, public: bool = False, limit: int = DEFAULT_LIMIT) -> Unused:
        """Return the files and definitions that no entry point reaches, in the whole project or under `path`.

        With `public`, a library's public API does not count as used.
        """
        from kengraph.query.unused import unused

        session = self._session
        inside = session.relative_path(path or "")
        return session.ask(lambda graph: unused(graph, unread_files(session, graph), inside, limit, public))
