"""What the code needs around it: libraries, services and environment variables."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping

from kengraph.frameworks.detection import frameworks_among
from kengraph.frameworks.file_types import language_named
from kengraph.model.overview import OverviewItem
from kengraph.model.paths import may_hold_fakes
from kengraph.query.overview.scope import Scope


def declared_packages(scope: Scope) -> set[str]:
    """The dependencies in any manifest, without the project's own packages."""
    graph = scope.graph
    needed = {site.target for site in graph.overview.sites_to("package", "depends_on")}
    own = {site.target for site in graph.overview.sites_to("package", "contains")}
    return {graph.node(key).name for key in graph.with_keys(needed - own)}


def frameworks(scope: Scope, uses: Iterable[tuple[int, str]]) -> tuple[str, ...]:
    languages = ((language_named(scope.by_key[file].language), name) for file, name in uses)
    read, unread = frameworks_among({(language.ecosystem.name, name) for language, name in languages if language})
    return tuple(sorted((*read, *unread), key=str.lower))


def libraries(declared: Iterable[str], uses: Iterable[tuple[int, str]]) -> list[OverviewItem]:
    """The declared packages whose name starts an import, by the number of files that have one."""
    packages = {_folded(name): name for name in sorted(declared)}
    users = defaultdict(set)
    for file, name in uses:
        starts = [name, *(name[: found.start()] for found in reversed(list(re.finditer(r"[./:]", name))))]
        if package := next(filter(None, (packages.get(_folded(start)) for start in starts)), None):
            users[package].add(file)
    return _by_count(OverviewItem(name, count=len(files)) for name, files in users.items())


def services(scope: Scope) -> list[OverviewItem]:
    graph = scope.graph
    needs = defaultdict(set)
    for site in graph.overview.sites_from("service", "depends_on"):
        needs[site.source].add(graph.node(site.target).name)
    places = defaultdict(list)
    for site in graph.overview.sites_to("service", "contains"):
        path = scope.by_key[site.file].path
        if scope.holds(site.file) and not may_hold_fakes(path.removeprefix(scope.folder)):
            places[site.target].append((path.count("/"), len(path), path, site.line))
    return [
        OverviewItem(graph.node(key).name, graph.node(key).id, *min(places[key])[2:], related=tuple(sorted(needs[key])))
        for key in sorted(places, key=lambda key: (min(places[key]), graph.node(key).id))
    ]


def settings(scope: Scope) -> list[OverviewItem]:
    """The variables that the code reads. Those that the project also sets somewhere come first."""
    graph = scope.graph
    reads: Mapping[int, list[tuple[str, int]]] = defaultdict(list)
    for site in graph.overview.sites_from("config_key", "configures"):
        if site.file in scope.keys:
            reads[site.source].append((scope.by_key[site.file].path, site.line))
    is_set = {site.target for site in graph.overview.sites_to("config_key", "configures")}
    graph.with_keys(reads)
    items = {
        key: OverviewItem(graph.node(key).name, graph.node(key).id, *min(sites), len({path for path, _ in sites}))
        for key, sites in reads.items()
    }
    order = sorted(items, key=lambda key: (key not in is_set, -items[key].count, min(reads[key]), items[key].name))
    return [items[key] for key in order]


def _folded(name: str) -> str:
    return name.lower().replace("_", "-")


def _by_count(items: Iterable[OverviewItem]) -> list[OverviewItem]:
    return sorted(items, key=lambda item: (-item.count, item.name))
