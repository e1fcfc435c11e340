"""Match whichever patterns a file needs, compiling few of them and walking its tree few times.

A pattern is compiled when a file first needs it, together with the others that are new then, and each such query is a
pass over the tree. Once the further passes have taken as long as compiling did, all patterns are joined into one query.
So one file pays for no pattern that it does not need, and a thousand files pay for one pass each.
"""

from __future__ import annotations

from collections.abc import Sequence
from time import process_time

from tree_sitter import Language, Node

from kengraph.tsg.sharing import SharedPatterns
from kengraph.tsg.syntax import Location, Matches, Stanza


class Passes:
    def __init__(self, grammar: Language) -> None:
        self._grammar = grammar
        self._stanzas: dict[Location, Stanza] = {}
        self._queries: list[SharedPatterns] = []
        self._compiling = 0.0  # the seconds that those queries took
        self._wasted = 0.0  # on further passes since they were joined

    def matches(self, root: Node, stanzas: Sequence[Stanza]) -> dict[Location, Matches]:
        """Return the matches of these stanzas' patterns. A stanza that has none may be left out."""
        new = {stanza.at: stanza for stanza in stanzas if stanza.at not in self._stanzas}
        self._stanzas |= new
        if self._wasted > self._compiling:
            new, self._queries, self._compiling, self._wasted = self._stanzas, [], 0, 0
        if new:
            started = process_time()
            self._queries.append(SharedPatterns(self._grammar, list(new.values())))
            self._compiling += process_time() - started
        wanted = {stanza.at for stanza in stanzas}
        found = self._queries[0].matches_of(root, wanted) if self._queries else {}
        started = process_time()
        for query in self._queries[1:]:
            found |= query.matches_of(root, wanted)
        self._wasted += process_time() - started if len(self._queries) > 1 else 0
        return found
