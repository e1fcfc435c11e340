"""`Project`'s questions in free text. They need numpy, so nothing of `search` is imported until one is asked."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, TypeVar

from kengraph.api._base import Questions
from kengraph.model.arguments import at_least, checked, one_of
from kengraph.model.errors import UsageError
from kengraph.model.graph import SIGNALS
from kengraph.model.options import DEFAULT_BUDGET, DEFAULT_HITS, MIN_BUDGET, SEARCH_KINDS
from kengraph.model.text import encodable

if TYPE_CHECKING:
    from kengraph.model.search import Context, SearchResults
    from kengraph.search.searching import Search

T = TypeVar("T")
_MAX_QUERY = 10_000  # characters; the rest of a query is ignored


@checked
class SearchQuestions(Questions):
    def search(
        self,
        text: str,
        *,
        kinds: Iterable[str] = (),
        paths: Iterable[str] = (),
        signals: Iterable[str] = SIGNALS,
        limit: int = DEFAULT_HITS,
    ) -> SearchResults:
        """Search code, sections of notes and records, best match first. `paths` are patterns as in .gitignore."""
        wanted = tuple(one_of(SEARCH_KINDS, "kind that search finds", kind) for kind in kinds)
        used = tuple(one_of(SIGNALS, "signal", signal) for signal in signals)
        if not used:
            raise UsageError(f"There is no signal to search with. Give one or more of: {', '.join(SIGNALS)}.")
        wanted += ("module", "document", "text") if "file" in wanted else ()
        patterns = tuple(pattern.removeprefix("./") for pattern in paths)
        return self._find(text, lambda search: search.results(limit), used, wanted, patterns)

    def context(self, text: str, *, budget: int = DEFAULT_BUDGET) -> Context:
        """Return the code, docs and records that a task needs, in at most `budget` tokens."""
        at_least(MIN_BUDGET, budget=budget)
        from kengraph.search.context import context

        return self._find(text, lambda search: context(search, budget), SIGNALS)

    def _find(
        self,
        text: str,
        read: Callable[[Search], T],
        signals: tuple[str, ...],
        kinds: tuple[str, ...] = (),
        paths: tuple[str, ...] = (),
    ) -> T:
        query = encodable(text.strip()[:_MAX_QUERY]).replace("\0", " ")
        if not query:
            raise UsageError('The query is empty. Give a name or some words, such as "sign the session cookie".')
        from kengraph.search.searching import Request

        session = self._session

        def run() -> T:
            session.ask(lambda _: None)  # only to update: making the vectors needs transactions of its own
            settings, unsynced = session.settings(), None if session.sync or session.revision else session.source()
            request = Request(query, signals, settings.rrf_k, unsynced, frozenset(kinds), paths)
            return session.search_engine.run(session.database, settings.search_model, request, read)

        return session.retry_if_corrupt(run)
