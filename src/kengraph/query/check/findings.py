"""Find what a change has broken, and what was already broken before it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from kengraph.model.changes import Finding
from kengraph.model.paths import reading_order
from kengraph.query.check.calls import broken_calls, possibly_broken_calls
from kengraph.query.check.notes import IsUnlisted, broken_in_notes, broken_links
from kengraph.query.check.old_names import old_names
from kengraph.query.check.old_routes import old_route_names, old_urls
from kengraph.query.check.preexisting import preexisting_broken_links, preexisting_stale_anchors
from kengraph.query.check.references import broken_references
from kengraph.query.check.requests import broken_requests
from kengraph.query.comparison import Comparison
from kengraph.query.records import stale_anchors
from kengraph.query.unread import UnreadFiles
from kengraph.store.reader import GraphReader

_IN_CODE = ("broken-reference", "broken-call", "broken-request")


def check(graph: GraphReader, unread: UnreadFiles, is_unlisted: IsUnlisted) -> list[Finding]:
    """Report every broken link and stale record. This is the check when there is no base to compare with."""
    return _sorted([*broken_links(graph, unread, is_unlisted, set()), *_stale_records(graph, set())])


def check_change(comparison: Comparison, is_unlisted: IsUnlisted) -> list[Finding]:
    """Report what the change broke, followed by what was already broken."""
    links = broken_links(comparison.new, comparison.new_unread, is_unlisted, preexisting_broken_links(comparison))
    return _sorted(
        [
            *_new_findings(comparison, is_unlisted),
            *links,
            *_stale_records(comparison.new, preexisting_stale_anchors(comparison)),
        ]
    )


def possible_findings(comparison: Comparison, is_unlisted: IsUnlisted, certain: Sequence[Finding]) -> list[Finding]:
    """Report where old names still stand, and unresolved calls of an old signature, apart from what is `certain`."""
    excluded = _excluded(comparison, is_unlisted)
    gone = [id_ for id_ in (*comparison.removed, *comparison.moved) if comparison.old_node(id_).path not in excluded]
    found = [*old_names(comparison, gone, certain), *old_urls(comparison, gone, certain)]
    found += [*old_route_names(comparison, [*certain, *found]), *possibly_broken_calls(comparison, certain)]
    return sorted(found, key=lambda finding: not finding.is_likely)


def _excluded(comparison: Comparison, is_unlisted: IsUnlisted) -> set[str]:
    return {path for path in comparison.edited if path not in comparison.listed_now and is_unlisted(path)}


def _sorted(findings: Sequence[Finding]) -> list[Finding]:
    """Keep the last finding for each line and target. Links to several missing parts of one note are all kept."""

    def subject(finding: Finding) -> tuple[object, ...]:
        return finding.path, finding.line, finding.target, finding.is_old

    last = {subject(finding): finding for finding in findings}
    kept = (f for f in findings if f is last[subject(f)] or f.code == last[subject(f)].code == "broken-link")
    return sorted(
        dict.fromkeys(kept),
        key=lambda f: (f.is_old, f.code not in _IN_CODE, reading_order(f.path), f.line, f.target),
    )


def _new_findings(comparison: Comparison, is_unlisted: IsUnlisted) -> Iterator[Finding]:
    """Find what the change broke. A file that was only excluded from the index does not count as deleted."""
    excluded = _excluded(comparison, is_unlisted)
    return (
        f
        for f in _differences(comparison)
        if f.target not in comparison.before or comparison.old_node(f.target).path not in excluded
    )


def _differences(comparison: Comparison) -> Iterator[Finding]:
    yield from broken_references(comparison)
    # A call that does not fit may also stop resolving. Of two findings for one target, the later is kept.
    yield from broken_calls(comparison)
    yield from broken_requests(comparison)
    yield from broken_in_notes(comparison)


def _stale_records(graph: GraphReader, old: set[tuple[str, str]]) -> Iterator[Finding]:
    for stale in stale_anchors(graph):
        message = f"“{stale.name}” is stale: {stale.reason}. {stale.advice}"
        yield Finding(
            "stale-record", stale.path, stale.line, stale.target, message, (stale.record, stale.target) in old
        )
