"""Find what a change breaks in the repositories that depend on this one.

Each dependent's published code is linked against our base and against our present, and the two graphs go through the
ordinary check. So the rules are the same, and this repository need not be published itself.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import closing
from dataclasses import asdict
from typing import NamedTuple

from kengraph.frameworks.file_types import is_manifest, language_named
from kengraph.model import paths
from kengraph.model.changes import Finding
from kengraph.model.errors import KenGraphError
from kengraph.model.graph import TYPE_KINDS
from kengraph.model.shared import Gap, SharedFinding, SharedScope
from kengraph.publish.catalog import Repository, dependents_of, providers_of, required_by
from kengraph.publish.code_files import linkable_files
from kengraph.publish.ecosystems import Package, declared_in
from kengraph.publish.linking import fetch_libraries
from kengraph.publish.possible import possible_calls, quotes
from kengraph.publish.traffic import Traffic
from kengraph.publish.viewpoint import Viewpoint
from kengraph.publish.workbench import DEPENDENT, Checkout, Workbench, folder_of, owner_of, published_dependent
from kengraph.query.check.findings import check_change, possible_findings
from kengraph.query.check.references import describe_change
from kengraph.query.comparison import Comparison
from kengraph.query.unread import UnreadFiles
from kengraph.store.reader import GraphReader

_OURS = 2**31  # our key on the workbench, which no published repository can have
_OUR_FOLDER = re.compile(rf"{folder_of(_OURS)}/")
_MAX_LIKELY = 20  # calls of a name in one repository. More suggest that the name is a common one.


class Broken(NamedTuple):
    findings: list[Finding]
    possible: list[Finding]
    scope: SharedScope


def broken_elsewhere(view: Viewpoint, comparison: Comparison) -> Broken:
    broken = _broken_code(view, comparison)
    for finding in _lost_requests(view, comparison):
        (broken.possible if finding.code == "old-name" else broken.findings).append(finding)
    return broken


def _lost_requests(view: Viewpoint, comparison: Comparison) -> Iterator[Finding]:
    """Find the requests to a removed endpoint. One whose service is only inferred is a possible finding."""
    removed = {id_ for id_ in comparison.removed if comparison.old_node(id_).kind == "api_endpoint"}
    if not (uses := Traffic(view, comparison.old, removed).requests_to(removed)):
        return
    present = {view.graph.node(served.endpoint).id for served in view.graph.traffic.routes()}
    served = {(use.source, use.line, use.column) for use in Traffic(view).requests_to(present)}
    lost = [use for use in uses if (use.source, use.line, use.column) not in served]
    texts = quotes(view, [use.place for use in lost])
    for use, text in zip(lost, texts, strict=True):
        code, verb = ("old-name", "may mean") if use.inferred else ("broken-request", "requests")
        where, message = view.others[use.source.graph], f"`{text}` {verb} {use.target}, which is gone."
        yield SharedFinding(code, use.path, use.line, use.target, message, repository=where.name, commit=where.commit)


def _broken_code(view: Viewpoint, comparison: Comparison) -> Broken:
    changed = [path for path in comparison.edited if _may_affect_others(comparison, path)]
    if not changed:
        return Broken([], [], view.scope())
    sides = [(graph, declared_in(graph).provided) for graph in (comparison.old, comparison.new)]
    packages = [package for _, provided in sides for package in provided]
    graphs = dependents_of(view.server, packages) | view.dependents.linked_against.keys()
    dependents = [each for graph, each in view.others.items() if graph in graphs]
    importers = view.importers(changed, comparison.old)
    gaps = list(view.undeclared({graph: name for graph, name in importers.items() if graph not in graphs}))
    findings, possible, judged = list[Finding](), list[Finding](), set[tuple[int, str]]()
    if dependents:
        before, after = (
            _our_checkout(graph, packages, provided, view.settings.import_roots) for graph, provided in sides
        )
        with closing(Workbench()) as old, closing(Workbench()) as new:
            for each in dependents:
                others, users = _checkouts_for(view, each, comparison, packages)
                try:
                    with old.graph_of([*others, before]) as was, new.graph_of([*others, after]) as now:
                        certain, unsure = _compared(was, now)
                except KenGraphError as error:  # one repository must not block the check of all the others
                    gaps.append(Gap(each.name, each.commit, f"its code could not be linked. {error}"))
                    continue
                findings += _in_repository(each, certain, users)
                possible += _in_repository(each, unsure, users)
                judged |= {(each.graph, path) for path in users}
    possible += _old_names(view, comparison, graphs & view.others.keys(), importers, judged)
    return Broken(findings, possible, view.scope(gaps))


def _may_affect_others(comparison: Comparison, path: str) -> bool:
    """Other files see nothing of a file but its interface, so most edits to a body need no check."""
    if paths.is_test(path):
        return False
    sides = comparison.old, comparison.new
    is_code = any(language_named(graph.summary.language_of(path)[0]) for graph in sides)
    return is_manifest(path) or (is_code and len({graph.bulk.interface(path) for graph in sides}) > 1)


def _our_checkout(
    graph: GraphReader, either: list[Package], own: list[Package], import_roots: Collection[str]
) -> Checkout:
    whole = Checkout(_OURS, [file for file, _ in linkable_files(graph)], import_roots)
    return whole.of_packages(either)._replace(packages=own)


def _checkouts_for(
    view: Viewpoint, dependent: Repository, comparison: Comparison, ours: list[Package]
) -> tuple[list[Checkout], set[str]]:
    """Return the dependent and its other libraries, and the paths of its files that can be judged."""
    server, own = view.server, view.own
    users, consulted = _stored_uses(view, dependent, comparison)
    providers = providers_of(server, None, required_by(server, dependent.graph))
    names = {package.key for package in ours}
    for key, offered in list(providers.packages.items()):
        if (own and key == own.key) or any(package.key in names for package in offered):
            del providers.packages[key]
    checkout = published_dependent(server, dependent, consulted and consulted.get(str(DEPENDENT), []))
    libraries = fetch_libraries(server, providers, consulted).checkouts
    others = [library for library in libraries if library.key != dependent.key]
    return [checkout, *others], set(users) if consulted else {file.path for file in checkout.files}


def _stored_uses(
    view: Viewpoint, dependent: Repository, comparison: Comparison
) -> tuple[list[str], dict[str, list[str]] | None]:
    """Return the files that use us and those that they need, if the links can tell.

    They cannot if they were made against a commit that lacks what is at stake, as when the change is published already.
    """
    if not view.own or view.dependents.linked_against.get(dependent.graph) != view.own.graph:
        return [], None
    gone = [id_ for id_ in (*comparison.removed, *comparison.moved) if comparison.old_node(id_).path]
    sql = "SELECT count(DISTINCT id) FROM graph_nodes WHERE graph = %s AND id = ANY(%s)"
    if view.server.value(sql, (view.own.graph, gone)) < len(gone):
        return [], None
    sql = "SELECT users, consulted FROM linkings WHERE graph = %s AND provider = %s"
    ((users, consulted),) = view.server.rows(sql, (dependent.graph, view.own.key))
    return users, consulted or None


def _compared(was: GraphReader, now: GraphReader) -> tuple[list[Finding], list[Finding]]:
    comparison = Comparison(was, now, *(UnreadFiles(graph, lambda _: "") for graph in (was, now)))
    certain = check_change(comparison, lambda _: False)
    return certain, possible_findings(comparison, lambda _: False, certain)


def _in_repository(repository: Repository, findings: list[Finding], judged: set[str]) -> Iterator[Finding]:
    for finding in findings:
        owner, path = owner_of(finding.path)
        if owner == DEPENDENT and path in judged:
            texts = {name: _OUR_FOLDER.sub("", getattr(finding, name)) for name in ("target", "message")}
            fields = asdict(finding)
            fields.update(texts, path=path)
            yield SharedFinding(**fields, repository=repository.name, commit=repository.commit)


def _old_names(
    view: Viewpoint, comparison: Comparison, graphs: set[int], importers: dict[int, str], judged: set[tuple[int, str]]
) -> Iterator[Finding]:
    """Report the unresolved calls of a removed name in the files that were not linked here."""
    removed = map(comparison.old_node, reversed(comparison.removed))
    gone = {
        node.name: node.id
        for node in removed
        if (node.kind == "function" or node.kind in TYPE_KINDS) and node.path and not paths.is_test(node.path)
    }
    calls = (
        [call for call in possible_calls(view, gone, graphs, importers) if (call.graph, call.path) not in judged]
        if gone
        else []
    )
    counts = Counter((call.graph, call.name) for call in calls)
    for call, text in zip(calls, quotes(view, [call.place for call in calls]), strict=True):
        target, where = gone[call.name], view.others[call.graph]
        message = f"`{text}` may mean {target}, which {describe_change(comparison, comparison.before[target])}."
        is_likely = counts[call.graph, call.name] <= _MAX_LIKELY and not view.graph.definitions_named(call.name)
        yield SharedFinding(
            "old-name",
            call.path,
            call.line,
            target,
            message,
            is_likely=is_likely,
            repository=where.name,
            commit=where.commit,
        )
