"""What a change has broken, and what was broken before it."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from difflib import SequenceMatcher

from kengraph.model.changes import Finding
from kengraph.model.graph import LINK_KINDS, RECORDS_PATH, Node, fileless_id
from kengraph.model.paths import is_changelog, reading_order, without_suffix
from kengraph.notes.dialects import DIALECTS
from kengraph.query.broken import broken_references, fate_of
from kengraph.query.comparison import Comparison
from kengraph.query.old_faults import BROKEN, destination_of, old_anchors, old_links
from kengraph.query.records import stale_anchors
from kengraph.query.survival import may_survive
from kengraph.query.unread import UnreadFiles
from kengraph.store.notes import StoredProblem
from kengraph.store.reader import GraphReader, StoredEdge

_MUCH_ALIKE = 0.7
IsUnlisted = Callable[[str], bool]  # whether a path exists although the index leaves it out, or is meant to


def check(graph: GraphReader, unread: UnreadFiles, is_unlisted: IsUnlisted) -> list[Finding]:
    """With nothing to compare with: every broken link and stale record."""
    return _sorted([*_broken_links(graph, unread, is_unlisted, set()), *_stale_records(graph, set())])


def check_change(both: Comparison, is_unlisted: IsUnlisted) -> list[Finding]:
    """What the change broke, and then what was broken before it."""
    links = _broken_links(both.new, both.new_unread, is_unlisted, old_links(both))
    return _sorted([*_since(both, is_unlisted), *links, *_stale_records(both.new, old_anchors(both))])


def _sorted(findings: Iterable[Finding]) -> list[Finding]:
    once = {(finding.path, finding.line, finding.target, finding.is_old): finding for finding in findings}
    return sorted(
        once.values(), key=lambda f: (f.is_old, f.code != "broken-reference", reading_order(f.path), f.line, f.target)
    )


def _since(both: Comparison, is_unlisted: IsUnlisted) -> Iterator[Finding]:
    """A file that has only been excluded since is not gone."""
    excluded = {path for path in both.edited if path not in both.listed_now and is_unlisted(path)}
    return (
        f for f in _differences(both) if f.target not in both.before or both.old_node(f.target).path not in excluded
    )


def _differences(both: Comparison) -> Iterator[Finding]:
    yield from broken_references(both)
    for path in both.relinked:
        note = both.new.find(both.path_now(path), "")
        if note and both.new.node(note).kind == "document":
            edges = both.old.edges_in(path)
            yield from _lost_links(both, path, [edge for edge in edges if edge.kind in LINK_KINDS])
            # What tells of the past rightly names what has gone.
            if not is_changelog(path) and both.new.node(note).attrs.get("status") != "superseded":
                yield from _stale_docs(both, path, [edge for edge in edges if edge.kind == "documents"])


def _broken_links(
    graph: GraphReader, unread: UnreadFiles, is_unlisted: IsUnlisted, old: set[StoredProblem]
) -> Iterator[Finding]:
    # A link may leave out the suffix of a note.
    skipped_stems = set(map(without_suffix, unread.skipped))
    for problem in (problem for problem in graph.notes.problems() if problem.problem in BROKEN):
        target = destination_of(graph, problem)
        if unread.has(target):
            continue
        if problem.problem == "no anchor":
            message = f"`{problem.written}` leads to {target}, which has no such heading, block or line."
        elif target in skipped_stems or is_unlisted(target) or _is_a_snippet(graph, problem):
            continue
        else:
            message = f"`{problem.written}` leads to no file."
        yield Finding("broken-link", problem.path, problem.line, target, message, problem in old)


def _lost_links(both: Comparison, path: str, links: list[StoredEdge]) -> Iterator[Finding]:
    """A name with no note may be one still to be written, unless it had a note before."""
    was_unwritten = {problem.written for problem in both.old.notes.problems(path) if problem.problem == "unwritten"}
    lost = [link for link in links if _was_read(both, both.old.node(link.target))]
    for problem in both.new.notes.problems(both.path_now(path)):
        if problem.problem == "unwritten" and problem.written not in was_unwritten:
            name = problem.written.partition("#")[0]
            for link in lost:
                if name in both.old.lines(path)[link.line - 1][link.column - 1 :].partition("]]")[0]:
                    target = both.old.node(link.target).id
                    fate = fate_of(both, link.target) if target not in both.after else "no longer goes by that name"
                    message = f"`{problem.written}` led to {target}, which {fate}."
                    yield Finding("broken-link", problem.path, problem.line, target, message)
                    break


def _was_read(both: Comparison, target: Node) -> bool:
    return target.path is not None and not both.is_skipped(target.path) and target.id not in both.undecided


def _stale_docs(both: Comparison, path: str, citations: list[StoredEdge]) -> Iterator[Finding]:
    now, cited_at = both.path_now(path), defaultdict(set)
    for edge in both.new.edges_in(now):
        cited_at[edge.line].add(both.new.node(edge.target).name if edge.kind == "documents" else edge.kind)
    for edge in citations:
        target = both.old.node(edge.target)
        is_gone = target.id in both.before and target.id not in both.after
        is_in_full = not edge.inferred or f".{target.name}" in both.old.lines(path)[edge.line - 1]
        if (edge.inferred and not is_gone) or (not is_in_full and _has_another_meaning(both, target)):
            continue
        for line in _lines_citing(both, edge, target.name):
            is_a_broken_link = target.kind == "module" and not cited_at[line].isdisjoint(LINK_KINDS)
            if target.name not in cited_at[line] and not is_a_broken_link and not may_survive(both, edge.target):
                yield Finding(
                    "stale-doc", now, line, target.id, f"It names {target.id}, which {fate_of(both, edge.target)}."
                )


def _has_another_meaning(both: Comparison, gone: Node) -> bool:
    """A bare name may still be right: for another definition, or for a key that the code reads, as a setting's is."""
    if both.new.definitions_named(gone.name) or both.new.find(None, fileless_id("config_key", gone.name)):
        return True
    as_key = re.compile(rf"""\w[(\[]\s*["']{re.escape(gone.name)}["']""")
    return gone.kind == "variable" and bool(as_key.search("\n".join(both.lines_now(gone.path or ""))))


def _lines_citing(both: Comparison, edge: StoredEdge, name: str) -> list[int]:
    """Its own line if that is unchanged; or else the edited lines much like it that still have the name as code."""
    old_lines = both.old.lines(edge.path)
    if line := both.line_now(edge.path, edge.line):
        is_by_line_number = name not in "".join(old_lines[edge.line - 1 : edge.line + 3])
        return [] if is_by_line_number else [line]
    cited = re.compile(rf"`[\w.~:]*\b{re.escape(name)}(?:\(\))?`")
    return [
        number
        for number, text in both.new_lines(edge.path).items()
        if cited.search(text) and SequenceMatcher(None, old_lines[edge.line - 1], text).ratio() > _MUCH_ALIKE
    ]


def _stale_records(graph: GraphReader, old: set[tuple[str, str]]) -> Iterator[Finding]:
    for stale in stale_anchors(graph):
        message = f"“{stale.name}” is stale: {stale.reason}. {stale.advice}"
        yield Finding(
            "stale-record", RECORDS_PATH, stale.line, stale.target, message, (stale.record, stale.target) in old
        )


def _is_a_snippet(graph: GraphReader, problem: StoredProblem) -> bool:
    """A site reads the links of an included file from the page that includes it."""
    note = graph.find(problem.path, "")
    pages = (graph.node(graph.find(edge.path, "") or 0) for edge in graph.incoming(note or 0, "embed"))
    return any(DIALECTS[page.attrs["dialect"]].is_site for page in pages)
