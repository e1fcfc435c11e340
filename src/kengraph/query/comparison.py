"""Two graphs side by side: which files differ, and what became of each node and each line."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from functools import cached_property

from kengraph.model.graph import ENTITY_KINDS, Node
from kengraph.store.reader import GraphReader

_NOT_COMPARED = ("import", "attachment")
_FORMATTING = re.compile(r"\s+|,\s*(?=[)\]}>])")
# A comment, or what is left of an import that spans lines.
_SAYS_NOTHING = re.compile(r"#(?![\[!a-z])|//|/\*|\*(?: |/|$)|(?:from \S+ )?import\b|\} from |\)$")


class Comparison:
    def __init__(self, old: GraphReader, new: GraphReader) -> None:
        self.old, self.new = old, new
        before, after = old.file_sums(), new.file_sums()
        pairs = {path: (before.get(path), after.get(path)) for path in sorted(before.keys() | after.keys())}
        self.listed_now = after.keys()
        self.edited = [path for path, (a, b) in pairs.items() if not a or not b or a.blob_id != b.blob_id]
        # Whose edges may differ. Those with no sum are few.
        self.relinked = [path for path, (a, b) in pairs.items() if a != b or (a and a.edge_sum is None)]
        self.before, self.after = _nodes(old, self.edited), _nodes(new, self.edited)
        self._gone = [id_ for id_ in self.before if id_ not in self.after]
        self._come = [id_ for id_ in self.after if id_ not in self.before]
        self._line_maps: dict[str, dict[int, int]] = {}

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
        }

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
    members = [edge.target for edge in graph.outgoing(key, "contains") if graph.node(edge.target).path == node.path]
    members = [member for member in members if graph.node(member).kind not in ENTITY_KINDS]
    if not node.path or not node.end_line or not members or node.kind == "function":
        return None
    lines, first = graph.lines(node.path), graph.first_line(key)
    own = set(range(first, node.end_line + 1))
    for member in members:
        start, end = graph.first_line(member), graph.node(member).end_line or 0
        own.difference_update(range(start, end + 1) if start > first or node.id == node.path else ())
    kept = (lines[number - 1].strip() for number in sorted(own) if number <= len(lines))
    is_prose = node.kind in ("document", "heading")
    return unformatted("".join(line for line in kept if is_prose or not _SAYS_NOTHING.match(line)))
