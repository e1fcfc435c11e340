"""Find where a route's old path or name still stands, in text that is not known to be a request to it."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from kengraph.model.changes import Finding
from kengraph.model.endpoints import Manner, route_name_in
from kengraph.model.text_files import TextKind
from kengraph.query.check.old_names import is_history
from kengraph.query.comparison import Comparison
from kengraph.query.possible import PossibleUse, Wanted, possible_uses
from kengraph.query.sites import excerpt
from kengraph.query.url_spellings import lines_of_call, path_pattern, url_spellings
from kengraph.store.reader import GraphReader

_IS_TELLING = re.compile(r"\w[:.-]\w")  # in quotes, a name such as `home` or `user_id` is usually something else


def old_urls(comparison: Comparison, gone: Iterable[str], certain: Iterable[Finding]) -> Iterator[Finding]:
    endpoints = [node for node in map(comparison.old_node, sorted(gone)) if node.kind == "api_endpoint"]
    if not endpoints:
        return
    traffic = comparison.new.traffic
    # A path is not gone if it has other methods, or if only its parameters were renamed.
    judged = {path_pattern(served.route.endpoint) for served in traffic.routes()}
    seen = {(finding.path, finding.line) for finding in certain}
    # A test's request that is no finding expects the route to be gone.
    seen |= {(made.file, made.request.line) for made in traffic.unplaced(Manner.TEST)}
    for endpoint in endpoints:
        if (pattern := path_pattern(endpoint.name)) in judged:
            continue
        judged.add(pattern)
        for use in _unreported(comparison.new, url_spellings(comparison.new, comparison.new_unread, endpoint), seen):
            message = f"`{excerpt(use.line_text, use.column)}` may mean {endpoint.id}, which is gone."
            yield Finding("old-name", use.path, use.line, endpoint.id, message, is_likely=True)


def old_route_names(comparison: Comparison, reported: Iterable[Finding]) -> Iterator[Finding]:
    old, new = comparison.old, comparison.new
    kept = {name for served in new.traffic.routes() for name in served.route.names.splitlines()}
    lost = {
        name: served.endpoint
        for served in reversed(old.traffic.routes())
        for name in served.route.names.splitlines()
        if name not in kept and not comparison.is_unread(comparison.path_now(served.file))
    }
    if not lost:
        return
    seen, helpers = {(finding.path, finding.line) for finding in reported}, _helpers(comparison, lost)
    for name in sorted(lost):
        target = old.node(lost[name]).id
        for use in _unreported(comparison.new, _uses(comparison, name, helpers[name]), seen):
            message = f"`{excerpt(use.line_text, use.column)}` may mean {target}, which is not named `{name}` now."
            yield Finding("old-name", use.path, use.line, target, message, is_likely=True)


def _helpers(comparison: Comparison, names: Iterable[str]) -> dict[str, set[str]]:
    """The functions that stood for each name at the base, as `orders_path` may for `orders`."""
    found, wanted = defaultdict(set), set(names)
    for made, _ in comparison.old.traffic.placed():
        if (name := route_name_in(made.request.url)) and name in wanted:
            line = comparison.old.lines(made.file)[made.request.line - 1]
            found[name].update(re.findall(rf"\b{re.escape(name)}_(?:path|url)\b", line))
    return found


def _uses(comparison: Comparison, name: str, helpers: set[str]) -> Iterator[PossibleUse]:
    def search(word: str) -> list[PossibleUse]:
        return possible_uses(comparison.new, comparison.new_unread, Wanted(word, None))

    for helper in sorted(helpers):
        yield from search(helper)
    if _IS_TELLING.search(name):
        quoted = re.compile(rf"""["']{re.escape(name)}["']""")
        yield from (use for use in search(max(re.findall(r"\w+", name), key=len)) if quoted.search(use.line_text))


def _unreported(graph: GraphReader, uses: Iterable[PossibleUse], seen: set[tuple[str, int]]) -> Iterator[PossibleUse]:
    """Yield the uses that can run and whose lines are not `seen`, and add their lines to it."""
    for use in uses:
        is_remark = use.kind in (TextKind.COMMENT, TextKind.PROSE) or is_history(use.path)
        if not is_remark and seen.isdisjoint((use.path, line) for line in lines_of_call(graph, use)):
            seen.add((use.path, use.line))
            yield use
