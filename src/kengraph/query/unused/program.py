"""A project's code outside its tests, in memory: files, definitions and the uses between them."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from kengraph.code.language import Language
from kengraph.code.usage import Usage
from kengraph.frameworks.file_types import language_named
from kengraph.frameworks.usage import usage_for
from kengraph.model import paths
from kengraph.model.graph import TYPE_KINDS
from kengraph.model.text import indent_of
from kengraph.model.text_files import is_among_templates
from kengraph.store.reader import GraphReader
from kengraph.store.usage import Definition

_TEST_SUPPORT = re.compile(
    r"(?:^|/)(?:e2e|cypress|test[-_]?(?:utils?|helpers?|support)|[a-z]+Test|testFixtures)[/.]"
    r"|\.(?:cy|e2e[\w-]*)\.\w+$|_test_\w+\.\w+$"
)
_ABOVE = ("@", "#", "//", "/*", "*", "[")  # how the lines of decorators and comments start
_NOTES_WITH_CODE = ".mdx"
_MAX_HEADER = 4_000  # characters
_MAX_DECORATOR = 200  # lines

pattern = cache(re.compile)


class Program:
    def __init__(self, graph: GraphReader) -> None:
        self.graph = graph
        files = graph.usage.files()
        self.files = {file.key: file for file in files if not file.is_note or _may_hold_code(file.path)}
        self.notes = {file.key: file for file in files if file.is_note}
        self.tests = {key for key, file in self.files.items() if _is_for_tests(file.path)}
        own = self.files.keys() - self.tests
        self.text = cache(lambda file: graph.usage.text(self.files.get(file) or self.notes[file]))
        self.lines = cache(lambda file: self.text(file).text.split("\n"))
        self.header = cache(self._header)
        self._named = cache(lambda file: {node.line for node in self.in_file[file] if node.local_id})

        self.nodes = {node.key: node for node in graph.usage.definitions(own)}
        self.in_file: dict[int, list[Definition]] = defaultdict(list)
        for node in self.nodes.values():
            self.in_file[node.file].append(node)
        self.modules = {file: nodes[0].key for file, nodes in self.in_file.items() if not nodes[0].local_id}
        self.languages: dict[int, Language] = {}
        self.usages: dict[int, Usage] = {}  # only of the files that can have unused code
        for key in self.modules:
            language = language_named(self.files[key].language) if self.files[key].is_parsed else None
            if language and (usage := usage_for(language)):
                self.languages[key], self.usages[key] = language, usage

        self.owners = {node.key: self.modules.get(node.file, 0) for node in self.nodes.values() if node.local_id}
        for outer, inner in graph.usage.containment(self.modules):
            if outer in self.nodes and inner in self.owners and self.nodes[outer].local_id:
                self.owners[inner] = outer
        for nodes in self.in_file.values():
            self.owners |= _inside_fields(nodes, self.owners)
        self.members: dict[int, list[Definition]] = defaultdict(list)
        for inner, outer in self.owners.items():
            self.members[outer].append(self.nodes[inner])
        self.uses = graph.usage.uses(own)
        self.callers = graph.usage.unresolved_callers(self.modules)
        self.callers.update(use.source for use in self.uses if use.kind == "calls")

    def path(self, node: Definition) -> str:
        return self.files[node.file].path

    def owner(self, node: Definition) -> Definition | None:
        return self.nodes.get(self.owners.get(node.key, 0))

    def type_of(self, node: Definition) -> Definition | None:
        """The type that a definition is a member of."""
        owner = self.owner(node)
        return owner if owner and owner.kind in TYPE_KINDS else None

    def around(self, node: Definition) -> Iterator[Definition]:
        seen = {node.key}
        while (outer := self.owner(node)) and outer.key not in seen:
            seen.add(outer.key)
            yield (node := outer)

    def at(self, file: int, line: int) -> list[Definition]:
        """The innermost definitions on a line. There are several if one ends or starts beside another."""
        found = [node for node in self.in_file.get(file, ()) if node.first_line <= line <= node.end_line]
        found = [node for node in found if node.kind != "import"]
        outer = {self.owners.get(node.key) for node in found}
        return [node for node in found if node.key not in outer]

    def body(self, node: Definition) -> str:
        return "\n".join(self.lines(node.file)[node.line - 1 : node.end_line])

    def _header(self, node: Definition) -> str:
        lines, first = self.lines(node.file), node.first_line - 1
        if node.line > len(lines):
            return ""
        while (above := _start_of_decoration(lines, first - 1)) is not None and above + 1 not in self._named(node.file):
            first = above
        end = node.column - 1
        last = lines[node.line - 1][max(0, end - _MAX_HEADER) : end] + node.name
        return "\n".join([*lines[first : node.line - 1], last])[-_MAX_HEADER:]


def _inside_fields(nodes: list[Definition], owners: dict[int, int]) -> dict[int, int]:
    """The methods of an anonymous class in a field's initialiser, which the graph gives to the field's type."""
    found, field = {}, None
    for node in nodes:
        is_inside = field is not None and field.line < node.line and node.end_line <= field.end_line
        if field and is_inside and owners.get(node.key) == owners.get(field.key):
            found[node.key] = field.key
        elif not is_inside and node.kind == "variable":
            field = node
    return found


def _start_of_decoration(lines: list[str], last: int) -> int | None:
    """The first line of the decorator or comment that ends on this one. A definition may start below it."""
    line = lines[last].strip() if last >= 0 else ""
    if line.startswith(_ABOVE):
        return last
    if not line.startswith((")", "}", "]")) or not line.endswith((")", "]")):
        return None
    indent = indent_of(lines[last])
    above = range(last - 1, max(last - _MAX_DECORATOR, -1), -1)
    first = next((number for number in above if lines[number].strip() and indent_of(lines[number]) <= indent), None)
    return first if first is not None and lines[first].lstrip().startswith(_ABOVE) else None


def plain(name: str) -> str:
    """A name without its case and separators, in which a type or a namespace differs from its file or folder."""
    return name.lower().replace("_", "").replace("-", "")


def _may_hold_code(note: str) -> bool:
    return note.endswith(_NOTES_WITH_CODE) or is_among_templates(note)


def _is_for_tests(path: str) -> bool:
    return paths.is_test(path) or _TEST_SUPPORT.search(path) is not None
