"""Compile rule files for one grammar, and run them all over one combined query."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from itertools import accumulate
from types import MappingProxyType
from typing import Any, NamedTuple

from tree_sitter import Language, Node, Query, QueryCursor, QueryError

from kengraph.tsg.compiler import Functions, Matches, compile_stanza
from kengraph.tsg.functions import STANDARD
from kengraph.tsg.parser import parse
from kengraph.tsg.runtime import Graph
from kengraph.tsg.syntax import Location, Stanza, TsgError


class RuleGroup(NamedTuple):
    """Rule files that share one graph and their scoped variables. Other groups can see neither."""

    files: Mapping[str, str]  # text by name, in the order to run
    functions: Functions = MappingProxyType({})  # beside the standard ones
    # An unnamed node whose first attribute is one of these is listed in `Graph.plain` as a dict, which is much cheaper.
    plain: frozenset[str] = frozenset()


class Program:
    def __init__(self, grammar: Language, groups: Sequence[RuleGroup]) -> None:
        self._group_count = len(groups)
        files = [
            (number, parse(name, text)) for number, group in enumerate(groups) for name, text in group.files.items()
        ]
        self._globals = [declared for _, file in files for declared in file.globals]
        stanzas = [(number, file, stanza) for number, file in files for stanza in file.stanzas]
        self._query = _combined_query(grammar, [stanza for _, _, stanza in stanzas])
        self._capture_numbers = {self._query.capture_name(i): i for i in range(self._query.capture_count)}
        functions = [{**STANDARD, **group.functions} for group in groups]
        self._stanzas = [
            (
                number,
                compile_stanza(
                    stanza, self._quantifiers(pattern, stanza), file, functions[number], groups[number].plain
                ),
            )
            for pattern, (number, file, stanza) in enumerate(stanzas)
        ]

    def run(self, root: Node, variables: Mapping[str, Any], group_limit: int | None = None) -> list[Graph]:
        """One graph for each group, empty past the limit. A stanza runs on all its matches before the next starts."""
        variables = self._with_defaults(variables)
        matches: list[Matches] = [[] for _ in self._stanzas]
        for pattern, captures in QueryCursor(self._query).matches(root):
            matches[pattern].append(captures)
        graphs = [Graph() for _ in range(self._group_count)]
        for (group, stanza), found in zip(self._stanzas, matches, strict=True):
            if found and (group_limit is None or group < group_limit):
                stanza.run(found, graphs[group], variables)
        return graphs

    def _quantifiers(self, pattern: int, stanza: Stanza) -> dict[str, str]:
        try:
            return {
                name: self._query.capture_quantifier(pattern, self._capture_numbers[name]) for name in stanza.captures
            }
        except (KeyError, SystemError):
            raise TsgError(stanza.at, "a capture's name may hold only letters, digits, `_` and `-`.") from None

    def _with_defaults(self, given: Mapping[str, Any]) -> Mapping[str, Any]:
        variables = dict(given)
        for at, name, optional, default in self._globals:
            if variables.setdefault(name, default) is None and not optional:
                raise TsgError(at, f"the global `{name}` has no value. There are: {', '.join(given) or 'none'}.")
        return variables


def _combined_query(grammar: Language, stanzas: list[Stanza]) -> Query:
    texts = [stanza.query + "\n" for stanza in stanzas]
    try:
        query = Query(grammar, "".join(texts))
        starts = [query.start_byte_for_pattern(pattern) for pattern in range(query.pattern_count)]
        if starts == [0, *accumulate(len(text.encode()) for text in texts)][:-1]:
            return query
    except QueryError:
        pass
    # Compiling each pattern alone is slow, so it is done only to find the one at fault.
    for stanza in stanzas:
        _check_query(grammar, stanza)
    raise TsgError(stanzas[0].at, "the queries cannot be combined. Check that each is one whole pattern.")


def _check_query(grammar: Language, stanza: Stanza) -> None:
    try:
        patterns = Query(grammar, stanza.query).pattern_count
    except QueryError as error:
        file, line, column = stanza.at
        if place := re.search(r" at row (\d+), column (\d+)", str(error)):
            row = int(place[1])
            line, column = line + row, int(place[2]) + (1 if row else column)
        problem = str(error).replace(place[0] if place else "", "")
        cure = "Check the pattern against the grammar's node types and fields."
        raise TsgError(Location(file, line, column), f"{problem[:1].lower()}{problem[1:]}. {cure}") from None
    if patterns != 1:
        raise TsgError(stanza.at, f"a stanza takes one pattern, not {patterns}. Put alternatives in `[ ]`.")
