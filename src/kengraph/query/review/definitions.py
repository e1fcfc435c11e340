"""Sort the definitions that a change touches into changed, added and removed, and find their new signatures."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator

from kengraph.model.graph import CODE_KINDS, Node, is_records
from kengraph.model.paths import VENDORED
from kengraph.model.review import InterfaceChange
from kengraph.query.comparison import Comparison, is_declared_differently, unique_pairs
from kengraph.query.diff import in_order
from kengraph.query.reach import Reach
from kengraph.query.review.testing import is_test_code
from kengraph.store.reader import GraphReader

_EDGES_OF_USE = ("calls", "references", "type_ref")


class Side:
    """The graph before or after the change, with the keys of the nodes in the edited files."""

    def __init__(self, graph: GraphReader, keys: dict[str, int]) -> None:
        self._graph = graph
        self._keys = keys
        self._reach = Reach(graph)

    def definitions(self, ids: Iterable[str]) -> list[Node]:
        """Keep what is the project's own code, outside tests."""
        return in_order(self._graph.node(self._keys[id_]) for id_ in ids if self._is_definition(self._keys[id_]))

    def outermost(self, nodes: list[Node]) -> list[Node]:
        """Leave out the members of the other nodes. A file stands for itself only if it has no definitions."""
        ids = {node.id for node in nodes if node.kind != "module"}
        files = {node.path for node in nodes if node.kind != "module"}
        return [
            node
            for node in nodes
            if node.id not in files and ids.isdisjoint(outer.id for outer in self.containers(node))
        ]

    def containers(self, node: Node) -> Iterator[Node]:
        return map(self._graph.node, self._reach.containers(self._keys[node.id]))

    def is_detail(self, node: Node) -> bool:
        """Whether it is local to a function, or is a variable that only its own file uses."""
        if any(outer.kind == "function" for outer in self.containers(node)):
            return True
        uses = self._graph.incoming(self._keys[node.id], *_EDGES_OF_USE, "imports") if node.kind == "variable" else []
        return {edge.path for edge in uses} == {node.path}

    def users(self, node: Node) -> list[Node]:
        """The code that uses a definition directly or through a base, and the methods that override it."""
        users = map(self._graph.node, self._reach.users(self._keys[node.id]))
        return in_order(user for user in users if user.kind in CODE_KINDS and user.id != node.id)

    def _is_definition(self, key: int) -> bool:
        node = self._graph.node(key)
        if node.kind not in CODE_KINDS or is_records(node.path):
            return False
        is_written_elsewhere = node.path in self._graph.generated or VENDORED.search(node.path or "")
        return not is_written_elsewhere and not is_test_code(self._graph, self._reach, key)


class Definitions:
    def __init__(self, comparison: Comparison) -> None:
        self._comparison = comparison
        self._old = old = Side(comparison.old, comparison.before)
        self._new = new = Side(comparison.new, comparison.after)
        removed, added = old.definitions(comparison.removed), new.definitions(comparison.added)
        redeclared = _redeclared(removed, added)
        self.moved_fields = _moved_fields(comparison, old.outermost(removed))
        paired = redeclared | self.moved_fields
        self.new_ids = comparison.changed | redeclared
        self._edited = {*self.new_ids.values(), *comparison.added}
        self.changed = new.definitions(self.new_ids.values())
        self.added = new.outermost(new.definitions({node.id for node in added}.difference(paired.values())))
        self.removed = old.outermost([node for node in removed if node.id not in paired])
        written = new.definitions(self._edited.difference(comparison.renamed.values()))
        self.written_functions = new.outermost([node for node in written if node.kind == "function"])

    def signatures(self) -> list[InterfaceChange]:
        """List what callers can notice, apart from additions."""
        comparison, old = self._comparison, self._old
        changed = [
            node
            for node in old.definitions(self.new_ids)
            if is_declared_differently(node, comparison.new_node(self.new_ids[node.id]))
        ]
        moves = comparison.moved | self.moved_fields
        renamed = comparison.renamed.keys() - moves.keys()
        moved = [
            node for node in old.definitions(moves) if renamed.isdisjoint(each.id for each in old.containers(node))
        ]
        moved_files = {node.id for node in moved if node.kind == "module"}
        moved = old.outermost([node for node in moved if node.id in moved_files or node.path not in moved_files])
        groups: tuple[tuple[str, list[Node], dict[str, str]], ...] = (
            ("changed", changed, self.new_ids),
            ("removed", [node for node in self.removed if node.id not in comparison.renamed], {}),
            ("renamed", [node for node in self.removed if node.id in comparison.renamed], comparison.renamed),
            ("moved", moved, moves),
        )
        return [
            self._change(how, node, comparison.new_node(new_ids[node.id]) if new_ids else None)
            for how, nodes, new_ids in groups
            for node in nodes
            if not old.is_detail(node)
        ]

    def _change(self, how: str, before: Node, after: Node | None) -> InterfaceChange:
        node = after or before
        users = self._new.users(node) if how == "changed" else []
        unedited = tuple(user for user in users if user.id not in self._edited)
        return InterfaceChange(how, before, after, node.path or "", node.line or 1, len(users), unedited)


def _redeclared(removed: list[Node], added: list[Node]) -> dict[str, str]:
    """Where an id holds the parameters' types, a new signature looks like a removal and an addition. Pair those."""

    def without_parameters(nodes: list[Node]) -> dict[str, str]:
        functions = (node for node in nodes if node.kind == "function" and node.id.endswith(")"))
        return {node.id: node.id[: node.id.rfind(f"{node.name}(")] + node.name for node in functions}

    return unique_pairs(without_parameters(removed), without_parameters(added))


def _moved_fields(comparison: Comparison, removed: list[Node]) -> dict[str, str]:
    """Pair each removed field with the added namesake that its unedited uses now resolve to, if they agree."""
    old, new = comparison.old, comparison.new
    added_at = defaultdict(set)
    for node in map(comparison.new_node, comparison.added):
        for edge in new.incoming(comparison.after[node.id], *_EDGES_OF_USE) if node.kind == "variable" else ():
            added_at[node.name, edge.path, edge.line].add(node.id)
    pairs = {}
    for node in (node for node in removed if node.kind == "variable"):
        uses = old.incoming(comparison.before[node.id], *_EDGES_OF_USE)
        places = ((node.name, edge.path, comparison.line_now(edge.path, edge.line) or 0) for edge in uses)
        candidates = [added_at[place] for place in places if place in added_at]
        if candidates and len(agreed := set.intersection(*candidates)) == 1:
            pairs[node.id] = agreed.pop()
    return pairs
