"""Find the target of a version 1 anchor in a file that kg 0.1.0 misread, and that is parsed better now.

There a node can have another id or fingerprint although nobody has edited it. A file is parsed here only for an anchor
that would otherwise not be fresh.
"""

from __future__ import annotations

import re
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from kengraph.model.fingerprints import parsed
from kengraph.model.records import Anchor
from kengraph.query.anchor_context import IdParts, Surroundings, parts_of
from kengraph.query.successors import has_content_of
from kengraph.store.records import Target

if TYPE_CHECKING:
    from kengraph.code.extract.version_1 import Found, Version1Parse


class Unedited(NamedTuple):
    """The text that the anchor was made on is still there."""

    target: Target | None  # None if it is no definition now, or one of several


class MisreadFiles:
    def __init__(self, surroundings: Surroundings) -> None:
        self._surroundings = surroundings
        self._graph = surroundings.graph
        self._text = cache(lambda path: "\n".join(self._graph.lines(path)))
        self._parse = cache(self._parse_if_misread)

    def find(self, anchor: Anchor, old: IdParts) -> Unedited | None:
        stored = parsed(anchor.fingerprint)
        if anchor.fingerprint is None and old.local_id.startswith("import:"):
            return self._find_import(old)
        if stored is None or stored.version != 1 or (old.local_id and not old.is_code):
            return None
        if (old.is_code and old.name not in self._text(old.path)) or not (parse := self._parse(old.path)):
            return None
        if not old.local_id:
            return Unedited(self._graph.records.target_with_id(old.path)) if parse.file_has(stored.value) else None
        found = list(parse.definitions_with(old.name, stored.value))
        nodes = [node for node in self._surroundings.nodes_in(old.path) if parts_of(node).name == old.name]
        at_line = {node.line: node for node in nodes}
        same = {
            node
            for each in found
            if (node := at_line.get(each.line)) and _may_be(old, parts_of(node))
            if has_content_of(anchor, node) or self._was_misread(parse, each, node)
        }
        same = {node for node in same if node.id == anchor.id} or same
        if len(same) == 1:
            return Unedited(same.pop())
        return Unedited(None) if same or any(each.line not in at_line for each in found) else None

    def _was_misread(self, parse: Version1Parse, found: Found, node: Target) -> bool:
        """If the node was read well, a part with the old content shows an edit around it, such as a new decorator."""
        lines = range(self._graph.first_line(node.key), (self._graph.node(node.key).end_line or 0) + 1)
        return lines not in found.extents or not parse.misread_lines.isdisjoint(lines)

    def _find_import(self, old: IdParts) -> Unedited | None:
        """An import has no fingerprint, so its name on a misread line has to do."""
        words = re.findall(r"\w+", old.unnumbered)
        if words[-1] not in self._text(old.path) or not (parse := self._parse(old.path)):
            return None
        lines = (line for number, line in enumerate(self._graph.lines(old.path), 1) if number in parse.misread_lines)
        return Unedited(None) if any(words[-1] in re.findall(r"\w+", line) for line in lines) else None

    def _parse_if_misread(self, path: str) -> Version1Parse | None:
        # A worker has parsed the same text within its limits, so it is safe to parse it in this process.
        if not self._graph.is_parsed(path):
            return None
        from kengraph.frameworks.file_types import language_of

        language = language_of(path, self._text(path).encode())
        if language is None or not language.grammar:
            return None
        from kengraph.code.extract.version_1 import Version1Parse

        parse = Version1Parse(language, self._text(path))
        return parse if parse.misread_lines else None


def _may_be(old: IdParts, new: IdParts) -> bool:
    """A misread file can nest a definition too deep or not deep enough. One in another class is a twin."""
    return not (old.owner and new.owner) or old.owner.rpartition(".")[2] == new.owner.rpartition(".")[2]
