"""Find the broken links and stale records that the base already had, to tell them from those that a change caused."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable
from typing import NamedTuple

from kengraph.model.paths import base_name
from kengraph.query.comparison import Comparison
from kengraph.store.notes import StoredProblem
from kengraph.store.reader import GraphReader

BROKEN = ("no file", "no anchor")


class _Link(NamedTuple):
    """A broken link in either graph, with its paths and line number translated to the new graph."""

    problem: StoredProblem
    note: str
    line: int | None  # None if it was edited since
    text: str  # of the line
    destination: tuple[str, str]  # a path and an anchor
    is_in_both: bool  # whether its note exists in both graphs


# Ways to match an old link to a new one, most reliable first. Each old link matches only one new link, so a second copy
# of a broken link is a new finding.
_MATCH_KEYS: tuple[Callable[[_Link], Hashable], ...] = (
    lambda link: (link.note, link.line, link.problem.written),
    lambda link: (link.note, link.text, link.problem.written),
    lambda link: (link.note, link.problem.written),
    lambda link: (link.note, link.destination),  # written differently, as after a move of the note or its target
    lambda link: (link.text, link.problem.written),  # its passage has moved to another note
    lambda link: (link.text.replace(link.problem.written, ""), link.destination),
    # Its note was renamed, and edited too much to be recognised.
    lambda link: not link.is_in_both and link.destination,
    lambda link: not link.is_in_both and link.problem.written,
)


def preexisting_broken_links(comparison: Comparison) -> set[StoredProblem]:
    """Return the new graph's broken links that were broken in the old one, or could not be checked there."""
    old = [_as_it_is_now(comparison, link) for link in _broken(comparison.old, comparison.new)]
    new = _broken(comparison.new, comparison.old)
    found = {link.problem for link in new if _was_unchecked_at_base(comparison, link)}
    for match_key in _MATCH_KEYS:
        waiting: dict[Hashable, list[_Link]] = defaultdict(list)
        for link in reversed(old):
            waiting[match_key(link)].append(link)
        for link in new:
            if link.problem not in found and (key := match_key(link)) and waiting[key]:
                waiting[key].pop()
                found.add(link.problem)
        unpaired = {link for links in waiting.values() for link in links}
        old = [link for link in old if link in unpaired]
    return found


def preexisting_stale_anchors(comparison: Comparison) -> set[tuple[str, str]]:
    """Return (record id, target id) of anchors stale at the base, except those confirmed since and now stale again."""
    from kengraph.query.records import stale_anchors

    before, after = (graph.summary.stale_fingerprints() for graph in (comparison.old, comparison.new))
    return {
        (stale.record, stale.target)
        for stale in stale_anchors(comparison.old)
        if after.get(stale.target, set()) <= before.get(stale.target, set())
    }


def destination_of(graph: GraphReader, problem: StoredProblem) -> str:
    """The path of the file that is missing, or that lacks the anchor."""
    if problem.problem == "no file":
        return problem.detail
    edges = (edge for edge in graph.at(problem.path, problem.line, problem.column) if edge.kind != "contains")
    return next((graph.node(edge.target).id for edge in edges), problem.written)


def _broken(graph: GraphReader, other: GraphReader) -> list[_Link]:
    return [
        _Link(
            problem,
            problem.path,
            problem.line,
            "".join(graph.lines(problem.path)[problem.line - 1 : problem.line]).strip(),
            (destination_of(graph, problem), problem.written.partition("#")[2]),
            other.find(problem.path, "") is not None,
        )
        for problem in graph.notes.problems()
        if problem.problem in BROKEN
    ]


def _as_it_is_now(comparison: Comparison, link: _Link) -> _Link:
    path, anchor = link.destination
    line = comparison.line_now(link.note, link.problem.line)
    return link._replace(
        note=comparison.path_now(link.note), line=line, destination=(comparison.path_now(path), anchor)
    )


def _was_unchecked_at_base(comparison: Comparison, link: _Link) -> bool:
    """Whether the link may have existed at the base unchecked, because its note or its target was skipped there."""
    unread, target = comparison.old_unread, link.destination[0]
    if unread.skipped_entry(link.note):
        text = unread.text(link.note)
        return text is None or base_name(link.problem.written) in text
    return bool(unread.skipped_entry(target)) and link.problem.written in (unread.text(link.note) or "")
