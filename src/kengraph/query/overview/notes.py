"""The notes of a folder: a project's main docs and decisions, and a vault's hubs, clusters and loose ends."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import replace

from kengraph.model import paths
from kengraph.model.graph import is_records
from kengraph.model.overview import OverviewItem
from kengraph.query.overview.clusters import clusters
from kengraph.query.overview.dependencies import Tie
from kengraph.query.overview.descriptions import README
from kengraph.query.overview.scope import Scope, folder_of, is_example
from kengraph.store.overview import File

_READ_FIRST = re.compile(r"(?i)architecture|design|overview|contributing|develop|hacking|getting.started|index\.")
_FORMALITY = re.compile(r"(?i)licen[cs]e|conduct|security\.|authors|notice|template|copying")
_OTHER_SUFFIX = re.compile(r"\.(?!(?:md|markdown|rst|org|canvas)$)[a-z][a-z\d]{1,3}$|/$")
_PAST = ("superseded", "deprecated", "rejected")
_MAIN_README, _GUIDE, _PACKAGE_README, _LINKED, _OTHER = range(5)  # the ranks of docs
_NAMED_MEMBERS = 4
_SMALLEST_CLUSTER = 3


class Notes:
    def __init__(self, scope: Scope) -> None:
        self._scope, self._graph = scope, scope.graph
        self._notes = scope.by_role.get("notes", [])
        self.ties: list[Tie] = []
        self.linkers: Counter[int] = Counter()  # how many notes link to each file
        for source, target, sites in self._graph.overview.links():
            self.ties.append(Tie(source, target, "links", sites))
            self.linkers[target] += 1

    def docs(self) -> list[OverviewItem]:
        def rank(file: File) -> tuple[int, int, int]:
            name, folder = paths.base_name(file.path), folder_of(file.path)
            depth = file.path.count("/") - self._scope.folder.count("/")
            top = max(self._scope.folder, self._scope.package_of(file.path), key=len)
            if is_example(file.path.removeprefix(self._scope.folder)):
                return _OTHER, 0, depth
            if README.fullmatch(name):
                if not depth or folder in self._scope.repositories:
                    return _MAIN_README, depth, 0
                return _PACKAGE_README if folder == top or depth == 1 else _OTHER, depth, 0
            if _READ_FIRST.match(name) and (folder[len(top) :].count("/") <= 1 or "architecture" in name.lower()):
                return _GUIDE, depth, 0
            return _LINKED if self.linkers[file.key] or not depth else _OTHER, -self.linkers[file.key], -file.lines

        decisions = {item.path for item in self.decisions()}
        docs = [
            file
            for file in self._notes
            if not (paths.is_changelog(file.path) or _FORMALITY.search(paths.base_name(file.path)))
            and file.path not in decisions
        ]
        main = [file for file in docs if rank(file)[0] < _OTHER or not README.fullmatch(paths.base_name(file.path))]
        return self._items(sorted(main, key=rank))

    def decisions(self) -> list[OverviewItem]:
        """Those in force come first, and of them the recorded ones and then the last numbered."""
        graph, items = self._graph, []
        for key in reversed(graph.with_keys(graph.overview.decisions(file.key for file in self._notes))):
            node = graph.node(key)
            if self._is_about_scope(key):
                status = "superseded" if graph.notes.is_superseded(key) else str(node.attrs.get("status") or "")
                items.append(OverviewItem(node.name, node.id, node.path, node.line, description=status))
        return sorted(items, key=lambda item: (item.description in _PAST, not is_records(item.path)))

    def _is_about_scope(self, decision: int) -> bool:
        graph = self._graph
        nodes = [decision, *(edge.target for edge in graph.outgoing(decision))]
        return any((graph.node(key).path or "").startswith(self._scope.folder) for key in nodes)

    def most_linked(self, notes: Iterable[File]) -> list[File]:
        return sorted(notes, key=lambda file: (-self.linkers[file.key], file.path))

    def hubs(self) -> list[OverviewItem]:
        return self._items([file for file in self.most_linked(self._notes) if self.linkers[file.key] > 1])

    def clusters(self) -> list[OverviewItem]:
        number = {file.key: at for at, file in enumerate(self._notes)}
        pairs = [(number[x.source], number[x.target]) for x in self.ties if x.source in number and x.target in number]
        groups = [group for group in clusters(pairs) if len(group) >= _SMALLEST_CLUSTER]
        home = {member: group[0] for group in groups for member in group}
        inner_linkers = Counter(target for source, target in pairs if home.get(source) == home.get(target))
        found = []
        for group in groups:
            central = sorted(group, key=lambda member: -inner_linkers[member])[: _NAMED_MEMBERS + 1]
            centre, *others = self._items([self._notes[member] for member in central])
            found.append(replace(centre, count=len(group), related=tuple(other.name for other in others)))
        return sorted(found, key=lambda item: (-item.count, item.path))

    def orphans(self) -> list[OverviewItem]:
        """The longest come first, since most is lost with them."""
        linked = {end for tie in self.ties for end in tie[:2]}
        return self._items(sorted((file for file in self._notes if file.key not in linked), key=lambda f: -f.lines))

    def tags(self) -> list[OverviewItem]:
        """Those that join notes."""
        graph = self._graph
        tagged = {(x.target, x.file) for x in graph.overview.sites_to("tag", "tag") if self._scope.holds(x.file)}
        counts = Counter(tag for tag, _ in tagged)
        keys = graph.with_keys(key for key, notes in counts.items() if notes > 1)
        items = (OverviewItem(graph.node(key).name, graph.node(key).id, count=counts[key]) for key in keys)
        return sorted(items, key=lambda item: -item.count)

    def unwritten(self) -> list[OverviewItem]:
        """Each is spelled as in its first link, and placed there. A missing attachment is no note."""
        scope, links = self._scope, defaultdict(list)
        for key, file, line, written in self._graph.overview.unwritten():
            if scope.holds(file) and not _OTHER_SUFFIX.search(written):
                links[key].append((scope.by_key[file].path, line, written))
        items = []
        for key in self._graph.with_keys(links):
            path, line, written = min(links[key])
            items.append(OverviewItem(written, self._graph.node(key).id, path, line, len({x[0] for x in links[key]})))
        return sorted(items, key=lambda item: -item.count)

    def title(self, file: File) -> str:
        node = self._graph.node(file.node)
        return str(node.attrs.get("title") or node.name)

    def _items(self, files: list[File]) -> list[OverviewItem]:
        self._graph.with_keys(file.node for file in files)
        return [OverviewItem(self.title(file), file.path, file.path, 1, self.linkers[file.key]) for file in files]
