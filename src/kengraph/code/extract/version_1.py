"""Look at a file as kg 0.1.0 parsed it: with little recovery from errors, and without the newer syntax.

Where that went wrong, a definition of 0.1.0 may have had another extent or another id, or been none at all. Its
fingerprint is that of some piece of syntax around its name, so it can be found again without the rules of 0.1.0.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property
from importlib import import_module
from itertools import islice
from typing import NamedTuple

from tree_sitter import Language as Grammar
from tree_sitter import Node, Parser

from kengraph.code.extract.fingerprints import Fingerprints
from kengraph.code.language import Language
from kengraph.model.fingerprints import Content

_MAX_LEVELS = 8  # from a name up to its definition
_MAX_HASHED_BYTES = 5_000_000  # in the search for one definition


class Found(NamedTuple):
    line: int  # of the name
    extents: list[range]  # its lines, and those of each piece of syntax around it


class Version1Parse:
    def __init__(self, language: Language, text: str) -> None:
        self._language = language = language.fingerprinted_as or language
        module, _, function = language.grammar.partition(":")
        parser = Parser(Grammar(getattr(import_module(module), function)()))
        self._written = (language.embedded_code(text) if language.embedded_code else text).encode()
        self._today = language.respelled(self._written, parser) if language.respelled else self._written
        self._source = language.respelled_for_version_1(self._written, parser) or self._today
        self._root = self._unrepaired = parser.parse(self._source).root_node
        if self._root.has_error and language.repaired:
            self._source = language.repaired(self._source)
            self._root = parser.parse(self._source).root_node

    @cached_property
    def misread_lines(self) -> set[int]:
        """The lines that had a syntax error, or that are now given to the parser in another form."""
        pairs = zip(self._source.split(b"\n"), self._today.split(b"\n"), strict=False)
        lines = {number for number, (then, now) in enumerate(pairs, 1) if then != now}
        pending = [root for root in (self._root, self._unrepaired) if root.has_error]
        while pending:
            node = pending.pop()
            inner = [] if node.is_error else [child for child in node.children if child.has_error]
            pending += inner
            lines.update(() if inner else _lines_of(node))
        return lines

    def file_has(self, fingerprint: int) -> bool:
        return _of_version_1(self._fingerprints.of_file()) == fingerprint

    def definitions_with(self, name: str, fingerprint: int) -> Iterator[Found]:
        budget = _MAX_HASHED_BYTES
        for span, at in sorted(self._around(name), key=lambda pair: pair[0].end_byte - pair[0].start_byte):
            if (budget := budget - (span.end_byte - span.start_byte)) < 0:
                return
            if any(_of_version_1(self._fingerprints.of(span, at, is_type)) == fingerprint for is_type in (False, True)):
                yield Found(at.start_point[0] + 1, [_lines_of(node) for node in _outwards(span)])

    def _around(self, name: str) -> Iterator[tuple[Node, Node]]:
        """Yield each piece of syntax that may have been a definition of the name, with the name's own node."""
        for found in re.finditer(rb"(?<!\w)%s(?!\w)" % re.escape(name.encode()), self._source):
            if at := self._root.descendant_for_byte_range(*found.span()):
                yield from ((span, at) for span in islice(_outwards(at), _MAX_LEVELS))

    @cached_property
    def _fingerprints(self) -> Fingerprints:
        source = self._written if len(self._written) == len(self._source) else self._source
        return Fingerprints(source, self._root, self._language.indents_blocks)


def _outwards(node: Node | None) -> Iterator[Node]:
    while node:
        yield node
        node = node.parent


def _lines_of(node: Node) -> range:
    return range(node.start_point[0] + 1, node.end_point[0] + 2)


def _of_version_1(content: Content) -> int | None:
    return content.fingerprint if content.fingerprint_1 is None else content.fingerprint_1
