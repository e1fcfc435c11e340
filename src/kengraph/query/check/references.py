"""Find references in code that resolved in the old graph but do not in the new one.

An edge can also disappear because a type is no longer known, so each finding needs evidence: the definition was
removed, or the name lost the import, re-export or base class through which it was found.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from kengraph.model.changes import Finding
from kengraph.model.graph import CODE_KINDS, INHERITANCE, TYPE_KINDS, Node, is_records
from kengraph.packages.formats import may_have_entry_points
from kengraph.query import names
from kengraph.query.check.hidden_definitions import may_still_exist
from kengraph.query.comparison import Comparison
from kengraph.query.unread import contains_name
from kengraph.store.reader import GraphReader, StoredEdge

_USES = ("calls", "references", "type_ref", "imports", *INHERITANCE)
_WORD = re.compile(r"#?[\w$]+")
_MAX_RECEIVER = 200  # characters
_RECEIVER = re.compile(r"([\w$]*)\s*(?:\??\.|->|::)\s*$")


def broken_references(comparison: Comparison) -> Iterator[Finding]:
    for path in comparison.relinked:
        if is_records(path) or not is_comparable(comparison, path):
            continue
        sites: dict[tuple[int, int], StoredEdge] = {}
        for edge in comparison.old.edges_in(path):
            target, source = comparison.old.node(edge.target), comparison.old.node(edge.source)
            is_user = source.kind in CODE_KINDS or may_have_entry_points(path)
            is_code = target.path and target.kind in CODE_KINDS and is_user
            # Prefer the edge to what the site names, over the constructor that it runs or the module that it is
            # imported from.
            is_preferred = (edge.line, edge.column) not in sites or edge.kind == "references"
            if edge.kind in _USES and is_code and is_preferred:
                sites[edge.line, edge.column] = edge
        for edge in sites.values():
            yield from _Site(comparison, edge).findings()
    yield from _broken_in_new_files(comparison)


def is_comparable(comparison: Comparison, old_path: str) -> bool:
    """Whether the file still exists and has not started to have syntax errors."""
    now = comparison.path_now(old_path)
    return bool(comparison.new.find(now, "")) and not comparison.is_newly_partial(now)


def _broken_in_new_files(comparison: Comparison) -> Iterator[Finding]:
    """Find imports of removed definitions, and calls to them, in files that have no old version to compare with."""
    new = comparison.new
    gone = {
        (node.path, node.name): node.id
        for node in map(comparison.old_node, comparison.removed)
        if node.id.count("::") == 1
    }
    for path in comparison.edited if gone else ():
        if path in comparison.before or comparison.is_unread(path):
            continue
        for key in (key for key in new.nodes_in(path) if new.node(key).kind == "import"):
            node = new.node(key)
            sources = [new.node(module).path for module in names.imported(new, key)]
            id_ = gone.get((sources[0], node.name)) if sources else None
            if id_ and not new.outgoing(key, "references") and not may_still_exist(comparison, comparison.before[id_]):
                message = f"`{node.name}` refers to {id_}, which {describe_change(comparison, comparison.before[id_])}."
                lines = [node.line or 1, *(call.line for call in new.unresolved_named(node.name) if call.path == path)]
                yield from (Finding("broken-reference", path, line, id_, message) for line in lines)


def describe_change(comparison: Comparison, old_key: int) -> str:
    """Say what happened to a node that a name no longer resolves to, as the end of a sentence."""
    id_ = comparison.old.node(old_key).id
    if id_ not in comparison.before or id_ in comparison.after:
        return "is still there, but is no longer imported, exported or inherited under that name"
    if id_ in comparison.renamed:
        return f"seems to be `{comparison.new_node(comparison.renamed[id_]).name}` now"
    return f"has moved to {comparison.moved[id_]}" if id_ in comparison.moved else "is gone"


class _Site:
    """One reference in the old graph, to be checked against the new graph."""

    def __init__(self, comparison: Comparison, edge: StoredEdge) -> None:
        self._comparison = comparison
        self._edge = edge
        self._target = comparison.old.node(edge.target)
        self._path = comparison.path_now(edge.path)
        self._text = _line(comparison.old.lines(edge.path), edge.line)
        word = _WORD.search(self._text, edge.column - 1)
        self._word = word[0] if word else ""

    def findings(self) -> Iterator[Finding]:
        is_gone = self._target.id in self._comparison.before and self._target.id not in self._comparison.after
        for line, column in self._places_now():
            edges = [e for e in self._comparison.new.at(self._path, line, column) if e.kind != "contains"]
            if self._edge.kind != "imports":
                edges = [edge for edge in edges if edge.kind != "imports" or self._is_module_or_external(edge)]
            if any(self._comparison.new.node(edge.target).path for edge in edges):
                continue
            if (
                self._is_definition(line, column)
                or self._is_rebound(line, column)
                or not all(map(self._is_mistaken_for_external, edges))
            ):
                continue
            is_broken = self._is_broken_by_removal() if is_gone else self._is_unreachable(line, column)
            is_broken = is_broken and not self._may_be_unread(line, column, is_gone)
            if is_broken and not self._is_guarded(line) and not may_still_exist(self._comparison, self._edge.target):
                change = describe_change(self._comparison, self._edge.target)
                message = f"`{self._word}` referred to {self._target.id}, which {change}."
                yield Finding("broken-reference", self._path, line, self._target.id, message)

    def _places_now(self) -> list[tuple[int, int]]:
        """Return the reference's new position if its line is unchanged, or else similar uses in its definition."""
        comparison, edge = self._comparison, self._edge
        if site := comparison.site_now(*edge.site):
            _, line, column = site
            return [(line, column)]
        source = comparison.key_now(edge.source)
        if source is None or not self._word or self._edge.kind == "imports":
            return []
        node = comparison.new.node(source)
        if node.kind == "import":
            return [(node.line or 0, node.column or 0)]
        # An unedited line, or another receiver, is a different call that only shares the name.
        receiver = _receiver_in(self._text, edge.column)
        return [
            (call.line, call.column)
            for call in comparison.new.unresolved_in(source)
            if call.name == self._word
            and call.path == self._path
            and comparison.is_new_line(call.path, call.line)
            and self._receiver(call.line, call.column) == receiver
        ]

    def _is_definition(self, line: int, column: int) -> bool:
        """Whether the place now defines the name, as an assignment does once an earlier one is removed."""
        key = self._comparison.key_now(self._edge.target)
        node = self._comparison.new.node(key) if key else None
        return node is not None and (node.path, node.line, node.column) == (self._path, line, column)

    def _is_module_or_external(self, import_edge: StoredEdge) -> bool:
        """Whether the imported name has become a module, or now comes from outside the project."""
        module = self._comparison.new.node(import_edge.target)
        return module.path is None or module.name == self._word

    def _is_mistaken_for_external(self, edge: StoredEdge) -> bool:
        """Whether the edge is only a fallback.

        The resolver assumes that a missing name comes from a library or its base class.
        """
        old, outside = self._comparison.old, self._comparison.new.node(edge.target)
        module = outside.fqn.partition(".")[0]
        if module in self._target.fqn.split("."):  # unless it has become a dependency
            packages = self._comparison.new.in_any_scope(f"package:{module}")
            return not any(self._comparison.new.incoming(package, "depends_on") for package in packages)
        if not edge.inferred or self._comparison.key_now(self._edge.target):
            return False
        return self._target.id in self._comparison.renamed or not old.in_any_scope(outside.id)

    def _is_broken_by_removal(self) -> bool:
        """Whether the reference is broken, given that its definition was removed or moved."""
        comparison = self._comparison
        owners = list(map(comparison.key_now, comparison.old.containers(self._edge.target)))
        stayed = [owner for owner in owners if owner and comparison.new.node(owner).path == self._target.path]
        if any(names.member(comparison.new, owner, self._target.name) for owner in stayed):
            return False  # the call may be meant for an overload or an inherited member
        moved_with_owner = self._target.id in comparison.moved and _is_nested(comparison.old, self._edge.target)
        return not moved_with_owner and (not self._edge.inferred or any(owners))

    def _is_unreachable(self, line: int, column: int) -> bool:
        """Whether the name has lost its import or base class, given that the definition still exists."""
        new, receiver = self._comparison.new, self._receiver(line, column)
        if self._edge.inferred or (self._edge.kind == "calls" and self._has_overloads()):
            return False
        if receiver is None:
            return not _is_member(self._comparison.old, self._edge.target) or self._edge.kind == "imports"
        imports = (new.node(key) for key in new.nodes_in(self._path) if new.node(key).kind == "import")
        is_through_import = any(receiver in (node.name, node.attrs.get("alias")) for node in imports)
        return is_through_import or receiver in ("self", "this")

    def _may_be_unread(self, line: int, column: int, is_gone: bool) -> bool:
        """Whether the name may still resolve through an import, re-export or base class in an unread file."""
        comparison, unread = self._comparison, self._comparison.new_unread
        if not unread.skipped and not unread.partial:
            return False
        may_exist = not is_gone or bool(comparison.new.definitions_named(self._target.name))
        if self._path in unread.partial and may_exist and (not is_gone or self._edge.path in comparison.before):
            return True
        imported = unread.imported_by(self._path, [self._word, self._receiver(line, column) or ""])
        if not may_exist:
            return not imported.isdisjoint(unread.defining(self._word, self._path))
        if any(path in unread.skipped or contains_name(unread.text(path) or "", self._word) for path in imported):
            return True
        types = [key for key in comparison.new.around(self._path, line) if comparison.new.node(key).kind in TYPE_KINDS]
        return not is_gone and any(map(unread.hiding_bases, types))

    def _is_guarded(self, line: int) -> bool:
        """Whether the code allows for a missing name: it looks it up by a string, or catches a failed import."""
        lines, word = self._comparison.new.lines(self._path), re.escape(self._word)
        is_asked_for = re.search(rf"""\(.*["']{word}["']\s*\)""", "\n".join(lines[max(0, line - 4) : line - 1]))
        tried = (
            rf"try:\n(?:.*\n){{0,3}}?.*import\b.*\b{word}\b.*\n(?:.*\n){{0,3}}?\s*except\b.*(?:Import|NotFound)Error"
        )
        return bool(is_asked_for or re.search(tried, "\n".join(lines)))

    def _has_overloads(self) -> bool:
        namesakes = map(self._comparison.new.node, self._comparison.new.definitions_named(self._target.name))
        return sum(node.fqn == self._target.fqn for node in namesakes) > 1

    def _is_rebound(self, line: int, column: int) -> bool:
        """Whether the name has become a local variable.

        Locals are not nodes and look unresolved, so search the text.
        """
        new = self._comparison.new
        if self._receiver(line, column) is not None or self._edge.path not in self._comparison.before:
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
        return _receiver_in(_line(self._comparison.new.lines(self._path), line), column)


def _receiver_in(text: str, column: int) -> str | None:
    """Return the word before the dot: "" if the receiver is not a word, and None if there is no dot."""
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
