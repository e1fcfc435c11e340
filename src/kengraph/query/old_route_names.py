"""Find where the name of a route still stands after no route has it, in text that is not known to be a request."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from kengraph.model.changes import Finding
from kengraph.model.endpoints import route_name_in
from kengraph.model.text_files import TextKind
from kengraph.query.comparison import Comparison
from kengraph.query.old_names import is_history
from kengraph.query.possible import PossibleUse, Wanted, possible_uses
from kengraph.query.sites import excerpt
from kengraph.query.url_spellings import lines_of_call

_IS_TELLING = re.compile(r"\w[:.-]\w")  # in quotes, a name such as `home` or `user_id` is usually something else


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
        for use in _uses(comparison, name, helpers[name]):
            is_remark = use.kind in (TextKind.COMMENT, TextKind.PROSE) or is_history(use.path)
            if not is_remark and seen.isdisjoint((use.path, line) for line in lines_of_call(new, use)):
                seen.add((use.path, use.line))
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
