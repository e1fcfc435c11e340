"""References in code that resolved in the old graph and do not in the new one.

An edge can also go because a type is no longer known, so each finding needs grounds: the definition is gone, or the
name has lost the import, the re-export or the base through which it was found.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from kengraph.model.changes import Finding
from kengraph.model.graph import CODE_KINDS, INHERITANCE, RECORDS_PATH, TYPE_KINDS, Node
from kengraph.query import names
from kengraph.query.comparison import Comparison
from kengraph.query.survival import may_survive
from kengraph.query.unread import spells
from kengraph.store.reader import GraphReader, StoredEdge

_USES = ("calls", "references", "type_ref", "imports", *INHERITANCE)
_WORD = re.compile(r"#?[\w$]+")
_MAX_RECEIVER = 200  # characters
_RECEIVER = re.compile(r"([\w$]*)\s*(?:\??\.|->|::)\s*$")


def broken_references(both: Comparison) -> Iterator[Finding]:
    for path in both.relinked:
        if path == RECORDS_PATH or not is_comparable(both, path):
            continue
        sites: dict[tuple[int, int], StoredEdge] = {}
        for edge in both.old.edges_in(path):
            target, source = both.old.node(edge.target), both.old.node(edge.source)
            is_code = target.path and target.kind in CODE_KINDS and source.kind in CODE_KINDS
            # What a site names, rather than the constructor that it runs or the module that it is imported from.
            is_likelier = (edge.line, edge.column) not in sites or edge.kind == "references"
            if edge.kind in _USES and is_code and is_likelier:
                sites[edge.line, edge.column] = edge
        for edge in sites.values():
            yield from _Site(both, edge).findings()
    yield from _newly_imported(both)


def is_comparable(both: Comparison, old_path: str) -> bool:
    """Whether the file is still there, and no harder to read than it was."""
    now = both.path_now(old_path)
    return bool(both.new.find(now, "")) and not both.is_newly_partial(now)


def _newly_imported(both: Comparison) -> Iterator[Finding]:
    """In files that have no old self to compare with: imports of what has been removed, and their calls."""
    new = both.new
    gone = {(node.path, node.name): node.id for node in map(both.old_node, both.removed) if node.id.count("::") == 1}
    for path in (path for path in both.edited if gone and path not in both.before and not both.is_unread(path)):
        for key in (key for key in new.nodes_in(path) if new.node(key).kind == "import"):
            node, sources = new.node(key), [new.node(module).path for module in names.imported(new, key)]
            id_ = gone.get((sources[0], node.name)) if sources else None
            if id_ and not new.outgoing(key, "references") and not may_survive(both, both.before[id_]):
                message = f"`{node.name}` would be {id_}, which {fate_of(both, both.before[id_])}."
                lines = [node.line or 1, *(call.line for call in new.unresolved_named(node.name) if call.path == path)]
                yield from (Finding("broken-reference", path, line, id_, message) for line in lines)


def fate_of(both: Comparison, old_key: int) -> str:
    """Of a node that a name no longer leads to."""
    id_ = both.old.node(old_key).id
    if id_ not in both.before or id_ in both.after:
        return "is still there, but is no longer imported, exported or inherited under that name"
    if id_ in both.renamed:
        return f"seems to be `{both.new_node(both.renamed[id_]).name}` now"
    return f"has moved to {both.moved[id_]}" if id_ in both.moved else "is gone"


class _Site:
    def __init__(self, both: Comparison, edge: StoredEdge) -> None:
        self._both = both
        self._edge = edge
        self._target = both.old.node(edge.target)
        self._path = both.path_now(edge.path)
        self._text = _line(both.old.lines(edge.path), edge.line)
        word = _WORD.search(self._text, edge.column - 1)
        self._word = word[0] if word else ""

    def findings(self) -> Iterator[Finding]:
        is_gone = self._target.id in self._both.before and self._target.id not in self._both.after
        for line, column in self._places_now():
            edges = [e for e in self._both.new.at(self._path, line, column) if e.kind != "contains"]
            if self._edge.kind != "imports":
                edges = [edge for edge in edges if edge.kind != "imports" or self._is_elsewhere(edge)]
            if any(self._both.new.node(edge.target).path for edge in edges):
                continue
            if self._is_rebound(line, column) or not all(map(self._is_mistaken_for_external, edges)):
                continue
            is_broken = self._is_missed() if is_gone else self._is_cut_off(line, column)
            is_broken = is_broken and not self._may_be_unread(line, column, is_gone)
            if is_broken and not self._is_guarded(line) and not may_survive(self._both, self._edge.target):
                message = (
                    f"`{self._word}` referred to {self._target.id}, which {fate_of(self._both, self._edge.target)}."
                )
                yield Finding("broken-reference", self._path, line, self._target.id, message)

    def _places_now(self) -> list[tuple[int, int]]:
        """Where its line is unchanged, the very place. Or else wherever its definition still spells the name so."""
        both, edge, lines = self._both, self._edge, self._both.lines_now(self._edge.path)
        if line := both.line_now(edge.path, edge.line):
            return [(line, edge.column + _indent(_line(lines, line)) - _indent(self._text))]
        source = both.now(edge.source)
        if source is None or not self._word or self._edge.kind == "imports":
            return []
        node = both.new.node(source)
        if node.kind == "import":
            return [(node.line or 0, node.column or 0)]
        was_member = _receiver_in(self._text, edge.column) is not None
        return [
            (call.line, call.column)
            for call in both.new.unresolved_in(source)
            if call.name == self._word and was_member == (self._receiver(call.line, call.column) is not None)
        ]

    def _is_elsewhere(self, import_edge: StoredEdge) -> bool:
        """The imported name has become a module, or now comes from outside."""
        module = self._both.new.node(import_edge.target)
        return module.path is None or module.name == self._word

    def _is_mistaken_for_external(self, edge: StoredEdge) -> bool:
        """Whatever the project lacks is taken to come from a library, or from a base that a library defines."""
        old, outside = self._both.old, self._both.new.node(edge.target)
        module = outside.fqn.partition(".")[0]
        if module in self._target.fqn.split("."):  # unless it has become a dependency
            package = self._both.new.find(None, f"package:{module}")
            return not (package and self._both.new.incoming(package, "depends_on"))
        if not edge.inferred or self._both.now(self._edge.target):
            return False
        return self._target.id in self._both.renamed or old.find(None, outside.id) is None

    def _is_missed(self) -> bool:
        """Given that the definition has gone from its place."""
        both = self._both
        owners = list(map(both.now, both.old.containers(self._edge.target)))
        stayed = [owner for owner in owners if owner and both.new.node(owner).path == self._target.path]
        if any(names.member(both.new, owner, self._target.name) for owner in stayed):
            return False  # an overload, or a base's member, that we cannot tell the call to be for
        moved_with_owner = self._target.id in both.moved and _is_nested(both.old, self._edge.target)
        return not moved_with_owner and (not self._edge.inferred or any(owners))

    def _is_cut_off(self, line: int, column: int) -> bool:
        """Given that the definition is still there."""
        new, receiver = self._both.new, self._receiver(line, column)
        if self._edge.inferred or (self._edge.kind == "calls" and self._has_overloads()):
            return False
        if receiver is None:
            return not _is_member(self._both.old, self._edge.target) or self._edge.kind == "imports"
        imports = (new.node(key) for key in new.nodes_in(self._path) if new.node(key).kind == "import")
        is_through_import = any(receiver in (node.name, node.attrs.get("alias")) for node in imports)
        return is_through_import or receiver in ("self", "this")

    def _may_be_unread(self, line: int, column: int, is_gone: bool) -> bool:
        """The name may still resolve, by an import, a re-export or a base that lies in what could not be read."""
        both, unread = self._both, self._both.new_unread
        if not unread.skipped and not unread.partial:
            return False
        may_exist = not is_gone or bool(both.new.definitions_named(self._target.name))
        if self._path in unread.partial and may_exist and (not is_gone or self._edge.path in both.before):
            return True
        passed = unread.imported_by(self._path, [self._word, self._receiver(line, column) or ""])
        if not may_exist:
            return not passed.isdisjoint(unread.defining(self._word, self._path))
        if any(path in unread.skipped or spells(unread.text(path) or "", self._word) for path in passed):
            return True
        types = [key for key in both.new.around(self._path, line) if both.new.node(key).kind in TYPE_KINDS]
        return not is_gone and any(map(unread.hiding_bases, types))

    def _is_guarded(self, line: int) -> bool:
        """The code expects that the name may be missing: it asks for it by a string, or catches a failed import."""
        lines, word = self._both.new.lines(self._path), re.escape(self._word)
        is_asked_for = re.search(rf"""\(.*["']{word}["']\s*\)""", "\n".join(lines[max(0, line - 4) : line - 1]))
        tried = (
            rf"try:\n(?:.*\n){{0,3}}?.*import\b.*\b{word}\b.*\n(?:.*\n){{0,3}}?\s*except\b.*(?:Import|NotFound)Error"
        )
        return bool(is_asked_for or re.search(tried, "\n".join(lines)))

    def _has_overloads(self) -> bool:
        namesakes = map(self._both.new.node, self._both.new.definitions_named(self._target.name))
        return sum(node.fqn == self._target.fqn for node in namesakes) > 1

    def _is_rebound(self, line: int, column: int) -> bool:
        """Locals are no nodes, so a name that has become one looks unresolved. Its binding shows in the text."""
        new = self._both.new
        if self._receiver(line, column) is not None or self._edge.path not in self._both.before:
            return False
        word = re.escape(self._word)
        binding = re.compile(
            rf"(?<![.\w]){word}\s*(?::[^=\n]*)?=(?![=>])|\b(?:for|as|lambda|let|const|var)\s[\w\s,({{]*\b{word}\b"
        )
        for node in (new.node(key) for key in new.around(self._path, line) if new.node(key).kind == "function"):
            body = "\n".join(new.lines(self._path)[(node.line or 1) - 1 : node.end_line])
            if binding.search(body) or re.search(rf"[(,*]\s*(?:[\w<>\[\]]+ )?{word}\b", _parameters(node)):
                return True
        return False

    def _receiver(self, line: int, column: int) -> str | None:
        return _receiver_in(_line(self._both.new.lines(self._path), line), column)


def _receiver_in(text: str, column: int) -> str | None:
    """The word before the dot; empty if it is no word, and None if there is no dot."""
    found = _RECEIVER.search(text, max(0, column - 1 - _MAX_RECEIVER), column - 1)
    return found[1] if found else None


def _parameters(function: Node) -> str:
    return "(" + str(function.attrs.get("signature", "")).partition("(")[2]


def _is_nested(graph: GraphReader, key: int) -> bool:
    return any(graph.node(outer).kind != "module" for outer in graph.containers(key))


def _is_member(graph: GraphReader, key: int) -> bool:
    return any(graph.node(outer).kind in TYPE_KINDS for outer in graph.containers(key))


def _line(lines: list[str], number: int) -> str:
    return lines[number - 1] if 0 < number <= len(lines) else ""


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
