"""Compile rule files for one grammar, and run them on its syntax trees."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence, Set
from typing import Any

from tree_sitter import Language, Node

from kengraph.tsg import caching
from kengraph.tsg.budget import Budget
from kengraph.tsg.compiler import Functions, Vocabulary, compile_stanza
from kengraph.tsg.functions import STANDARD
from kengraph.tsg.needles import Haystack, needles_of
from kengraph.tsg.parser import parse
from kengraph.tsg.passes import Passes
from kengraph.tsg.queries import Patterns, WatchedPatterns
from kengraph.tsg.runtime import Graph, located
from kengraph.tsg.stanza import CompiledStanza
from kengraph.tsg.syntax import Global, Location, RuleFile, Stanza, TsgError
from kengraph.tsg.watchdog import Watchdog

MAX_CHARACTERS = 200_000  # in total, for untrusted rule files
MAX_STANZAS = 500


class TrustedProgram:
    """Rule files that share one graph and their scoped variables, and run with no limits.

    `functions` are added to the standard ones. `kinds` are the attributes that classify a node. An unnamed node with
    exactly one of them, which is also in `plain`, is listed under it in `Graph.plain` as a dict, which is much cheaper.
    With a `cache`, only the patterns are compiled again.
    """

    def __init__(
        self,
        grammar: Language,
        functions: Functions,
        plain: Set[str] = frozenset(),
        kinds: Set[str] = frozenset(),
        cache: caching.Cache | None = None,
    ) -> None:
        self._grammar = grammar
        self._vocabulary = Vocabulary({**STANDARD, **functions}, plain, kinds)
        self._cache = cache
        self._passes = Passes(grammar)

    def load(self, files: Mapping[str, str]) -> caching.Compiled:
        """`files` maps each name to its text, in the order to run. No two files of a program have the same name."""
        if not self._cache:
            return self._compile(files)
        if stored := self._cache.get(key := caching.key_of(files, self._vocabulary)):
            return caching.decode(stored, self._vocabulary)
        compiled = self._compile(files)
        self._cache.put(key, caching.encode(compiled, self._vocabulary))
        return compiled

    def run(self, rules: Sequence[caching.Compiled], root: Node, text: Haystack, variables: Mapping[str, Any]) -> Graph:
        """Run some of the loaded rules on a tree and its text. A stanza finishes all its matches before the next."""
        possible = [
            pattern
            for each in rules
            for pattern, needles in zip(each.patterns, each.needles, strict=True)
            if not needles or text.has(needles)
        ]
        graph, matches = Graph(), self._passes.matches(root, possible)
        for each in rules:
            own_variables = _with_defaults(each.globals, variables)
            for stanza in each.stanzas:
                if stanza.at in matches:  # popped, so that the next stanza reuses the memory while it is in the cache
                    stanza.run(matches.pop(stanza.at), graph, own_variables)
        return graph

    def _compile(self, files: Mapping[str, str]) -> caching.Compiled:
        declared, stanzas = _parsed(files)
        compiled = caching.Compiled(declared, [stanza for _, stanza in stanzas], [], [])
        if stanzas:
            patterns = Patterns(self._grammar, compiled.patterns)
            for number, (file, stanza) in enumerate(stanzas):
                quantifiers = patterns.quantifiers(number)
                compiled.needles.append(needles_of(stanza.query, quantifiers))
                compiled.stanzas.append(compile_stanza(stanza, quantifiers, file, self._vocabulary, None))
        return compiled


class Program:
    """Untrusted rule files, by name and in the order to run. Compiling them has a budget, and so has each run."""

    def __init__(self, grammar: Language, files: Mapping[str, str]) -> None:
        if sum(map(len, files.values())) > MAX_CHARACTERS:
            largest = Location(max(files, key=lambda name: len(files[name])), 1, 1)
            raise TsgError(largest, f"the rule files have over {MAX_CHARACTERS:,} characters together. Shorten them.")
        self._budget, self._watchdog = Budget(), Watchdog()
        self._globals, stanzas = _parsed(files)
        if len(stanzas) > MAX_STANZAS:
            raise TsgError(stanzas[MAX_STANZAS][1].at, f"there are over {MAX_STANZAS} stanzas. Join some with `[ ]`.")
        self._stanzas: list[CompiledStanza] = []
        if stanzas:
            self._patterns = WatchedPatterns(grammar, [stanza for _, stanza in stanzas], self._watchdog)
            self._watchdog.renew(0)  # compiling any query for a large grammar is slow, so do not count it
            self._stanzas = [self._compiled(number, *each) for number, each in enumerate(stanzas)]

    def run(self, root: Node, variables: Mapping[str, Any]) -> Graph:
        graph, variables = Graph(), _with_defaults(self._globals, variables)
        if not self._stanzas:
            return graph
        self._budget.renew(root.end_byte)
        self._watchdog.renew(root.end_byte)
        for stanza, found in zip(self._stanzas, self._patterns.matches(root), strict=True):
            if found:
                with located(stanza.at), self._watchdog.interrupting():
                    stanza.run(found, graph, variables)
        return graph

    def _compiled(self, number: int, file: RuleFile, stanza: Stanza) -> CompiledStanza:
        quantifiers, vocabulary = self._patterns.quantifiers(number), Vocabulary(STANDARD, frozenset(), frozenset())
        with located(stanza.at), self._watchdog.interrupting():
            return compile_stanza(stanza, quantifiers, file, vocabulary, self._budget)


def _parsed(files: Mapping[str, str]) -> tuple[list[Global], list[tuple[RuleFile, Stanza]]]:
    parsed = [parse(name, text) for name, text in files.items()]
    declared = [each for file in parsed for each in file.globals]
    return declared, [(file, stanza) for file in parsed for stanza in file.stanzas]


def _with_defaults(declared: Iterable[Global], given: Mapping[str, Any]) -> Mapping[str, Any]:
    variables = dict(given)
    for at, name, optional, default in declared:
        if variables.setdefault(name, default) is None and not optional:
            raise TsgError(at, f"the global `{name}` has no value. There are: {', '.join(given) or 'none'}.")
    return variables
