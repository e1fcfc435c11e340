"""Compare two graphs: which files differ, and what became of each node and each line.

Invariant: nothing counts as removed, added or changed only because one side could not read it.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping
from functools import cache, cached_property

from kengraph.model.graph import ENTITY_KINDS, Node, declared_as
from kengraph.model.index_report import SkippedFile
from kengraph.model.paths import base_name
from kengraph.model.text import indent_of
from kengraph.query.unread import UnreadFiles, contains_name, count_definitions
from kengraph.store.reader import GraphReader

_NOT_COMPARED = ("import", "attachment")
_WORD = re.compile(r"\w+")
_FORMATTING = re.compile(r"\s+|,\s*(?=[)\]}>])")
# A comment, an import, or the last line of a multi-line import.
_COMMENT_OR_IMPORT = re.compile(r"#(?![\[!a-z])|//|/\*|\*(?: |/|$)|(?:from \S+ )?import\b|\} from |\)$")


class Comparison:
    def __init__(self, old: GraphReader, new: GraphReader, old_unread: UnreadFiles, new_unread: UnreadFiles) -> None:
        self.old, self.new = old, new
        self.old_unread, self.new_unread = old_unread, new_unread
        before, after = old.file_sums(), new.file_sums()
        pairs = {path: (before.get(path), after.get(path)) for path in sorted(before.keys() | after.keys())}
        self.listed_now = after.keys()
        in_both = {path: (a.blob_id, b.blob_id) for path, (a, b) in pairs.items() if a and b}
        # The files that both sides list, and of which one holds only the name. They may or may not have changed.
        self.unstored = [
            path
            for path, blobs in in_both.items()
            if not all(blobs) and not (self.is_skipped(path) or old.is_parsed(path) or new.is_parsed(path))
        ]
        self._same_blobs = {path for path, (a, b) in in_both.items() if a and a == b}
        unedited = {path for path, (a, b) in in_both.items() if a == b}.union(self.unstored)
        pairs = {path: sums for path, sums in pairs.items() if not self.is_skipped(path)}
        self.edited = [path for path in pairs if path not in unedited]
        self._edited = set(self.edited)
        # The files whose edges may differ. This includes those with no edge checksum, which are few.
        self.relinked = [path for path, (a, b) in pairs.items() if a != b or (a and a.edge_sum is None)]
        self.before, self.after = _nodes(old, self.edited), _nodes(new, self.edited)
        self._line_maps: dict[str, dict[int, int]] = {}
        self._kept_lines = cache(self._lines_kept_in)
        self._only_old = [id_ for id_ in self.before if id_ not in self.after]
        self._only_new = [id_ for id_ in self.after if id_ not in self.before]
        # The ids of nodes that one side has, and that the other side may have in a file that it could not read.
        self.undecided = {id_ for id_ in self._only_old if self._may_be_unread(self.before[id_], is_old=True)}
        self.undecided |= {id_ for id_ in self._only_new if self._may_be_unread(self.after[id_], is_old=False)}
        self._only_old = [id_ for id_ in self._only_old if id_ not in self.undecided]
        self._only_new = [id_ for id_ in self._only_new if id_ not in self.undecided]

    def is_skipped(self, path: str) -> bool:
        """Whether either side skipped the file."""
        return bool(self.old_unread.skipped_entry(path) or self.new_unread.skipped_entry(path))

    def is_unread(self, path: str) -> bool:
        """Whether either side skipped the file or could parse it only in part."""
        return self.old_unread.has(path) or self.new_unread.has(path)

    def is_newly_partial(self, path: str) -> bool:
        return path in self.new_unread.partial and path not in self.old_unread.partial

    @cached_property
    def unread_changes(self) -> list[str]:
        """The unread files and folders that differ, or may differ, between the sides."""
        old, new = self.old_unread, self.new_unread

        def may_differ(path: str) -> bool:
            if bool(old.skipped_entry(path)) != bool(new.skipped_entry(path)):
                return True
            return path not in self._same_blobs and (new.text(path) is None or old.text(path) != new.text(path))

        return list(filter(may_differ, sorted({*old.skipped, *old.partial, *new.skipped, *new.partial})))

    @cached_property
    def relevant_unread(self) -> set[str]:
        """The unread files that may have changed, may use a removed or moved node, or that edited lines import."""
        unread, found = self.new_unread, set(self.unread_changes)
        if unread.skipped or unread.partial:
            found.update(*(unread.containing_name_of(self.old_node(id_)) for id_ in self._only_old))
            for path in self.edited:
                imported = unread.imported_by(
                    self.path_now(path), _WORD.findall("\n".join(self.new_lines(path).values()))
                )
                found |= imported.intersection(unread.skipped)
        return found

    def listed(self, unread: Collection[str]) -> tuple[SkippedFile, ...]:
        """Pair each unread path with the reason why it is unread, preferring the new side's reason."""
        old, new = self.old_unread, self.new_unread
        now = {path for path in unread if path in new.skipped or path in new.partial}
        before = old.listed(path for path in set(unread) - now if not new.skipped_entry(path))
        return new.listed(now) + tuple(SkippedFile(file.path, f"at the base, {file.reason}") for file in before)

    def _may_be_unread(self, key: int, is_old: bool) -> bool:
        """Whether the side that lacks a node may have it in a file that it could not read."""
        graph, own, other = (
            (self.old, self.old_unread, self.new_unread) if is_old else (self.new, self.new_unread, self.old_unread)
        )
        node = graph.node(key)
        if not self.unread_changes:
            return False
        if node.path is None:
            return any(other.has(edge.path) for edge in (*graph.incoming(key), *graph.outgoing(key)))
        if node.id == node.path:  # it may have moved
            arrivals = (path for path in self.unread_changes if other.skipped_entry(path) and own.text(path) == "")
            return any(
                base_name(path) == base_name(node.id) or other.text(path) == own.text(node.id) for path in arrivals
            )
        if is_old and self.is_newly_partial(node.path):
            return True
        # A syntax error can also put a definition under the wrong owner, so one on either side counts.
        if self.is_unread(node.path) and contains_name(other.text(node.path) or "", node.name):
            return True
        for path in other.defining(node.name, None):
            if path in self.unread_changes:
                theirs, ours = (count_definitions(side.text(path) or "", node.name) for side in (other, own))
                if theirs > ours:
                    return True
        file = graph.find(node.path, "")
        return file is not None and self._may_be_unread(file, is_old)

    @cached_property
    def moved(self) -> dict[str, str]:
        """Map old ids to new ids for moved nodes.

        An edited node counts too, if unchanged nodes of its file made the same move.
        """
        moved = self._with_same_content(self._only_old, self._only_new, lambda node: (node.kind, node.name))
        destinations = {self.old_node(old).path: self.new_node(new).path for old, new in moved.items()}
        taken = set(moved.values())
        for old in self._only_old:
            path = self.old_node(old).path
            if old not in moved and path and (destination := destinations.get(path)) and destination != path:
                new = destination + old.removeprefix(path)
                if new in self.after and new not in self.before and new not in taken:
                    moved[old] = new
        return moved

    @cached_property
    def removed(self) -> list[str]:
        return [id_ for id_ in self._only_old if id_ not in self.moved]

    @cached_property
    def added(self) -> list[str]:
        arrived = set(self.moved.values())
        return [id_ for id_ in self._only_new if id_ not in arrived]

    @cached_property
    def renamed(self) -> dict[str, str]:
        return self._with_same_content(self.removed, self.added, lambda node: node.kind)

    @cached_property
    def changed(self) -> dict[str, str]:
        """Map old ids to new ids for nodes whose own text, not counting their members, has changed."""
        kept = {id_: id_ for id_ in self.before if id_ in self.after} | self.moved
        return {
            old: new
            for old, new in kept.items()
            if self.old.fingerprint(self.before[old]) != self.new.fingerprint(self.after[new])
            and _own_text_differs(_own_text(self.old, self.before[old]), _own_text(self.new, self.after[new]))
            and not self._is_only_misread(old, new)
        }

    def _is_only_misread(self, old_id: str, new_id: str) -> bool:
        """Whether only a syntax error changed the node, by cutting it short or merging its neighbours into it."""
        old, new = self.old_node(old_id), self.new_node(new_id)
        if not old.path or old.path != new.path or not self.is_unread(old.path):
            return False
        kept = self._line_map(old.path)
        old_lines, new_lines = _own_lines(self.old, self.before[old_id]), _own_lines(self.new, self.after[new_id])
        return old_lines.issubset(kept) and new_lines.issubset(kept.values())

    def key_now(self, old_key: int) -> int | None:
        """Return the node's key in the new graph, wherever it has moved."""
        id_ = self.old.node(old_key).id
        return self.after[self.moved[id_]] if id_ in self.moved else self.new.find(*self.old.address(old_key))

    def path_now(self, path: str) -> str:
        return self.moved.get(path) or self.renamed.get(path, path)

    def line_now(self, path: str, line: int) -> int | None:
        """Return the line's new number, or None if it was edited. A change of indentation is not an edit."""
        if path not in self._edited:
            return line
        return self._line_map(path).get(line)

    def site_now(self, path: str, line: int, column: int) -> tuple[str, int, int] | None:
        """Return where a place of the old graph is now, or None if its line was edited or its file is gone."""
        new_path, new_line = self.path_now(path), self.line_now(path, line)
        if new_line is None or not self.new.find(new_path, ""):
            return None
        if path not in self._edited:
            return path, line, column
        before, now = self.old.lines(path)[line - 1], self.new.lines(new_path)[new_line - 1]
        return new_path, new_line, column + indent_of(now) - indent_of(before)

    def is_new_line(self, path: str, line: int) -> bool:
        """Whether a line of the new graph was added or edited."""
        return path in self._edited and line not in self._kept_lines(path)

    def _lines_kept_in(self, path: str) -> set[int]:
        moves = (*self.moved.items(), *self.renamed.items())
        return set(self._line_map(next((old for old, new in moves if new == path), path)).values())

    def new_lines(self, old_path: str) -> dict[int, str]:
        """Return the file's added and edited lines, by line number."""
        kept = set(self._line_map(old_path).values())
        return {number: text for number, text in enumerate(self.lines_now(old_path), 1) if number not in kept}

    def _line_map(self, path: str) -> dict[int, int]:
        if path not in self._line_maps:
            from difflib import SequenceMatcher

            old, new = ([text.strip() for text in lines] for lines in (self.old.lines(path), self.lines_now(path)))
            blocks = SequenceMatcher(None, old, new).get_matching_blocks()
            self._line_maps[path] = {a + n + 1: b + n + 1 for a, b, size in blocks for n in range(size)}
        return self._line_maps[path]

    def lines_now(self, old_path: str) -> list[str]:
        return self.new.lines(self.path_now(old_path))

    def _with_same_content(self, old: list[str], new: list[str], also: Callable[[Node], Hashable]) -> dict[str, str]:
        """Pair the nodes that agree in their fingerprint and in `also`."""

        def values(graph: GraphReader, keys: dict[str, int], ids: list[str]) -> dict[str, Hashable]:
            fingerprints = {id_: graph.fingerprint(keys[id_]) for id_ in ids}
            return {id_: (value, also(graph.node(keys[id_]))) for id_, value in fingerprints.items() if value}

        return unique_pairs(values(self.old, self.before, old), values(self.new, self.after, new))

    def old_node(self, id_: str) -> Node:
        return self.old.node(self.before[id_])

    def new_node(self, id_: str) -> Node:
        return self.new.node(self.after[id_])


def unformatted(text: str) -> str:
    return _FORMATTING.sub("", text).replace("'", '"')


def is_declared_differently(before: Node, after: Node) -> bool:
    return unformatted(declared_as(before)) != unformatted(declared_as(after))


def unique_pairs(old: Mapping[str, Hashable], new: Mapping[str, Hashable]) -> dict[str, str]:
    """Pair old ids with new ids that have the same value, where exactly one on each side has it."""
    old_counts, new_counts = Counter(old.values()), Counter(new.values())
    new_ids = {value: id_ for id_, value in new.items()}
    return {id_: new_ids[value] for id_, value in old.items() if old_counts[value] == new_counts[value] == 1}


def _nodes(graph: GraphReader, paths: Iterable[str]) -> dict[str, int]:
    """Map ids to keys, for the nodes in these files and for the entities that have no file."""
    keys = [key for path in paths for key in graph.nodes_in(path)] + graph.fileless(ENTITY_KINDS)
    return {graph.node(key).id: key for key in keys if graph.node(key).kind not in _NOT_COMPARED}


def _own_text_differs(old: str | None, new: str | None) -> bool:
    return old is None or old != new


def _own_text(graph: GraphReader, key: int) -> str | None:
    """Return a node's text without its members, and without imports and comments, which fingerprints also ignore.

    Return None if it has no members: the fingerprint alone then decides.
    """
    node = graph.node(key)
    if not node.path or not node.end_line or not _members(graph, key):
        return None
    lines = graph.lines(node.path)
    kept = (lines[number - 1].strip() for number in sorted(_own_lines(graph, key)) if number <= len(lines))
    is_prose = node.kind in ("document", "heading")
    return unformatted("".join(line for line in kept if is_prose or not _COMMENT_OR_IMPORT.match(line)))


def _own_lines(graph: GraphReader, key: int) -> set[int]:
    node, first = graph.node(key), graph.first_line(key)
    own = set(range(first, (node.end_line or 0) + 1))
    for member in _members(graph, key):
        start, end = graph.first_line(member), graph.node(member).end_line or 0
        own.difference_update(range(start, end + 1) if start > first or node.id == node.path else ())
    return own


def _members(graph: GraphReader, key: int) -> list[int]:
    """Return the members whose text does not count as the node's own. A function owns everything inside it."""
    node = graph.node(key)
    inside = [edge.target for edge in graph.outgoing(key, "contains")] if node.kind != "function" else []
    return [k for k in inside if graph.node(k).path == node.path and graph.node(k).kind not in ENTITY_KINDS]
