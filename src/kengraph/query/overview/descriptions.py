"""Find what a project itself says about a folder or a file."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import cached_property
from typing import NamedTuple

from kengraph.frameworks.landmarks import FOLDER_MODULE, PACKAGE_COMMENT, PACKAGE_FILE
from kengraph.model import paths
from kengraph.model.overview import OTHER_FILES
from kengraph.packages.descriptions import description
from kengraph.query.overview import sentences
from kengraph.query.overview.scope import Scope, folder_of
from kengraph.store.overview import File

README = re.compile(r"(?i)readme(?:\.\w+)?")
_GUIDE = re.compile(r"(?i)(?:readme|agents|claude|contributing|hacking|develop\w*|.*(?:architecture|structure))\.\w+")
_MAX_GUIDES = 20
_NAMED = r"[*`\[]*(?P<name>[\w./@-]+)[*`\]]*(?:\((?P<link>[^()\s]*)\))?[*`]*"
_ENTRIES = (
    re.compile(rf"\|\s*{_NAMED}\s*\|(?P<text>.*)"),  # a table's row
    re.compile(rf"\s*[-*+] +(?=[*`\[]|\S+/){_NAMED}(?::[*]*| +[-\u2013\u2014:]) +(?P<text>.*)"),  # a list's item
    re.compile(rf"[\s│├└─|`+-]*(?=\S+/ |(?<=[─-] )){_NAMED} +(?:#|//|<-+|←|-+|\u2014) +(?P<text>.*)"),  # a tree
)


class Description(NamedTuple):
    text: str = ""
    path: str | None = None


class Descriptions:
    def __init__(self, scope: Scope, places: Collection[str]) -> None:
        self._scope = scope
        self._places = places

    def of(self, place: str) -> Description:
        if place.endswith(OTHER_FILES):
            return Description()
        own = self._of_file(self._scope.by_path[place]) if place in self._scope.by_path else self._of_folder(place)
        found = next((Description(text, file.path) for text, file in own if text), None)
        return self._listed.get(place) or found or Description()

    def of_definition(self, key: int) -> str:
        """A comment that only repeats the name says nothing."""
        node = self._scope.graph.node(key)
        text = sentences.of_comment(
            re.sub(rf"\A(?:Class|Interface) {re.escape(node.name)}\b\.?", "", node.attrs.get("doc") or "")
        )
        return "" if node.kind != "module" and node.name in text and len(text.split()) < 3 else text

    def _of_file(self, file: File) -> Iterator[tuple[str, File]]:
        yield self.of_definition(file.node), file
        stem = paths.without_suffix(paths.base_name(file.path)).replace("_", "").replace("-", "").lower()
        for definition in sorted(self._scope.graph.overview.definitions([file.key]), key=lambda found: found.line):
            if definition.name.replace("_", "").lower() == stem:
                yield self.of_definition(definition.key), file

    def _of_folder(self, folder: str) -> Iterator[tuple[str, File]]:
        scope = self._scope
        files = [(paths.base_name(file.path), file) for file in scope.in_folder.get(folder, ())]
        for name, file in files:
            if PACKAGE_FILE.fullmatch(name) and folder in scope.packages:
                text = sentences.first_sentence(description(file.path, scope.text(file)))
                yield text if sentences.of_comment(text) else "", file
        for name, file in sorted(files, key=lambda named: len(named[0])):
            is_folder_note = file.kind == "document" and paths.without_suffix(name) == paths.base_name(folder[:-1])
            if README.fullmatch(name) or is_folder_note:
                yield sentences.of_readme(scope.text(file)), file
        modules = [(name, file) for name, file in files if file.kind == "module" and not paths.is_test(file.path)]
        scope.graph.with_keys(file.node for _, file in modules)
        for name, file in modules:
            text = self.of_definition(file.node)
            if FOLDER_MODULE.fullmatch(name) or PACKAGE_COMMENT.match(text):
                yield text, file
        if f"{folder}src/" in scope.in_folder:
            yield from self._of_folder(f"{folder}src/")

    @cached_property
    def _listed(self) -> dict[str, Description]:
        """What the tables, lists and trees in the project's guides say about each place that they name."""
        by_end: dict[str, list[str]] = defaultdict(list)
        for place in self._places:
            words = place.rstrip("/").split("/")
            for start in range(len(words)):
                by_end["/".join(words[start:])].append(place)
        found: dict[str, Description] = {}
        names = {word for path in (*self._scope.in_folder, *self._places) for word in path.split("/")}
        for guide in self._guides():
            entries = [entry for entry in _entries(self._scope.text(guide)) if paths.base_name(entry[0]) in names]
            if len({text for _, text in entries}) < 2:  # more likely an option or a command of the same name
                continue
            for name, text in entries:
                near = [place for place in by_end.get(name, ()) if place.startswith(self._reach_of(guide))]
                if name and len(near) == 1 and self._is_unique(name, near[0]):
                    found.setdefault(near[0], Description(text, guide.path))
        return found

    def _is_unique(self, name: str, place: str) -> bool:
        """Whether no shallower folder has the name, which the guide would more likely mean."""
        return not any(
            f"/{folder}".endswith(f"/{name}/") and folder.count("/") < place.count("/")
            for folder in self._scope.in_folder
        )

    def _reach_of(self, guide: File) -> str:
        folder = folder_of(guide.path)
        if README.fullmatch(paths.base_name(guide.path)):
            return folder
        return max((member for member in self._scope.repositories if folder.startswith(member)), default="")

    def _guides(self) -> list[File]:
        guides = [
            file
            for file in self._scope.by_key.values()
            if self._scope.roles.get(file.key) == "notes"
            and _GUIDE.fullmatch(paths.base_name(file.path))
            and any(place.startswith(self._reach_of(file)) and place != folder_of(file.path) for place in self._places)
        ]
        return sorted(guides, key=lambda file: (file.path.count("/"), "README" not in file.path))[:_MAX_GUIDES]


def _entries(text: str) -> Iterator[tuple[str, str]]:
    for line in text.split("\n"):
        if len(line) < 1000 and (found := next(filter(None, (entry.match(line) for entry in _ENTRIES)), None)):
            cells = [sentences.first_sentence(cell) for cell in found["text"].split(" | ")]
            said = next((cell for cell in cells if len(cell.split()) > 2), cells[-1]).rstrip(" |")
            for name in filter(None, (found["link"], found["name"]) if " " in said else ()):
                yield name.removeprefix("./").strip("/"), said
