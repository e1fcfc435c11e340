"""Let stanzas share one pattern when they differ only in the strings of an `#any-of?`.

Tree-sitter tries each pattern on every node that fits its shape. Ten stanzas that each look for calls of a few names
would cost ten tries for every call in a file. With a shared pattern they cost one.
"""

from __future__ import annotations

import json
import re
from collections import defaultdict
from collections.abc import Set

from tree_sitter import Language, Node

from kengraph.tsg.queries import Patterns
from kengraph.tsg.syntax import Location, Matches, Stanza

_ANY_OF = re.compile(r'\(#any-of\? @(?P<capture>[\w-]+)(?P<strings>(?:\s+"(?:[^"\\]|\\["\\])*")+)\s*\)')
_STRING = re.compile(r'"(?:[^"\\]|\\.)*"')


class SharedPatterns:
    """Each stanza gets the matches that its own pattern would have given."""

    def __init__(self, grammar: Language, stanzas: list[Stanza]) -> None:
        by_shape: dict[str | Location, list[Stanza]] = defaultdict(list)
        for stanza in stanzas:
            by_shape[_shape(stanza) or stanza.at].append(stanza)
        groups = list(by_shape.values())
        self._patterns = Patterns(grammar, list(map(_merged, groups)))
        self._sharers = [{stanza.at for stanza in group} for group in groups]
        self._filters = {stanza.at: _filter(stanza) for group in groups if len(group) > 1 for stanza in group}

    def matches_of(self, root: Node, wanted: Set[Location]) -> dict[Location, Matches]:
        """For each wanted stanza that is among these, unless it has no matches."""
        unwanted = [pattern for pattern, sharers in enumerate(self._sharers) if wanted.isdisjoint(sharers)]
        if len(unwanted) == len(self._sharers):
            return {}
        shared = zip(self._sharers, self._patterns.matches(root, unwanted), strict=True)
        return {at: self._own(at, found) for sharers, found in shared if found for at in sharers if at in wanted}

    def _own(self, at: Location, found: Matches) -> Matches:
        if at not in self._filters:
            return found
        capture, texts = self._filters[at]
        return [match for match in found if all(node.text in texts for node in match.get(capture, ()))]


def _shape(stanza: Stanza) -> str | None:
    """Its query without the strings of its first `#any-of?`. None if it has no such predicate."""
    found = _ANY_OF.search(stanza.query)
    if found is None:
        return None
    return " ".join(_with_strings(stanza.query, found, "").split())


def _merged(stanzas: list[Stanza]) -> Stanza:
    first = stanzas[0]
    if len(stanzas) == 1:
        return first
    strings = "".join(_any_of(stanza)["strings"] for stanza in stanzas)
    return first._replace(query=_with_strings(first.query, _any_of(first), strings))


def _filter(stanza: Stanza) -> tuple[str, frozenset[bytes]]:
    """The capture that it tests, and the texts that it accepts."""
    found = _any_of(stanza)
    return found["capture"], frozenset(json.loads(string).encode() for string in _STRING.findall(found["strings"]))


def _any_of(stanza: Stanza) -> re.Match[str]:
    return next(_ANY_OF.finditer(stanza.query))


def _with_strings(query: str, any_of: re.Match[str], strings: str) -> str:
    return query[: any_of.start("strings")] + strings + query[any_of.end("strings") :]
