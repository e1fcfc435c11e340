"""Describe what distinguishes a node from similar ones: its id's parts, its neighbours, its twins and its repeats.

A twin has the same content under another id. A repeat has the same name in the same file, so that its id differs only
by a number, which changes as repeats are added above it.
"""

from __future__ import annotations

import re
from collections import defaultdict
from typing import NamedTuple

from kengraph.model.fingerprints import written
from kengraph.model.graph import IN_NOTE
from kengraph.model.records import AnchorContext
from kengraph.model.text import common_prefix_length
from kengraph.store.reader import GraphReader
from kengraph.store.records import Target, addresses

_MAX_LISTED = 10  # twins or repeats in one anchor: `= None` has hundreds of twins
_NUMBER = re.compile(r"~\d+")


class IdParts(NamedTuple):
    path: str
    local_id: str

    @property
    def unnumbered(self) -> str:
        """The local id without its `~N` numbers. A node's repeats share it, and moving the node does not change it."""
        return _NUMBER.sub("", self.local_id) or "/" + self.path.rpartition("/")[2]

    @property
    def owner(self) -> str:
        return self.unnumbered.partition("(")[0].rpartition(".")[0] if self.is_code else ""

    @property
    def name(self) -> str:
        return self.unnumbered.partition("(")[0].rpartition(".")[2] if self.is_code else self.unnumbered

    @property
    def is_code(self) -> bool:
        return self.local_id != "" and not self.local_id.startswith(IN_NOTE)


class Likeness(NamedTuple):
    """How similar two ids are. A greater tuple means more similar."""

    same_local_id: bool  # apart from a number
    same_name: bool
    same_file: bool
    common_suffix: int  # counted in path components
    same_number: bool
    common_prefix: int


def likeness(one: IdParts, other: IdParts) -> Likeness:
    ours, theirs = one.path.split("/"), other.path.split("/")
    return Likeness(
        one.unnumbered == other.unnumbered,
        one.name == other.name,
        one.path == other.path,
        common_prefix_length(ours[::-1], theirs[::-1]),
        one.local_id == other.local_id,
        common_prefix_length(ours, theirs),
    )


def parts_of(target: Target) -> IdParts:
    return IdParts(target.path or "", target.local_id)


class Surroundings:
    """Looks up the context of nodes. It caches each file's nodes, so it is valid for only one transaction."""

    def __init__(self, graph: GraphReader) -> None:
        self.graph = graph
        self._outlines: dict[str, _Outline] = {}

    def context_of(self, target: Target) -> AnchorContext:
        if target.path is None:
            return AnchorContext(used_in=self.graph.records.first_file_using(target.key))
        if target.fingerprint is None:
            return AnchorContext()
        own, within = parts_of(target), self.headings_above(target)
        alike = self.graph.records.targets_with_fingerprints([target.fingerprint])
        twins = [twin for twin in alike if twin.key != target.key and twin.kind == target.kind]
        twins.sort(key=lambda twin: likeness(own, parts_of(twin)), reverse=True)
        repeats = [repeat for repeat in self.repeats(own) if repeat.key != target.key]
        near = sorted(repeats, key=lambda repeat: abs(repeat.line - target.line))
        contents = [written(r.fingerprint) for r in near if r.fingerprint and self.headings_above(r) == within]
        return AnchorContext(
            between=self.neighbours(target),
            within=within,
            twins=tuple(twin.id for twin in twins[:_MAX_LISTED]),
            more_twins=len(twins[_MAX_LISTED:]),
            repeats=len(repeats),
            repeat_fingerprints=tuple(contents[:_MAX_LISTED]),
        )

    def parse_id(self, id_: str) -> IdParts:
        """Split an id into path and local id.

        A path can contain `::` and `#` too, so prefer a split that names a listed file.
        """
        splits = [IdParts(path, local_id) for path, local_id in addresses(id_) if path is not None]
        return next((parts for parts in splits if self.graph.records.is_listed(parts.path)), splits[0])

    def nodes_in(self, path: str) -> list[Target]:
        return list(self._outline(path).nodes.values())

    def repeats(self, parts: IdParts) -> list[Target]:
        """Return all nodes with that id in that file, ignoring `~N` numbers."""
        return self._outline(parts.path).repeats.get(parts.unnumbered, [])

    def neighbours(self, target: Target) -> tuple[str, ...]:
        """Return the names of the previous and next sibling, or "" where there is none. A file has no neighbours."""
        return self._outline(target.path or "").neighbours.get(target.key, ())

    def headings_above(self, target: Target) -> tuple[str, ...]:
        """Return the enclosing headings.

        A method's id names its class, but a heading's id does not name its parents.
        """
        if not target.local_id.startswith(IN_NOTE):
            return ()
        outline, names, key = self._outline(target.path or ""), list[str](), target.key
        while (key := outline.containers.get(key, 0)) in outline.nodes:
            if outline.nodes[key].kind == "heading":
                names.append(outline.nodes[key].name)
        return tuple(reversed(names))

    def size(self, target: Target) -> int:
        """Estimate the number of characters that went into the target's fingerprint."""
        if target.size is not None:
            return target.size
        first = target.line if target.kind == "heading" else target.line - 1
        lines = self.graph.lines(target.path or "")[first : self.graph.node(target.key).end_line]
        return len("".join("".join(lines).split()))

    def _outline(self, path: str) -> _Outline:
        if path not in self._outlines:
            self._outlines[path] = _Outline(self.graph, path)
        return self._outlines[path]


class _Outline:
    def __init__(self, graph: GraphReader, path: str) -> None:
        self.nodes = {node.key: node for node in graph.records.targets_in(path)}
        self.containers = graph.records.containers_in(path)
        self.repeats: dict[str, list[Target]] = defaultdict(list)
        self.neighbours: dict[int, tuple[str, ...]] = {}
        members: dict[int | None, list[Target]] = defaultdict(list)
        for node in self.nodes.values():
            self.repeats[parts_of(node).unnumbered].append(node)
            if node.local_id:
                members[self.containers.get(node.key)].append(node)
        for siblings in members.values():
            names = ["", *(sibling.name for sibling in siblings), ""]
            self.neighbours |= {node.key: (names[at], names[at + 2]) for at, node in enumerate(siblings)}
