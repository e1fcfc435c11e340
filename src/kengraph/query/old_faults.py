"""Tell the broken links and stale records that a change made from those that its base already had."""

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
    """A broken link of either graph. Its paths and its line are those of the new one."""

    problem: StoredProblem
    note: str
    line: int | None  # None if it was edited since
    text: str  # of the line
    destination: tuple[str, str]  # a path and an anchor
    is_in_both: bool  # whether its note is


# From the surest to the least. Each old link accounts for one new link, so a second copy of it is a new fault.
_LIKENESSES: tuple[Callable[[_Link], Hashable], ...] = (
    lambda link: (link.note, link.line, link.problem.written),
    lambda link: (link.note, link.text, link.problem.written),
    lambda link: (link.note, link.problem.written),
    lambda link: (link.note, link.destination),  # respelled, as after a move of the note or of its target
    lambda link: (link.text, link.problem.written),  # its passage has moved to another note
    lambda link: (link.text.replace(link.problem.written, ""), link.destination),
    # Its note was renamed, and edited too much to be recognised.
    lambda link: not link.is_in_both and link.destination,
    lambda link: not link.is_in_both and link.problem.written,
)


def old_links(both: Comparison) -> set[StoredProblem]:
    """The new graph's broken links that were broken in the old one, or that could not be judged there."""
    old = [_as_it_is_now(both, link) for link in _broken(both.old, both.new)]
    new = _broken(both.new, both.old)
    found = {link.problem for link in new if _was_not_judged(both, link)}
    for likeness in _LIKENESSES:
        waiting: dict[Hashable, list[_Link]] = defaultdict(list)
        for link in reversed(old):
            waiting[likeness(link)].append(link)
        for link in new:
            if link.problem not in found and (like := likeness(link)) and waiting[like]:
                waiting[like].pop()
                found.add(link.problem)
        unpaired = {link for links in waiting.values() for link in links}
        old = [link for link in old if link in unpaired]
    return found


def old_anchors(both: Comparison) -> set[tuple[str, str]]:
    """Each is a record's id and its target's, unless the record was confirmed since and has gone stale again."""
    from kengraph.query.records import stale_anchors

    before, after = (graph.summary.stale_fingerprints() for graph in (both.old, both.new))
    return {
        (stale.record, stale.target)
        for stale in stale_anchors(both.old)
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


def _as_it_is_now(both: Comparison, link: _Link) -> _Link:
    path, anchor = link.destination
    line = both.line_now(link.note, link.problem.line)
    return link._replace(note=both.path_now(link.note), line=line, destination=(both.path_now(path), anchor))


def _was_not_judged(both: Comparison, link: _Link) -> bool:
    """The base's copy of its note was skipped; or that of its target was, and the link was already written."""
    unread, target = both.old_unread, link.destination[0]
    if unread.skipped_entry(link.note):
        text = unread.text(link.note)
        return text is None or base_name(link.problem.written) in text
    return bool(unread.skipped_entry(target)) and link.problem.written in (unread.text(link.note) or "")
