"""Let stanzas share one pattern when they differ only in the strings of an `#any-of?`.

Tree-sitter tries each pattern on every node that fits its shape. Ten stanzas that each look for calls of a few names
would cost ten tries for every call in a file. With a shared pattern they cost one.
"""

from __future__ import annotations

import json
import re
from collections import defaultdict

from tree_sitter import Language, Node

from kengraph.tsg.queries import Patterns
from kengraph.tsg.syntax import Matches, Stanza

_ANY_OF = re.compile(r'\(#any-of\? @(?P<capture>[\w-]+)(?P<strings>(?:\s+"(?:[^"\\]|\\["\\])*")+)\s*\)')
_STRING = re.compile(r'"(?:[^"\\]|\\.)*"')


class SharedPatterns(Patterns):
    """Each stanza gets the matches that its own pattern would have given."""

    def __init__(self, grammar: Language, stanzas: list[Stanza]) -> None:
        by_shape: dict[str | int, list[int]] = defaultdict(list)
        for number, stanza in enumerate(stanzas):
            by_shape[_shape(stanza) or number].append(number)
        groups = list(by_shape.values())
        super().__init__(grammar, [_merged([stanzas[number] for number in group]) for group in groups])
        self._shared_by = {number: pattern for pattern, group in enumerate(groups) for number in group}
        self._filters = {number: _filter(stanzas[number]) for group in groups if len(group) > 1 for number in group}

    def quantifiers(self, pattern: int) -> dict[str, str]:
        return super().quantifiers(self._shared_by[pattern])

    def matches(self, root: Node) -> list[Matches]:
        by_pattern = super().matches(root)
        found = [by_pattern[self._shared_by[number]] for number in range(len(self._shared_by))]
        for number, (capture, texts) in self._filters.items():
            found[number] = [match for match in found[number] if all(n.text in texts for n in match.get(capture, ()))]
        return found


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
