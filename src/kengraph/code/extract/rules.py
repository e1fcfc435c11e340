"""Compile and run the built-in rules of one language and its frameworks.

A rule file that starts with `; trigger: TEXT TEXT ...` runs only on a file whose path or code contains one of those
texts. It is loaded at the first such file, so it costs other projects only that search.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cache

import tree_sitter

from kengraph.code.extract import syntax, terms
from kengraph.code.extract.fact_kinds import KINDS, PLAIN_KINDS
from kengraph.code.framework import Framework
from kengraph.code.language import Language
from kengraph.tsg import Cache, Graph, Haystack, TrustedProgram

_TRIGGER = "; trigger:"


class BuiltInRules:
    def __init__(
        self, language: Language, frameworks: Sequence[Framework], grammar: tree_sitter.Language, stored: Cache | None
    ) -> None:
        always = {name: (language.folder / name).read_text(encoding="utf-8") for name in language.rule_files}
        functions = {**syntax.FUNCTIONS, **terms.FUNCTIONS, **language.rule_functions()}
        triggered: dict[str, str] = {}
        for framework in frameworks:
            for file in framework.rule_files(language):
                text = file.read_text(encoding="utf-8")
                (triggered if text.startswith(_TRIGGER) else always)[f"{file.parent.name}/{file.name}"] = text
            functions |= framework.load("rule_functions", "FUNCTIONS") or {}
        self._prelude_prefix = language.prelude_path("")
        self._patterns = _rule_patterns(frameworks)
        self._program = TrustedProgram(grammar, functions, PLAIN_KINDS, KINDS, stored)
        self._always = self._program.load(always)
        self._triggers = {name: _triggers_of(text) for name, text in triggered.items()}
        self._loaded = cache(lambda name: self._program.load({name: triggered[name]}))

    def run(self, path: str, source: bytes, root: tree_sitter.Node, variables: Mapping[str, object]) -> Graph:
        rules, text = [self._always], Haystack(b"/%b\n%b" % (path.encode(errors="replace"), source))
        if not path.startswith(self._prelude_prefix):  # every project reads the stubs, and they spell many triggers
            rules += [self._loaded(name) for name, triggers in self._triggers.items() if text.contains_any(triggers)]
        return self._program.run(rules, root, text, {**variables, **self._patterns})


def _triggers_of(rules: str) -> tuple[bytes, ...]:
    lines = (line.removeprefix(_TRIGGER) for line in rules.split("\n") if line.startswith(_TRIGGER))
    return tuple(text.replace(r"\s", " ").encode() for line in lines for text in line.split())


def _rule_patterns(frameworks: Sequence[Framework]) -> dict[str, str]:
    """For each global, a regular expression that matches whatever any framework's does."""
    alternatives: dict[str, list[str]] = {}
    for framework in frameworks:
        for name, pattern in framework.rule_patterns.items():
            alternatives.setdefault(name, []).append(pattern)
    return {name: "|".join(patterns) for name, patterns in alternatives.items()}
