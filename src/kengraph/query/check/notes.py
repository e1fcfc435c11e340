"""Find the links of notes that lead nowhere, and the docs that name code which is gone."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from difflib import SequenceMatcher

from kengraph.model.changes import Finding
from kengraph.model.graph import LINK_KINDS, Node, fileless_id
from kengraph.model.paths import is_changelog, without_suffix
from kengraph.notes.dialects import DIALECTS
from kengraph.query.check.hidden_definitions import may_still_exist
from kengraph.query.check.preexisting import BROKEN, destination_of
from kengraph.query.check.references import describe_change
from kengraph.query.comparison import Comparison
from kengraph.query.unread import UnreadFiles
from kengraph.store.notes import StoredProblem
from kengraph.store.reader import GraphReader, StoredEdge

_MIN_SIMILARITY = 0.7
IsUnlisted = Callable[[str], bool]  # whether a path exists, or is expected to, but is not indexed


def broken_in_notes(comparison: Comparison) -> Iterator[Finding]:
    """Find the links and citations that led somewhere at the base, and no longer do."""
    for path in comparison.relinked:
        note = comparison.new.find(comparison.path_now(path), "")
        if note and comparison.new.node(note).kind == "document":
            edges = comparison.old.edges_in(path)
            yield from _lost_links(comparison, path, [edge for edge in edges if edge.kind in LINK_KINDS])
            if not describes_the_past(comparison.new, comparison.path_now(path)):
                yield from _stale_docs(comparison, path, [edge for edge in edges if edge.kind == "documents"])


def describes_the_past(graph: GraphReader, path: str) -> bool:
    """Whether a note is a changelog or is superseded, and so may name removed code."""
    note = graph.find(path, "")
    return is_changelog(path) or bool(note and graph.node(note).attrs.get("status") == "superseded")


def broken_links(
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


def _lost_links(comparison: Comparison, path: str, links: list[StoredEdge]) -> Iterator[Finding]:
    """Find links whose note has disappeared. A link to a missing note is otherwise allowed: it may be written later."""
    was_unwritten = {
        problem.written for problem in comparison.old.notes.problems(path) if problem.problem == "unwritten"
    }
    lost = [link for link in links if _was_read(comparison, comparison.old.node(link.target))]
    for problem in comparison.new.notes.problems(comparison.path_now(path)):
        if problem.problem != "unwritten" or problem.written in was_unwritten:
            continue
        name = problem.written.partition("#")[0]
        if link := next((link for link in lost if name in _link_text(comparison.old, link)), None):
            target = comparison.old.node(link.target).id
            is_gone = target not in comparison.after
            change = describe_change(comparison, link.target) if is_gone else "no longer has that name"
            message = f"`{problem.written}` led to {target}, which {change}."
            yield Finding("broken-link", problem.path, problem.line, target, message)


def _link_text(graph: GraphReader, link: StoredEdge) -> str:
    return graph.lines(link.path)[link.line - 1][link.column - 1 :].partition("]]")[0]


def _was_read(comparison: Comparison, target: Node) -> bool:
    return target.path is not None and not comparison.is_skipped(target.path) and target.id not in comparison.undecided


def _stale_docs(comparison: Comparison, path: str, citations: list[StoredEdge]) -> Iterator[Finding]:
    now, cited_at = comparison.path_now(path), defaultdict(set)
    for edge in comparison.new.edges_in(now):
        cited_at[edge.line].add(comparison.new.node(edge.target).name if edge.kind == "documents" else edge.kind)
    for edge in citations:
        target = comparison.old.node(edge.target)
        is_gone = target.id in comparison.before and target.id not in comparison.after
        is_qualified = not edge.inferred or f".{target.name}" in comparison.old.lines(path)[edge.line - 1]
        if (edge.inferred and not is_gone) or (not is_qualified and _has_another_meaning(comparison, target)):
            continue
        for line in _lines_citing(comparison, edge, target.name):
            is_a_broken_link = target.kind == "module" and not cited_at[line].isdisjoint(LINK_KINDS)
            if (
                target.name not in cited_at[line]
                and not is_a_broken_link
                and not may_still_exist(comparison, edge.target)
            ):
                yield Finding(
                    "stale-doc",
                    now,
                    line,
                    target.id,
                    f"It names {target.id}, which {describe_change(comparison, edge.target)}.",
                )


def _has_another_meaning(comparison: Comparison, gone: Node) -> bool:
    """Whether a bare name may still be right: for another definition, or a key that the code reads, like a setting."""
    if comparison.new.definitions_named(gone.name) or comparison.new.find(None, fileless_id("config_key", gone.name)):
        return True
    as_key = re.compile(rf"""\w[(\[]\s*["']{re.escape(gone.name)}["']""")
    return gone.kind == "variable" and bool(as_key.search("\n".join(comparison.lines_now(gone.path or ""))))


def _lines_citing(comparison: Comparison, edge: StoredEdge, name: str) -> list[int]:
    """Return the citation's line if unchanged, or else similar edited lines that have the name in backticks."""
    old_lines = comparison.old.lines(edge.path)
    if line := comparison.line_now(edge.path, edge.line):
        is_by_line_number = name not in "".join(old_lines[edge.line - 1 : edge.line + 3])
        return [] if is_by_line_number else [line]
    cited = re.compile(rf"`[\w.~:]*\b{re.escape(name)}(?:\(\))?`")
    return [
        number
        for number, text in comparison.new_lines(edge.path).items()
        if cited.search(text) and SequenceMatcher(None, old_lines[edge.line - 1], text).ratio() > _MIN_SIMILARITY
    ]


def _is_a_snippet(graph: GraphReader, problem: StoredProblem) -> bool:
    """Whether a documentation site includes the file in a page. Its links are then relative to that page."""
    note = graph.find(problem.path, "")
    pages = (graph.node(graph.find(edge.path, "") or 0) for edge in graph.incoming(note or 0, "embed"))
    return any(DIALECTS[page.attrs["dialect"]].is_site for page in pages)
