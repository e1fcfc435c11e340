"""The whole graph of notes in memory, and the views of it: global, local and by notebook.

Its nodes are documents, tags, and the headings and blocks that something refers to. A link from any other part of a
note counts as a link from the note itself.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import replace
from functools import cached_property
from itertools import chain, compress, count
from operator import and_, attrgetter, eq, ne
from typing import TypeAlias

from kengraph.model.graph import node_id
from kengraph.model.memory import collector_paused, from_columns
from kengraph.model.note_graph import (
    AdjacencyList,
    GraphConfig,
    GraphData,
    GraphLink,
    GraphNode,
    GraphNodeType,
    GraphRefType,
)
from kengraph.model.paths import top_folder
from kengraph.store.notes import LinkColumns
from kengraph.store.reader import GraphReader
from kengraph.store.schema import EDGE_CODES

_REF_TYPES = {EDGE_CODES[kind]: kind for kind in GraphRefType if kind in EDGE_CODES}
_TARGET = attrgetter("target_id")
_Appearance: TypeAlias = tuple[str, str, GraphNodeType, bool, str]  # notebook, label, type, whether daily, icon
_DOC_LINK = EDGE_CODES[GraphRefType.DOC_LINK]


class NoteGraph:
    """The graph of notes. It is immutable once built."""

    def __init__(self, graph: GraphReader, with_mentions: bool) -> None:
        self._documents: dict[str, str] = {}  # the id of a heading or block -> the id of its document
        with collector_paused():
            stored = graph.notes.links()
            appearances, ids, paths = self._read_nodes(graph, set(stored.targets))
            self._links = self._as_links(stored, ids, paths)
            if with_mentions:
                self._add_mentions(graph)
            counts = Counter(map(_TARGET, self._links))
            self.nodes = {
                id_: GraphNode(id_, notebook, label, type_, counts.get(id_, 0), is_daily, icon)
                for id_, (notebook, label, type_, is_daily, icon) in sorted(appearances.items())
                if type_ is GraphNodeType.DOCUMENT or id_ in counts
            }

    def _read_nodes(
        self, graph: GraphReader, targets: set[int]
    ) -> tuple[dict[str, _Appearance], dict[int, str], dict[int, str]]:
        """Return appearances by id, ids by node key, and paths by file key."""
        appearances: dict[str, _Appearance] = {}
        ids, paths = {}, {}
        for file, key, path, title, is_daily, icon in graph.notes.document_labels():
            appearances[path] = top_folder(path), title, GraphNodeType.DOCUMENT, bool(is_daily), icon
            ids[key] = paths[file] = path
        for file, key, local_id, kind, label in graph.notes.parts(list(targets - ids.keys())):
            holder = paths.get(file)
            id_ = ids[key] = node_id(holder, local_id)
            notebook, _, _, is_daily, _ = appearances[holder] if holder else ("", "", None, False, "")
            appearances[id_] = notebook, label, GraphNodeType(kind), is_daily, ""
            if holder:
                self._documents[id_] = holder
        return appearances, ids, paths

    def _as_links(self, stored: LinkColumns, ids: dict[int, str], paths: dict[int, str]) -> list[GraphLink]:
        """Convert stored links. A vault can have 100,000, so for speed each step processes a whole column."""
        holders, targets = list(map(paths.get, stored.files)), list(map(ids.get, stored.targets))
        is_kept = list(map(bool, targets))
        for index in compress(count(), map(eq, holders, map(self._documents.get, targets))):  # type: ignore[arg-type]
            # Drop a note's links to its own parts, as in a table of contents.
            is_kept[index] = stored.kinds[index] != _DOC_LINK
        referenced = {key: ids[key] for key in set(compress(stored.targets, is_kept))}
        sources = list(map(referenced.get, stored.sources, holders))
        is_kept = list(map(and_, is_kept, map(ne, sources, targets)))
        columns = sources, targets, map(_REF_TYPES.get, stored.kinds), stored.labels
        return from_columns(GraphLink, *(list(compress(column, is_kept)) for column in columns))

    def _add_mentions(self, graph: GraphReader) -> None:
        from kengraph.query.mentions import mentions

        first = {(found.source.path, found.target.path): found.text for found in reversed(list(mentions(graph)))}
        self._links += [GraphLink(*ends, GraphRefType.MENTION, text) for ends, text in sorted(first.items())]

    def whole(self, config: GraphConfig) -> GraphData:
        return self._filtered(self.nodes.values(), self._links, config)

    def notebook(self, notebook_id: str, config: GraphConfig) -> GraphData:
        """Return one notebook's graph. Tags belong to no notebook, so the tags of its notes are shown as part of it."""
        nodes = [n for n in self.nodes.values() if n.notebook_id == notebook_id and n.type is not GraphNodeType.TAG]
        links = self._links_from(node.id for node in nodes)
        tags = sorted({link.target_id for link in links if link.ref_type is GraphRefType.TAG})
        return self._filtered(
            nodes + [replace(self.nodes[tag], notebook_id=notebook_id) for tag in tags], links, config
        )

    def around(self, center_id: str, depth: int, config: GraphConfig) -> GraphData:
        if center_id not in self.nodes:
            return GraphData()
        reached, frontier, adjacency = {center_id}, {center_id}, self._adjacency
        while frontier and depth > 0:
            frontier = set().union(*map(adjacency.neighbours, frontier)) - reached
            reached |= frontier
            depth -= 1
            frontier -= set() if config.cross_tags else self._tags
        ids = sorted(reached)
        return self._filtered([self.nodes[id_] for id_ in ids], self._links_from(ids), config)

    def _filtered(self, nodes: Collection[GraphNode], links: list[GraphLink], config: GraphConfig) -> GraphData:
        types = set(config.include_types or GraphNodeType) - (set() if config.show_tag_nodes else {GraphNodeType.TAG})
        if len(types) < len(GraphNodeType) or config.min_refs or not config.show_daily_notes:
            nodes = [
                node
                for node in nodes
                if node.type in types
                and node.ref_count >= config.min_refs
                and (config.show_daily_notes or not node.is_daily_note)
            ]
        if not config.show_orphan_nodes:
            linked = self._linked if config.show_tag_nodes else self._linked_without_tags
            nodes = [node for node in nodes if node.id in linked]
        if len(nodes) == len(self.nodes):
            return GraphData(tuple(nodes), tuple(links))
        if config.include_types:
            links = self._redirect_hidden_ends(links, types)
        shown = {node.id for node in nodes}
        return GraphData(tuple(nodes), tuple([x for x in links if x.target_id in shown and x.source_id in shown]))

    def _redirect_hidden_ends(self, links: list[GraphLink], types: Collection[str]) -> list[GraphLink]:
        """Replace each link end whose block type is hidden with that block's document."""
        stand_ins = {
            part: document
            for part, document in self._documents.items()
            if part in self.nodes and self.nodes[part].type not in types
        }
        ends = ((stand_ins.get(x.source_id, x.source_id), stand_ins.get(x.target_id, x.target_id), x) for x in links)
        return [GraphLink(source, target, x.ref_type, x.label) for source, target, x in ends if source != target]

    def _links_from(self, ids: Iterable[str]) -> list[GraphLink]:
        return list(chain.from_iterable(filter(None, map(self._by_source.get, ids))))

    @cached_property
    def _by_source(self) -> dict[str, list[GraphLink]]:
        found = defaultdict(list)
        for link in self._links:
            found[link.source_id].append(link)
        return found

    @cached_property
    def _adjacency(self) -> AdjacencyList:
        """A link to or from a block also makes its documents neighbours, of the block and of each other."""
        adjacency, documents = AdjacencyList(), self._documents
        for link in self._links:
            source, target = link.source_id, link.target_id
            adjacency.add_edge(source, target)
            if source in documents or target in documents:
                outer_source, outer_target = documents.get(source, source), documents.get(target, target)
                for ends in {(outer_source, outer_target), (outer_source, target), (source, outer_target)}:
                    adjacency.add_edge(*ends)
        for part in self.nodes.keys() & documents.keys():
            adjacency.add_edge(documents[part], part)
        return adjacency

    @cached_property
    def _tags(self) -> set[str]:
        return {node.id for node in self.nodes.values() if node.type is GraphNodeType.TAG}

    @cached_property
    def _linked(self) -> set[str]:
        return self._ends_of(self._links)

    @cached_property
    def _linked_without_tags(self) -> set[str]:
        return self._ends_of([link for link in self._links if link.ref_type is not GraphRefType.TAG])

    def _ends_of(self, links: list[GraphLink]) -> set[str]:
        ends = {link.source_id for link in links} | {link.target_id for link in links}
        return ends | {self._documents[end] for end in ends & self._documents.keys()}


def narrowed(data: GraphData, notebook_id: str | None, limit: int) -> GraphData:
    """Keep only the nodes in a notebook, and of those the `limit` nodes with the most links."""
    in_notebook = {node.id for node in data.nodes if notebook_id in (None, node.notebook_id)}
    tagged = {x.target_id for x in data.links if x.ref_type is GraphRefType.TAG and x.source_id in in_notebook}
    nodes = [node for node in data.nodes if node.id in in_notebook or node.id in tagged]
    kept = {node.id for node in sorted(nodes, key=lambda node: -node.ref_count)[: limit or None]}
    links = tuple(link for link in data.links if link.source_id in kept and link.target_id in kept)
    return GraphData(tuple(node for node in nodes if node.id in kept), links, len(kept) < len(nodes))
