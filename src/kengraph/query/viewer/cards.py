"""List all that one node has to do with, in the words and with the marks of `show`, `callers` and `backlinks`."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial

from kengraph.model.calls import UseKind
from kengraph.model.cards import Card, Row, Section
from kengraph.model.graph import (
    BLOCK_KINDS,
    INHERITANCE,
    NOTE_KINDS,
    RELATIONSHIP_KINDS,
    Node,
    is_records,
)
from kengraph.model.record_results import RecordedLink
from kengraph.query import calls, links, records
from kengraph.query.calls import Step
from kengraph.query.dispatch import Dispatch
from kengraph.query.lookup import with_id
from kengraph.query.possible import PossibleUse
from kengraph.query.sites import enclosing, quote
from kengraph.query.unread import UnreadFiles
from kengraph.query.viewer.rows import node_row, place_of, section, title_of
from kengraph.query.viewer.sentences import sentence_at
from kengraph.store.reader import GraphReader, StoredEdge

_HOW_USED = {"type_ref": "as a type", "extends": "as a base", "implements": "as a base"}
_STATED_KINDS = [kind for kind in RELATIONSHIP_KINDS if kind not in ("calls", "contains", "imports", "consumes")]


class Cards:
    def __init__(
        self, graph: GraphReader, unread: UnreadFiles | None, limit: int, mentions: Callable[[int], list[StoredEdge]]
    ) -> None:
        """With no `unread`, as for an export, no text is searched or quoted. `mentions` gives those of a note."""
        self._graph, self._unread, self._mentions = graph, unread, mentions
        self._dispatch = Dispatch(graph)
        self._section = partial(section, limit=limit)

    def card(self, key: int) -> Card:
        node = self._graph.node(key)
        is_record, (path, lines) = is_records(node.path), self._text_of(key)
        code = () if node.kind in NOTE_KINDS else self._of_code(key)
        sections = (*self._of_records(key), *code, *self._of_notes(key), *self._of_structure(key))
        hiding = self._unread.listed(self._unread.hiding_uses([key])) if self._unread else ()
        return Card(
            title=title_of(node),
            sections=tuple(found for found in sections if found.total),
            id=node.id,
            kind=node.kind,
            path=path,
            lines=lines,
            signature=node.attrs.get("signature", ""),
            text=node.attrs.get("text", "") if is_record else "",
            remarks=tuple(f"{file.path} may have more uses: {file.reason}." for file in hiding),
            stale_reason=node.attrs.get("stale_reason", ""),
        )

    def _text_of(self, key: int) -> tuple[str, tuple[int, int] | None]:
        """Return the file to read and the node's lines in it. An endpoint or a setting is read where it is declared."""
        node, first = self._graph.node(key), self._graph.first_line(key)
        if not node.path:
            declared = [edge for edge in self._graph.incoming(key, "contains") if not is_records(edge.path)]
            return (declared[0].path, (declared[0].line, declared[0].line)) if declared else ("", None)
        if is_records(node.path):
            return "", None
        return node.path, (first, node.end_line or first) if first and node.id != node.path else None

    def _of_records(self, key: int) -> Iterator[Section]:
        """A record is listed once, whatever links it to the node."""
        graph, own = self._graph, self._graph.node(key)
        stated, about = records.links_of(graph, key), list(map(graph.node, records.records_about(graph, [key])))
        listed = {record.id for record in about}

        def record_row(record: Node) -> Row:
            reasons = (link.stale_reason for link in stated if record.id in (link.source, link.target))
            reason = next(filter(None, reasons), record.attrs.get("stale_reason"))
            row = node_row(record, [record.kind, "stale" if reason else ""])
            return replace(row, remark="\n".join(filter(None, [record.attrs.get("text"), reason])))

        def link_row(link: RecordedLink) -> Row:
            is_source = link.source == own.id
            other = with_id(graph, link.target if is_source else link.source)
            row = node_row(graph.node(other)) if other else Row(link.target_name if is_source else link.source_name)
            verb = link.kind.replace("_", " ")
            marks = (verb, "stale") if link.stale_reason else (verb,)
            return replace(row, marks=marks, remark=link.stale_reason or "")

        yield self._section("Records", about, record_row)
        others = [link for link in stated if listed.isdisjoint((link.source, link.target))]
        yield self._section("About" if is_records(own.path) else "Recorded links", others, link_row)

    def _of_code(self, key: int) -> Iterator[Section]:
        graph = self._graph
        called_by = calls.calls_to(graph, self._dispatch, key)
        references, imports = calls.other_uses(graph, self._dispatch, key, called_by)
        called, parts = self._in_order(calls.calls_from(graph, key)), calls.with_parts(graph, key)
        is_endpoint = graph.node(key).kind == "api_endpoint"
        inside, outside = [], {}
        for step in called:
            if (target := graph.node(step.edge.target)).attrs.get("is_external"):
                outside[target.id] = target
            else:
                inside.append(step)
        yield self._section("Requests" if is_endpoint else "Callers", self._in_order(called_by), self._from)
        yield self._section("Handler" if is_endpoint else "Callees", inside, self._to)
        yield self._section("Other uses", self._in_order(references), self._from)
        if self._unread:
            possible = calls.unlisted_uses(graph, self._unread, key, called_by, references + imports)
            in_code = [use for use in possible if isinstance(use.kind, UseKind)]
            in_text = [use for use in possible if not isinstance(use.kind, UseKind)]
            yield replace(self._section("Possible uses", in_code, self._possible), remark="The same name, unresolved")
            yield self._section("The name in other text", in_text, self._possible)
        uncalled = [step for step in calls.uncalled(graph, parts, called) if graph.node(step.edge.target).path]
        yield self._section("Uses without calling", self._in_order(uncalled), self._to)
        yield self._section("Imported at", self._in_order(imports), self._from, is_minor=True)
        yield self._section("Calls outside the index", list(outside.values()), node_row, is_minor=True)

    def _of_notes(self, key: int) -> Iterator[Section]:
        graph, node = self._graph, self._graph.node(key)
        yield self._section("Backlinks", links.links_to(graph, key), partial(self._backlink, key))
        if node.kind == "document":
            yield self._section("Unlinked mentions", self._mentions(key), partial(self._backlink, key))
        yield self._section("Links", links.links_from(graph, key), self._link)

    def _of_structure(self, key: int) -> Iterator[Section]:
        graph, node = self._graph, self._graph.node(key)

        def nodes(keys: Iterable[int]) -> list[Node]:
            return [found for found in map(graph.node, dict.fromkeys(keys)) if found.kind != "import"]

        def related(edge: StoredEdge) -> Row:
            is_outgoing = edge.source == key
            row = self._to(Step(edge)) if is_outgoing else self._from(Step(edge))
            verb = "declares" if edge.kind == "contains" else edge.kind.replace("_", " ")
            return replace(row, marks=(verb if is_outgoing else f"{verb} this", *row.marks))

        declared = [] if node.path else graph.incoming(key, "contains")
        stated = declared + graph.outgoing(key, *_STATED_KINDS) + graph.incoming(key, *_STATED_KINDS)
        if node.kind == "service":
            stated += graph.outgoing(key, "consumes")
        yield self._section("Related", [edge for edge in stated if not is_records(edge.path)], related)
        yield self._section("Bases", nodes(e.target for e in graph.outgoing(key, *INHERITANCE, "overrides")), node_row)
        subtypes = nodes(edge.source for edge in graph.incoming(key, *INHERITANCE, "overrides"))
        yield self._section("Overridden by" if node.kind == "function" else "Subtypes", subtypes, node_row)
        members = [m for m in nodes(e.target for e in graph.outgoing(key, "contains")) if m.kind not in BLOCK_KINDS]
        is_note = node.kind in NOTE_KINDS
        yield self._section("Sections" if is_note else "Members", members, node_row, is_minor=is_note)

    def _in_order(self, steps: list[Step]) -> list[Step]:
        def order(step: Step) -> tuple[object, ...]:
            edge = step.edge
            return self._graph.generated.reading_order(edge.path), edge.line, edge.column, edge.kind

        return sorted(steps, key=order)

    def _from(self, step: Step) -> Row:
        """A row that opens the other node at the line where it uses this one."""
        edge, node = step.edge, self._graph.node(step.edge.source)
        if node.kind == "import" and (file := self._graph.find(edge.path, "")):
            node = self._graph.node(file)
        row = _at(node, edge.path, edge.line)
        return replace(row, text=self._quote(edge), marks=self._marks(step))

    def _to(self, step: Step) -> Row:
        return replace(node_row(self._graph.node(step.edge.target), self._marks(step)), text=self._quote(step.edge))

    def _possible(self, use: PossibleUse) -> Row:
        graph = self._graph
        holder = with_id(graph, enclosing(graph, use.path, use.line))
        row = _at(graph.node(holder), use.path, use.line) if holder else Row(f"{use.path}:{use.line}")
        text = calls.quoted_use(graph, use)
        return replace(row, text=text, marks=("possible",) if isinstance(use.kind, UseKind) else (use.kind.value,))

    def _backlink(self, key: int, edge: StoredEdge) -> Row:
        graph = self._graph
        note = graph.node(graph.find(edge.path, "") or edge.source)
        part = f"to {title_of(graph.node(edge.target))}" if edge.target != key else ""
        marks = self._link_marks(edge, part)
        return replace(node_row(note, marks), line=edge.line, text=self._sentence(edge))

    def _link(self, edge: StoredEdge) -> Row:
        graph, target = self._graph, self._graph.node(edge.target)
        row = node_row(target, self._link_marks(edge))
        if target.kind in NOTE_KINDS - {"document"} and (key := graph.find(target.path, "")):
            note = graph.node(key)
            row = replace(row, title=f"{title_of(note)} › {row.title}", place=place_of(note))  # noqa: RUF001
        return replace(row, text=self._sentence(edge))

    def _link_marks(self, edge: StoredEdge, *more: str) -> list[str]:
        link = links.as_links(self._graph, [edge])[0]
        status = f"ambiguous: {', '.join(link.candidates)}" if link.candidates else link.status
        if status == "unresolved" and not link.target.startswith("placeholder:"):
            status = "no such heading, block or line"
        kind = edge.kind if edge.kind in ("embed", "mention") else ""
        return [kind, *more, "" if status == "resolved" else status]

    def _marks(self, step: Step) -> tuple[str, ...]:
        via = f"through {title_of(self._graph.node(step.via))}" if step.via else ""
        return tuple(filter(None, [via, _HOW_USED.get(step.edge.kind, ""), "inferred" if step.edge.inferred else ""]))

    def _quote(self, edge: StoredEdge) -> str:
        return quote(self._graph, edge.path, edge.line, edge.column) if self._unread else ""

    def _sentence(self, edge: StoredEdge) -> str:
        return sentence_at(self._graph.lines(edge.path), edge.line, edge.column) if self._unread else ""


def _at(node: Node, path: str, line: int) -> Row:
    if is_records(path):
        return node_row(node)
    if node.id == path:
        place = ", ".join(filter(None, [place_of(node), f"line {line}"]))
        return replace(node_row(node), place=place, line=line)
    return replace(node_row(node), place=f"{path}:{line}", line=line if node.path == path else 0)
