"""Match the patterns of many stanzas in one pass over a syntax tree."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterable
from itertools import accumulate, zip_longest
from typing import Any

from tree_sitter import Language, Node, Query, QueryCursor, QueryError

from kengraph.tsg.runtime import RuleError, located, regex, source_text
from kengraph.tsg.syntax import Location, Matches, Stanza, TsgError
from kengraph.tsg.watchdog import Watchdog

MAX_OPEN_MATCHES = 2_000  # at each step, tree-sitter compares every pair of matches in progress


class Patterns:
    def __init__(self, grammar: Language, stanzas: list[Stanza]) -> None:
        self._stanzas = stanzas
        self._query = _combined(grammar, stanzas)
        self._capture_numbers = {self._query.capture_name(i): i for i in range(self._query.capture_count)}

    def quantifiers(self, pattern: int) -> dict[str, str]:
        stanza = self._stanzas[pattern]
        try:
            return {
                name: self._query.capture_quantifier(pattern, self._capture_numbers[name]) for name in stanza.captures
            }
        except (KeyError, SystemError):
            raise TsgError(stanza.at, "a capture's name may hold only letters, digits, `_` and `-`.") from None

    def matches(self, root: Node, left_out: Iterable[int] = ()) -> list[Matches]:
        """For each stanza."""
        return self._by_stanza(QueryCursor(self._without(left_out)).matches(root))

    def _without(self, patterns: Iterable[int]) -> Query:
        query = self._query.copy()
        for pattern in patterns:
            query.disable_pattern(pattern)
        return query

    def _by_stanza(self, found: list[tuple[int, dict[str, list[Node]]]]) -> list[Matches]:
        matches: list[Matches] = [[] for _ in self._stanzas]
        for pattern, captures in found:
            matches[pattern].append(captures)
        return matches


class WatchedPatterns(Patterns):
    def __init__(self, grammar: Language, stanzas: list[Stanza], watchdog: Watchdog) -> None:
        super().__init__(grammar, list(map(_with_own_predicates, stanzas)))
        self._watchdog = watchdog

    def matches(self, root: Node, left_out: Iterable[int] = ()) -> list[Matches]:
        try:
            return self._by_stanza(_WatchedSearch(self._without(left_out), self._watchdog).run(root))
        except RuleError as error:
            problem = str(error)
        # Tree-sitter does not say which pattern was too slow, so run each one alone.
        self._watchdog.renew(root.end_byte)
        for pattern, stanza in enumerate(self._stanzas):
            alone = self._without({*range(len(self._stanzas))} - {pattern})
            with located(stanza.at):
                _WatchedSearch(alone, self._watchdog).run(root)
        raise TsgError(self._stanzas[0].at, problem)


class _WatchedSearch:
    """Tree-sitter's binding continues after a callback raises, so an error is saved until the search has stopped."""

    def __init__(self, query: Query, watchdog: Watchdog) -> None:
        self._cursor = QueryCursor(query, match_limit=MAX_OPEN_MATCHES)
        self._watchdog = watchdog
        self._problem: str | None = None

    def run(self, root: Node) -> list[tuple[int, dict[str, list[Node]]]]:
        found = self._cursor.matches(root, self._check_predicate, self._must_stop)
        if self._must_stop(root.end_byte):
            raise RuleError(self._problem)
        return found

    def _must_stop(self, _: int) -> bool:
        if self._cursor.did_exceed_match_limit:
            self._problem = (
                f"the pattern has over {MAX_OPEN_MATCHES:,} partial matches at once. "
                "Tie its siblings to each other with `.`, or name their node types."
            )
        try:
            self._watchdog.check()
        except RuleError as error:
            self._problem = self._problem or str(error)
        return self._problem is not None

    def _check_predicate(
        self, predicate: str, args: list[Any], pattern_index: int, captures: dict[str, list[Node]]
    ) -> bool:
        if self._problem:
            return False
        try:
            if not predicate.endswith("matcH?") or [kind for _, kind in args] != ["capture", "string"]:
                raise RuleError(
                    f'`#{predicate.lower()}` takes a capture and a string, as in `(#match? @capture "expression")`.'
                )
            (capture, _), (expression, _) = args
            with self._watchdog.interrupting():
                results = [bool(regex(expression).search(source_text(node))) for node in captures.get(capture, ())]
        except RuleError as error:
            self._problem = str(error)
            return False
        wanted = "not-" not in predicate
        holds_for = any if "any-" in predicate and results else all  # the binding lets an empty capture pass
        return holds_for(result is wanted for result in results)


def _with_own_predicates(stanza: Stanza) -> Stanza:
    """Rename `#match?` to `#matcH?`, which has the same length.

    The binding's own `#match?` cannot be interrupted, but it passes a predicate that it does not know to us.
    """
    query = stanza.query
    for end in stanza.regex_predicates:
        query = f"{query[: end - 2]}H?{query[end:]}"
    return stanza._replace(query=query)


def _combined(grammar: Language, stanzas: list[Stanza]) -> Query:
    texts = [stanza.query + "\n" for stanza in stanzas]
    try:
        query = Query(grammar, "".join(texts))
    except QueryError as error:
        raise _explained(str(error), stanzas) from None
    starts = [query.start_byte_for_pattern(pattern) for pattern in range(query.pattern_count)]
    for stanza, end, next_start in zip_longest(stanzas, accumulate(len(text.encode()) for text in texts), starts[1:]):
        if next_start != (None if stanza is stanzas[-1] else end):
            raise TsgError(stanza.at, "a stanza takes one pattern. Put alternatives in `[ ]`, and predicates inside.")
    return query


def _explained(message: str, stanzas: list[Stanza]) -> TsgError:
    place = re.search(r" at row (\d+)(?:, column (\d+))?", message)
    first_rows = list(accumulate((stanza.query.count("\n") + 1 for stanza in stanzas[:-1]), initial=0))
    row, column = (int(place[1]), int(place[2] or 0)) if place else (first_rows[-1], 0)
    number = bisect_right(first_rows, row) - 1
    (file, line, start), row = stanzas[number].at, row - first_rows[number]
    before = "".join(stanzas[number].query.split("\n")[row : row + 1]).encode()[:column].decode(errors="ignore")
    problem = message.replace(place[0] if place else "", "")
    return TsgError(
        Location(file, line + row, len(before) + (1 if row else start)),
        f"{problem[:1].lower()}{problem[1:]}. Check the pattern against the grammar's node types and fields.",
    )
