"""Word a review as sections of items, keeping the project's text apart from kg's own."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from kengraph.model.changes import Finding, Route
from kengraph.model.graph import Node
from kengraph.model.hints import command, option
from kengraph.model.paths import base_name
from kengraph.model.review import FileToTest, InterfaceChange, Review
from kengraph.model.text import common_prefix_length, shortened
from kengraph.render.text import shared, unread
from kengraph.render.text.naming import declaration, origin, place, short, titled
from kengraph.render.text.phrases import counted, share

_MAX_STEPS = 4  # the most steps of a route that are listed
_MAX_NAMES = 5  # in one item
_MAX_SIGNATURE, _SAME_BEFORE_DIFFERENCE = 200, 40  # characters


class Name(str):
    """A name, a path or a piece of code from the project. A plain string may quote some too, within a sentence."""


class Item(NamedTuple):
    place: str
    words: Sequence[str] = ()
    difference: tuple[str, str] | None = None  # a signature before and after


class Section(NamedTuple):
    title: str
    total: int
    items: list[Item]
    remark: str = ""


class Outline(NamedTuple):
    verdict: str
    summary: str
    sections: list[Section]
    caveats: list[str]


def outline(result: Review, limit: int) -> Outline:
    """With a `limit`, the lists that are only background get a share of it."""
    sections = [section for section in _sections(result, limit) if section.total]
    return Outline(_verdict(result), _summary(result), sections, list(_caveats(result, limit)))


def spaced(words: Iterable[str]) -> str:
    return "".join(word if word == "," else f" {word}" for word in words).removeprefix(" ")


def _verdict(result: Review) -> str:
    if not result.totals["files"]:
        return "nothing has changed"
    if broken := result.totals["broken"]:
        return counted(broken, "finding")
    return (
        "no certain findings, but something may be broken"
        if any(f.is_likely for f in result.possible)
        else "no findings"
    )


def _summary(result: Review) -> str:
    totals = result.totals
    counts = ", ".join(f"{totals[name]:,} {name}" for name in ("changed", "added", "removed") if totals[name])
    definitions = f" Definitions outside tests: {counts}." if counts else ""
    return f"{counted(totals['files'], 'file')} changed since {result.base}.{definitions}"


def _sections(result: Review, limit: int) -> Iterator[Section]:
    totals, routes, few = result.totals, result.routes, share(limit, 4)

    def reached(node: Node) -> Item:
        if not node.path:
            return Item(origin(node) + node.name, _steps(routes[node.id]))
        return Item(place(node), [Name(titled(node)), *_steps(routes[node.id])])

    def to_reread(node: Node) -> Item:
        stale = ["(stale)"] if node.attrs.get("stale") else []
        return Item(place(node), [Name(titled(node)), "is about", Name(short(routes[node.id].ids[-1])), *stale])

    yield Section("Broken", totals["broken"], list(map(_finding, result.broken)))
    likely = [_finding(finding) for finding in result.possible if finding.is_likely or not limit]
    yield Section("May be broken: an old name or call still stands", totals["possible"] if likely else 0, likely)
    yield Section("Endpoints", totals["endpoints"], list(map(_endpoint, result.endpoints)))
    yield Section("Signatures", totals["signatures"], list(map(_signature, result.signatures)))
    yield Section("Packages, services and settings", totals["entities"], list(map(_entity, result.entities)))
    yield Section("Changed code that no test reaches", totals["untested"], list(map(_definition, result.untested)))
    doubtful = list(map(_definition, result.possibly_untested[:few]))
    yield Section("Changed code that tests only possibly reach", totals["possibly_untested"], doubtful)
    yield Section("Left unused", totals["unused"], list(map(_definition, result.unused)))
    yield Section("Left to tests: nothing else uses it", totals["test_only"], list(map(_definition, result.test_only)))
    yield Section("Decisions and other records to reread", totals["records"], list(map(to_reread, result.records)))
    yield Section("Docs to reread", totals["docs"], list(map(to_reread, result.docs[:few])))
    endpoints = _own_and_others(result.affected_endpoints, few)
    yield Section("Affected endpoints", totals["affected_endpoints"], list(map(reached, endpoints)))
    named = {id_ for node in endpoints for id_ in _listed_steps(routes[node.id])}
    others = [node for node in result.dependents if node.id not in named]
    total = totals["dependents"] - len(result.dependents) + len(others)
    title = "Other affected code" if endpoints else "Affected code"
    yield Section(f"{title}, nearest first", total, list(map(reached, _own_and_others(others, few))))
    files = list(map(_file_to_test, result.test_files[:few]))
    yield Section("Test files to run, best first", totals["test_files"], files, _about_tests(result))
    yield Section("Changed, but not fully analysed", totals["unfollowed"], list(map(Item, result.unfollowed[:few])))


def _own_and_others(nodes: Sequence[Node], most: int | None) -> list[Node]:
    return [node for node in nodes if not origin(node)][:most] + list(filter(origin, nodes))[:most]


def _finding(finding: Finding) -> Item:
    return Item(f"{origin(finding)}{finding.path}:{finding.line}", [finding.message])


def _definition(node: Node) -> Item:
    return Item(place(node), [] if node.kind == "module" else [Name(titled(node))])


def _endpoint(change: InterfaceChange) -> Item:
    names = [Name(node.name) for node in (change.before, change.after) if node]
    words: list[str] = [names[0]] if change.before and change.after else [change.how, names[0]]
    clauses = (
        ("is now", names[1:] if change.how == "renamed" else []),
        ("gains", list(map(short, change.gained))),
        ("loses", list(map(short, change.lost))),
    )
    for number, (verb, objects) in enumerate(clause for clause in clauses if clause[1]):
        words += [f"and {verb}" if number else verb, *_some(objects)]
    return Item(f"{change.path}:{change.line}", words)


def _entity(change: InterfaceChange) -> Item:
    [node] = filter(None, (change.before, change.after))
    kind = "setting" if node.kind == "config_key" else node.kind
    return Item(f"{change.path}:{change.line}", [change.how, kind, Name(node.name)])


def _some(names: Sequence[str]) -> list[str]:
    words = [word for name in names[:_MAX_NAMES] for word in (",", Name(name))][1:]
    return [*words, f"and {len(names) - _MAX_NAMES:,} more"] if len(names) > _MAX_NAMES else words


def _signature(change: InterfaceChange) -> Item:
    nodes = [node for node in (change.before, change.after) if node]
    before, after = nodes[0], nodes[-1]
    where, name = f"{change.path}:{change.line}", Name(titled(before))
    if change.how == "changed":
        without_types = re.sub(r"\([^()]*\)$", "", titled(after))
        return Item(where, [Name(without_types), *_users(change)], _difference(declaration(before), declaration(after)))
    if before.kind == "module":
        return Item(change.path, ["moved from", Name(before.id)] if change.after else ["removed"])
    if change.how == "moved":
        return Item(where, [Name(titled(after)), "moved from", Name(before.id)])
    return Item(where, [name, "seems renamed to", Name(titled(after))] if change.after else ["removed", name])


def _users(change: InterfaceChange) -> list[str]:
    if not change.unedited_users:
        return (
            [f"has {counted(change.users, 'user')}, {'all' if change.users > 1 else 'also'} edited"]
            if change.users
            else []
        )
    return [f"has {counted(change.users, 'user')}. Not edited:", *_some(list(map(titled, change.unedited_users)))]


def _listed_steps(route: Route) -> tuple[str, ...]:
    steps = route.ids[1:]
    return steps if len(steps) <= _MAX_STEPS else (steps[0], *steps[-2:])


def _difference(before: str, after: str) -> tuple[str, str]:
    """Long signatures are cut to the part where they start to differ."""
    start = common_prefix_length(before, after) - _SAME_BEFORE_DIFFERENCE
    if start > 0 and max(len(before), len(after)) > _MAX_SIGNATURE:
        before, after = f"…{before[start:]}", f"…{after[start:]}"
    return shortened(before, _MAX_SIGNATURE), shortened(after, _MAX_SIGNATURE)


def _steps(route: Route) -> list[str]:
    """Where a route has two definitions of one name, their files tell them apart."""
    listed, names = _listed_steps(route), Counter(map(short, route.ids))
    steps: list[str] = [Name(_with_file(id_) if names[short(id_)] > 1 else short(id_)) for id_ in listed]
    if skipped := len(route.ids) - 1 - len(listed):
        steps.insert(1, f"({skipped} more)")
    return [word for step in steps for word in ("→", step)]


def _with_file(id_: str) -> str:
    path, separator, name = id_.partition("::")
    return base_name(path) + separator + name


def _file_to_test(file: FileToTest) -> Item:
    remarks = [word for word, applies in (("possibly", not file.certain_tests), ("edited", file.is_edited)) if applies]
    return Item(file.path, [counted(file.tests, "test") + (f" ({', '.join(remarks)})" if remarks else "")])


def _about_tests(result: Review) -> str:
    totals = result.totals
    possible = totals["tests"] - totals["certain_tests"]
    doubt = f", of which {possible:,} may not reach the change" if possible else ""
    return f"{counted(totals['tests'], 'test')} in all{doubt}. {command('impact', '--tests-for RUNNER')} names each."


def _caveats(result: Review, limit: int) -> Iterator[str]:
    totals = result.totals
    if totals["changed"] or totals["added"]:
        if not result.has_tests:
            yield "No tests were found in this project."
        elif totals["untested"]:
            yield "A test may still reach code unseen by kg, such as by reflection or through a running server."
    if limit and totals["possible"] and not any(finding.is_likely for finding in result.possible):
        lines = counted(totals["possible"], "line")
        yield f"A removed but common name stands on {lines}. `{option('limit', 0)}` lists them."
    if result.unread:
        yield unread.caveat(result.unread)
    yield from shared.coverage(result.shared)
