"""`Project`'s questions in free text. They need numpy, so nothing of `search` is imported until one is asked."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import TYPE_CHECKING, TypeVar

from kengraph.api._session import Questions
from kengraph.model.arguments import at_least, checked, one_of
from kengraph.model.errors import UsageError
from kengraph.model.graph import ENTITY_KINDS, SIGNALS, TYPE_KINDS
from kengraph.model.text import encodable
from kengraph.store.local import user_folder

if TYPE_CHECKING:
    from kengraph.model.search import Context, SearchResults
    from kengraph.search.engine import Engine
    from kengraph.search.models.consent import Consent
    from kengraph.search.searching import Search

T = TypeVar("T")
DEFAULT_HITS = 20  # which come to about 1,500 tokens
DEFAULT_BUDGET = 2000
MIN_BUDGET = 100
_MAX_QUERY = 10_000  # characters that are read
SEARCH_KINDS = (
    *("function", *sorted(TYPE_KINDS), "type_alias", "variable", "module"),
    *("heading", "document", "file", *ENTITY_KINDS),
)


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
        """Code, sections of notes and records, best first. `paths` are patterns as in .gitignore."""
        wanted = tuple(one_of(SEARCH_KINDS, "kind that search finds", kind) for kind in kinds)
        used = tuple(one_of(SIGNALS, "signal", signal) for signal in signals)
        if not used:
            raise UsageError(f"There is no signal to search with. Give one or more of: {', '.join(SIGNALS)}.")
        wanted += ("module", "document") if "file" in wanted else ()
        patterns = tuple(pattern.removeprefix("./") for pattern in paths)
        return self._find(text, lambda search: search.results(limit), used, wanted, patterns)

    def context(self, text: str, *, budget: int = DEFAULT_BUDGET) -> Context:
        """The code, docs and records that a task needs, in at most `budget` tokens."""
        at_least(MIN_BUDGET, budget=budget)
        from kengraph.search.context import context

        return self._find(text, lambda search: context(search, budget), SIGNALS)

    @property
    def _consent(self) -> Consent:
        from kengraph.search.models.consent import Consent

        return Consent(user_folder(), self._session.root)

    @cached_property
    def _engine(self) -> Engine:
        from kengraph.search.engine import Engine

        return Engine(self._consent, self._session.warn, self._session.progress)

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
            return self._engine.run(session.database, settings.search_model, request, read)

        return session.mending(run)
