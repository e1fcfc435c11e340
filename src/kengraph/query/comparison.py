"""Two graphs side by side: which files differ, and what became of each node and each line.

Invariant: nothing counts as gone, come or changed for the sole reason that one side could not read it.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable
from functools import cached_property

from kengraph.model.graph import ENTITY_KINDS, Node
from kengraph.model.index_report import SkippedFile
from kengraph.model.paths import base_name
from kengraph.query.unread import UnreadFiles, definitions_in, spells
from kengraph.store.reader import GraphReader

_NOT_COMPARED = ("import", "attachment")
_WORD = re.compile(r"\w+")
_FORMATTING = re.compile(r"\s+|,\s*(?=[)\]}>])")
# A comment, or what is left of an import that spans lines.
_SAYS_NOTHING = re.compile(r"#(?![\[!a-z])|//|/\*|\*(?: |/|$)|(?:from \S+ )?import\b|\} from |\)$")


class Comparison:
    def __init__(self, old: GraphReader, new: GraphReader, old_unread: UnreadFiles, new_unread: UnreadFiles) -> None:
        self.old, self.new = old, new
        self.old_unread, self.new_unread = old_unread, new_unread
        before, after = old.file_sums(), new.file_sums()
        pairs = {path: (before.get(path), after.get(path)) for path in sorted(before.keys() | after.keys())}
        self.listed_now = after.keys()
        differing = [path for path, (a, b) in pairs.items() if not a or not b or a.blob_id != b.blob_id]
        self._same_blobs = {path for path, (a, b) in pairs.items() if a and b and a.blob_id == b.blob_id != ""}
        pairs = {path: sums for path, sums in pairs.items() if not self.is_skipped(path)}
        self.edited = [path for path in differing if path in pairs]
        # Whose edges may differ. Those with no sum are few.
        self.relinked = [path for path, (a, b) in pairs.items() if a != b or (a and a.edge_sum is None)]
        self.before, self.after = _nodes(old, self.edited), _nodes(new, self.edited)
        self._line_maps: dict[str, dict[int, int]] = {}
        self._gone = [id_ for id_ in self.before if id_ not in self.after]
        self._come = [id_ for id_ in self.after if id_ not in self.before]
        # The ids of nodes that one side has, and that the other may have in what it could not read.
        self.undecided = {id_ for id_ in self._gone if self._may_be_unread(self.before[id_], is_old=True)}
        self.undecided |= {id_ for id_ in self._come if self._may_be_unread(self.after[id_], is_old=False)}
        self._gone, self._come = ([i for i in ids if i not in self.undecided] for ids in (self._gone, self._come))

    def is_skipped(self, path: str) -> bool:
        """On either side."""
        return bool(self.old_unread.skipped_entry(path) or self.new_unread.skipped_entry(path))

    def is_unread(self, path: str) -> bool:
        """Skipped or read in part, on either side."""
        return self.old_unread.has(path) or self.new_unread.has(path)

    def is_newly_partial(self, path: str) -> bool:
        return path in self.new_unread.partial and path not in self.old_unread.partial

    @cached_property
    def unread_changes(self) -> list[str]:
        """The unread files and folders that differ between the sides, or may."""
        old, new = self.old_unread, self.new_unread

        def may_differ(path: str) -> bool:
            if bool(old.skipped_entry(path)) != bool(new.skipped_entry(path)):
                return True
            return path not in self._same_blobs and (new.text(path) is None or old.text(path) != new.text(path))

        return list(filter(may_differ, sorted({*old.skipped, *old.partial, *new.skipped, *new.partial})))

    @cached_property
    def unread_bearing_on_changes(self) -> set[str]:
        """Those that may have changed, that may use what is gone from its place, or that edited lines import from."""
        unread, found = self.new_unread, set(self.unread_changes)
        if unread.skipped or unread.partial:
            found.update(*(unread.spelling_node(self.old_node(id_)) for id_ in self._gone))
            for path in self.edited:
                imported = unread.imported_by(
                    self.path_now(path), _WORD.findall("\n".join(self.new_lines(path).values()))
                )
                found |= imported.intersection(unread.skipped)
        return found

    def listed(self, unread: Collection[str]) -> tuple[SkippedFile, ...]:
        """Each with the new side's reason, if that has one."""
        old, new = self.old_unread, self.new_unread
        now = {path for path in unread if path in new.skipped or path in new.partial}
        before = old.listed(path for path in set(unread) - now if not new.skipped_entry(path))
        return new.listed(now) + tuple(SkippedFile(file.path, f"at the base, {file.reason}") for file in before)

    def _may_be_unread(self, key: int, is_old: bool) -> bool:
        """Whether the side that lacks a node may have it all the same."""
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
        if self.is_unread(node.path) and spells(other.text(node.path) or "", node.name):
            return True
        return any(
            definitions_in(other.text(path) or "", node.name) > definitions_in(own.text(path) or "", node.name)
            for path in other.defining(node.name, None)
            if path in self.unread_changes
        ) or any(self._may_be_unread(file, is_old) for file in filter(None, [graph.find(node.path, "")]))

    @cached_property
    def moved(self) -> dict[str, str]:
        """Ids, old to new. What moves with unchanged neighbours may itself have changed."""
        moved = self._paired(self._gone, self._come, lambda node, print_: print_ and (node.kind, node.name, print_))
        trips = {self.old_node(old).path: self.new_node(new).path for old, new in moved.items()}
        taken = set(moved.values())
        for old in self._gone:
            path = self.old_node(old).path
            if old not in moved and path and (goal := trips.get(path)) and goal != path:
                new = goal + old.removeprefix(path)
                if new in self.after and new not in self.before and new not in taken:
                    moved[old] = new
        return moved

    @cached_property
    def removed(self) -> list[str]:
        return [id_ for id_ in self._gone if id_ not in self.moved]

    @cached_property
    def added(self) -> list[str]:
        arrived = set(self.moved.values())
        return [id_ for id_ in self._come if id_ not in arrived]

    @cached_property
    def renamed(self) -> dict[str, str]:
        return self._paired(self.removed, self.added, lambda node, print_: print_ and (node.kind, print_))

    @cached_property
    def changed(self) -> dict[str, str]:
        """Ids, old to new, of those whose own text says something else."""
        kept = {id_: id_ for id_ in self.before if id_ in self.after} | self.moved
        return {
            old: new
            for old, new in kept.items()
            if self.old.fingerprint(self.before[old]) != self.new.fingerprint(self.after[new])
            and _differs_itself(_own_text(self.old, self.before[old]), _own_text(self.new, self.after[new]))
            and not self._is_only_misread(old, new)
        }

    def _is_only_misread(self, old_id: str, new_id: str) -> bool:
        """A syntax error can cut a definition short, or add its neighbours to it, with no edit to its own lines."""
        old, new = self.old_node(old_id), self.new_node(new_id)
        if not old.path or old.path != new.path or not self.is_unread(old.path):
            return False
        kept = self._line_map(old.path)
        old_lines, new_lines = _own_lines(self.old, self.before[old_id]), _own_lines(self.new, self.after[new_id])
        return old_lines.issubset(kept) and new_lines.issubset(kept.values())

    def now(self, old_key: int) -> int | None:
        """The node's key in the new graph, wherever it has moved."""
        id_ = self.old.node(old_key).id
        return self.after[self.moved[id_]] if id_ in self.moved else self.new.find(*self.old.address(old_key))

    def path_now(self, path: str) -> str:
        return self.moved.get(path) or self.renamed.get(path, path)

    def line_now(self, path: str, line: int) -> int | None:
        """None if it was edited. Its indentation may have changed."""
        if path not in self.before:
            return line
        return self._line_map(path).get(line)

    def new_lines(self, old_path: str) -> dict[int, str]:
        """Those that were added or edited, by their numbers."""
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

    def _paired(
        self, old: list[str], new: list[str], likeness: Callable[[Node, int | None], Hashable]
    ) -> dict[str, str]:
        """Those that are alike, where just one on each side is."""
        groups: dict[Hashable, tuple[list[Node], list[Node]]] = defaultdict(lambda: ([], []))
        for side, (ids, graph, keys) in enumerate(((old, self.old, self.before), (new, self.new, self.after))):
            for node in (graph.node(keys[id_]) for id_ in ids):
                if like := likeness(node, graph.fingerprint(keys[node.id])):
                    groups[like][side].append(node)
        return {gone[0].id: come[0].id for gone, come in groups.values() if len(gone) == len(come) == 1}

    def old_node(self, id_: str) -> Node:
        return self.old.node(self.before[id_])

    def new_node(self, id_: str) -> Node:
        return self.new.node(self.after[id_])


def unformatted(text: str) -> str:
    return _FORMATTING.sub("", text).replace("'", '"')


def _nodes(graph: GraphReader, paths: Iterable[str]) -> dict[str, int]:
    """Keys by id: of the nodes in some files, and of the entities that have no file."""
    keys = [key for path in paths for key in graph.nodes_in(path)] + graph.fileless(ENTITY_KINDS)
    return {graph.node(key).id: key for key in keys if graph.node(key).kind not in _NOT_COMPARED}


def _differs_itself(old: str | None, new: str | None) -> bool:
    return old is None or old != new


def _own_text(graph: GraphReader, key: int) -> str | None:
    """Its lines without its members', its imports and its comments, which fingerprints ignore too. None for all."""
    node = graph.node(key)
    if not node.path or not node.end_line or not _members(graph, key):
        return None
    lines = graph.lines(node.path)
    kept = (lines[number - 1].strip() for number in sorted(_own_lines(graph, key)) if number <= len(lines))
    is_prose = node.kind in ("document", "heading")
    return unformatted("".join(line for line in kept if is_prose or not _SAYS_NOTHING.match(line)))


def _own_lines(graph: GraphReader, key: int) -> set[int]:
    node, first = graph.node(key), graph.first_line(key)
    own = set(range(first, (node.end_line or 0) + 1))
    for member in _members(graph, key):
        start, end = graph.first_line(member), graph.node(member).end_line or 0
        own.difference_update(range(start, end + 1) if start > first or node.id == node.path else ())
    return own


def _members(graph: GraphReader, key: int) -> list[int]:
    """Those whose text is not its own. All that is inside a function is."""
    node = graph.node(key)
    inside = [edge.target for edge in graph.outgoing(key, "contains")] if node.kind != "function" else []
    return [k for k in inside if graph.node(k).path == node.path and graph.node(k).kind not in ENTITY_KINDS]
