"""Results as compact text, for people and agents: `path:line` first, and always saying what was cut."""

from __future__ import annotations

import json
import re
import textwrap
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby
from typing import TypeVar

from kengraph.model.graph import Edge, Node
from kengraph.model.results import (
    Calls,
    Configuration,
    Details,
    IndexReport,
    Site,
    SkippedFile,
    Stats,
    Status,
    Subgraph,
    UnresolvedCall,
)

T = TypeVar("T")
_ALL = "--limit 0 shows all"
_HOW_USED = {"type_ref": "as a type", "extends": "as a base", "implements": "as a base"}
_SHOWN_OTHERWISE = frozenset(
    {
        "signature",
        "doc",
        "fields",
        "methods",
        "path",
        "language",
        "type_ref",
        "is_async",
        "is_external",
        "source",
        "alias",
    }
)


def index_report(report: IndexReport) -> Iterator[str]:
    changes = {"read": report.extracted, "linked": report.relinked, "removed": report.removed}
    done = ", ".join(f"{count:,} {verb}" for verb, count in changes.items() if count) or "nothing changed"
    sizes = f"{_count(report.files, 'file')}, {_count(report.nodes, 'node')}, {_count(report.edges, 'edge')}"
    yield f"{sizes} ({done}) in {report.seconds:.1f} s"


def skipped_files(skipped: Sequence[SkippedFile], limit: int) -> Iterator[str]:
    yield f"Skipped {_count(len(skipped), 'file')}:"
    yield from _cut([f"  {file.path}: {file.reason}" for file in skipped], limit, "kg status " + _ALL)


def status(result: Status, limit: int) -> Iterator[str]:
    yield f"{result.root}  (kg {result.versions['kengraph']}, index format {result.versions['index']})"
    yield f"{_count(result.files, 'file')}, {_count(result.nodes, 'node')}, {_count(result.edges, 'edge')}"
    width = max(map(len, result.languages), default=0)
    for name, language in result.languages.items():
        share = f"{language.resolved_calls / language.calls:.0%} of " if language.calls else ""
        calls = f"{share}{_count(language.calls, 'call')} resolved" if language.is_parsed else "not parsed"
        yield f"  {name:{width}}  {_count(language.files, 'file'):>12}  {calls}"
    if result.skipped:
        yield from skipped_files(result.skipped, limit)
    if result.syntax_errors:
        yield f"Found syntax errors, or syntax unknown to the parser, in {_count(len(result.syntax_errors), 'file')}:"
        yield from _cut([f"  {path}" for path in result.syntax_errors], limit, _ALL)
    if result.left_out:
        yield "Left out as dependencies or build output (the setting `include` brings one back):"
        yield from _cut([f"  {folder}/" for folder in result.left_out], limit, _ALL)


def stats(result: Stats) -> Iterator[str]:
    for title, total, counts in (
        ("Nodes", result.total_entities, result.entities_by_type),
        ("Edges", result.total_relationships, result.relationships_by_type),
    ):
        yield f"{title:<16}{total:>10,}"
        yield from (f"  {kind:<14}{count:>10,}" for kind, count in sorted(counts.items(), key=lambda item: -item[1]))


def configuration(result: Configuration) -> Iterator[str]:
    for key, setting in result.settings.items():
        yield f"# {setting.meaning}{' (default)' if setting.value == setting.default else ''}"
        yield f"{key} = {json.dumps(setting.value, ensure_ascii=False)}"


def callers(result: Calls) -> Iterator[str]:
    yield from _heading(result.node, result.namesakes)

    def line(site: Site) -> str:
        reaches = f" -> {_short(site.target)}" if site.depth > 1 else ""
        return f"{site.path}:{site.line}  {_short(site.source)}{reaches}  {site.text}{_marks(site)}"

    totals = result.totals
    if not totals["edges"] and result.node.kind not in ("module", "variable", "type_alias", "import"):
        yield ""
        yield "No resolved call reaches it. It may still be called by an operator or a statement, by reflection,"
        yield "by a framework, or from code outside the index."
    elif not any(totals.values()):
        yield ""
        yield "No resolved use of it was found. Code outside the index, or reflection, may still use it."
    yield from _section("Calls", totals["edges"], result.edges, line)
    yield from _section("Other uses", totals["references"], result.references, line)
    title = "Unresolved calls of the same name, which may or may not reach it"
    yield from _section(title, totals["unresolved"], result.unresolved, _unresolved)
    if totals["imports"]:
        places = [f"{site.path}:{site.line}" for site in result.imports]
        more = f" and {totals['imports'] - len(places):,} more" if totals["imports"] > len(places) else ""
        yield ""
        yield f"Imported at {', '.join(places)}{more}"
    yield from _syntax_errors(result.syntax_errors)


def callees(result: Calls) -> Iterator[str]:
    yield from _heading(result.node, result.namesakes)
    nodes, totals = {node.id: node for node in (result.node, *result.nodes)}, result.totals

    def line(site: Site) -> str:
        caller = f"{_short(site.source)} " if site.source != result.node.id else ""
        target = f"{_short(site.target)} ({_place(nodes[site.target])})"
        return f"{site.path}:{site.line}  {caller}-> {target}  {site.text}{_marks(site)}"

    inside = [site for site in result.edges if nodes[site.target].path]
    outside = {nodes[site.target].fqn: None for site in result.edges if not nodes[site.target].path}
    if not totals["edges"] and not totals["unresolved"]:
        yield ""
        yield (
            "No call was found in it." if result.node.path else "It is outside the index, so its calls are not known."
        )
    yield from _section("Calls", totals["edges"] - totals["external"], inside, line)
    if totals["external"]:
        shown = len(result.edges) - len(inside)
        yield ""
        yield f"Calls outside the index ({_of(shown, totals['external'])}): {', '.join(outside)}".rstrip(": ")
    yield from _section("Uses without calling", totals["references"], result.references, line)
    yield from _section(
        "Unresolved calls", totals["unresolved"], result.unresolved, lambda call: _unresolved(call, call.name)
    )
    yield from _syntax_errors([path for path in result.syntax_errors if path == result.node.path])


def details(result: Details, limit: int) -> Iterator[str]:
    node = result.node
    yield from _heading(node, result.namesakes)
    yield from (
        f"{name}: {value}" for name, value in node.attrs.items() if name not in _SHOWN_OTHERWISE and value is not True
    )
    if result.source is not None:
        lines = textwrap.dedent(result.source).split("\n")
        shown = lines[: limit or None]
        yield ""
        yield from shown
        if len(shown) < len(lines):
            yield f"… {_count(len(lines) - len(shown), 'more line')}, to line {node.end_line} ({_ALL})"
    is_method = node.kind == "function"
    for name, title in (
        ("bases", "Overrides" if is_method else "Bases"),
        ("subtypes", "Overridden by" if is_method else "Subtypes"),
        ("members", "Members"),
        ("callers", "Callers"),
        ("callees", "Callees"),
    ):
        if total := result.totals[name]:
            # An overview: `callers` and `callees` have commands of their own.
            nodes = getattr(result, name)[: limit // 4 + 1 if limit and name != "members" else None]
            yield ""
            yield f"{title}{', with their lines' * (name == 'members')} ({_of(len(nodes), total)}):"
            yield from _members(node, nodes) if name == "members" else map(_mention, nodes)
    if result.totals["references"]:
        yield ""
        yield f"Other uses: {result.totals['references']:,} (`kg callers` lists them)"
    yield from _section("Related", result.totals["related"], result.related, _stated)


def route(result: Subgraph, start: str, goal: str) -> Iterator[str]:
    if not result.nodes:
        yield f"No path of resolved edges leads from {start} to {goal}."
        yield "One may exist the other way round, or through a call that is not resolved."
        return
    yield " -> ".join(_short(node.id) for node in result.nodes)
    for node, edge in zip(result.nodes, result.edges, strict=False):
        if edge.source == node.id:
            step = f"{_short(edge.source)} {edge.kind.replace('type_ref', 'names the type')} {_short(edge.target)}"
        else:
            step = f"{_short(edge.target)} is overridden by {_short(edge.source)}"
        yield f"{edge.path}:{edge.line}  {step}" + (f"  {edge.text}{_marks(edge)}" if isinstance(edge, Site) else "")


def _syntax_errors(paths: Sequence[str]) -> Iterator[str]:
    if paths:
        more = f" and {len(paths) - 5:,} more" if len(paths) > 5 else ""
        yield ""
        yield f"Calls may be missing or misplaced, because of syntax errors in {', '.join(paths[:5])}{more}."


def _heading(node: Node, namesakes: int) -> Iterator[str]:
    parameters = re.search(rf"::.*{re.escape(node.name)}(\([^()]*\))$", node.id)
    yield f"{_place(node)}  {node.kind} {node.fqn}{parameters[1] if parameters else ''}"
    if namesakes:
        yield f"(The name also fits {_count(namesakes, 'other definition')}; a longer name or path:line picks one.)"


def _section(title: str, total: int, items: Sequence[T], line: Callable[[T], str]) -> Iterator[str]:
    if total:
        yield ""
        yield f"{title} ({_of(len(items), total)}):"
    depth = 1
    for level, group in groupby(items, lambda item: getattr(item, "depth", 1)):
        if level != depth:
            yield f"At depth {level}:"
        depth = level
        yield from dict.fromkeys(map(line, group))  # two calls on one line would read the same


def _members(owner: Node, members: Sequence[Node]) -> Iterator[str]:
    for kind in dict.fromkeys(member.kind for member in members):
        listed = (
            f"{member.name} ({member.line})" if member.path == owner.path else f"{member.name} ({_place(member)})"
            for member in members
            if member.kind == kind
        )
        yield f"{kind}: {', '.join(listed)}"


def _unresolved(call: UnresolvedCall, label: str | None = None) -> str:
    return f"{call.path}:{call.line}  {label or _short(call.source)}  {call.text}"


def _stated(edge: Edge) -> str:
    return f"{edge.path}:{edge.line}  {_short(edge.source)} {edge.kind} {_short(edge.target)}"


def _mention(node: Node) -> str:
    return f"{_place(node)}  {_short(node.id) if node.path else node.fqn}"


def _marks(site: Site) -> str:
    via = f"through {_short(site.via)}" if site.via else None
    marks = list(filter(None, [via, _HOW_USED.get(site.kind), "inferred" if site.confidence == "inferred" else None]))
    return f"  [{', '.join(marks)}]" if marks else ""


def _place(node: Node) -> str:
    return f"{node.path}:{node.line}" if node.path else "(external)" if node.attrs.get("is_external") else "(shared)"


def _short(node_id: str) -> str:
    """A node's name within its file."""
    path, separator, local_id = node_id.partition("::")
    return local_id if separator else path.partition(":")[2] or f"<{path.rpartition('/')[2]}>"


def _of(shown: int, total: int) -> str:
    return f"{total:,}" if shown == total else f"{shown:,} of {total:,}; {_ALL}"


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _cut(lines: list[str], limit: int, cure: str) -> Iterable[str]:
    return (
        lines if not limit or len(lines) <= limit else [*lines[:limit], f"  and {len(lines) - limit:,} more ({cure})"]
    )
