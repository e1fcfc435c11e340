"""Put the parts of a review together."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from kengraph.model.changes import Finding, Impact
from kengraph.model.review import Review
from kengraph.model.shared import SharedFinding, SharedNode
from kengraph.query.comparison import Comparison
from kengraph.query.impact import Change, reached_by
from kengraph.query.review.definitions import Definitions
from kengraph.query.review.endpoints import endpoint_changes
from kengraph.query.review.entities import entity_changes
from kengraph.query.review.leftovers import leftovers
from kengraph.query.review.reading import docs_to_reread, records_to_reread
from kengraph.query.review.testing import Coverage, files_to_test, has_tests, is_test_code
from kengraph.store.reader import GraphReader


def review(comparison: Comparison, change: Change, impact: Impact, possible: Sequence[Finding], limit: int) -> Review:
    """`impact` is that of `change`, with no limit."""
    graph, (reach, reached) = comparison.new, reached_by(change)
    definitions = Definitions(comparison)
    endpoints = endpoint_changes(comparison, definitions.new_ids)
    declared = {each.after.id for each in endpoints if each.after}
    docs, records = docs_to_reread(comparison), records_to_reread(comparison, reach, change.keys)
    coverage = Coverage(graph, reach, reached)
    is_tested = bool(impact.tests) or has_tests(graph, reach)
    written = (comparison.after[node.id] for node in definitions.written_functions if is_tested)
    doubtful = [key for key in written if key not in coverage.certain]
    minor = {
        graph.node(key).id
        for key, how in reached.items()
        if is_test_code(graph, reach, key) or (how.steps > 1 and _is_own_file(graph, key, how.previous))
    }
    lists: dict[str, Sequence[Any]] = {
        "broken": impact.broken,
        "possible": [each for each in possible if not _follows_its_target(comparison, definitions.moved_fields, each)],
        "signatures": definitions.signatures(),
        "endpoints": endpoints,
        "entities": list(entity_changes(comparison)),
        "changed": definitions.changed,
        "added": definitions.added,
        "removed": definitions.removed,
        "affected_endpoints": [node for node in impact.endpoints if node.id not in declared],
        "dependents": [node for node in impact.dependents if node.id not in minor],
        "tests": impact.tests,
        "test_files": files_to_test(impact, set(comparison.edited)),
        "untested": [graph.node(key) for key in doubtful if key not in coverage.possible],
        "possibly_untested": [graph.node(key) for key in doubtful if key in coverage.possible],
        **leftovers(comparison, definitions.new_ids)._asdict(),
        "docs": list(map(graph.node, docs)),
        "records": list(map(graph.node, records)),
        "unfollowed": impact.unfollowed,
    }
    totals = {name: len(items) for name, items in lists.items()}
    cut = {name: _cut(items, limit) for name, items in lists.items()}
    routes = {**impact.routes, **{route.ids[0]: route for route in (*docs.values(), *records.values())}}
    routed = (node for name in ("affected_endpoints", "dependents", "tests", "docs", "records") for node in cut[name])
    counts = {name: impact.totals[name] for name in ("certain_tests", "unlikely_tests")}
    return Review(
        impact.base or "",
        **cut,
        routes={node.id: routes[node.id] for node in routed},
        totals=totals
        | counts
        | {"files": len(set(map(comparison.path_now, (*comparison.edited, *impact.unfollowed))))},
        has_tests=is_tested,
        truncated=0 < limit < max(totals.values()),
        unread=impact.unread,
        shared=impact.shared,
    )


def _follows_its_target(comparison: Comparison, new_ids: dict[str, str], finding: Finding) -> bool:
    """Whether a line with an old name resolves to the definition in its new place."""
    uses = comparison.new.incoming(comparison.after[new_ids[finding.target]]) if finding.target in new_ids else []
    return not isinstance(finding, SharedFinding) and any(
        (e.path, e.line) == (finding.path, finding.line) for e in uses
    )


def _is_own_file(graph: GraphReader, user: int, used: int | None) -> bool:
    """A file that exports or runs its own definition adds nothing to that definition's line."""
    return used is not None and graph.node(user).id == graph.node(used).path


def _cut(items: Sequence[Any], limit: int) -> tuple[Any, ...]:
    """Other repositories have a limit of their own, as in `impact`."""
    others = [item for item in items if isinstance(item, SharedNode | SharedFinding)]
    own = [item for item in items if not isinstance(item, SharedNode | SharedFinding)]
    return (*own[: limit or None], *others[: limit or None])
