"""Find the possible uses of a name: the places that spell it, and that are not known to mean anything.

Invariant: a place is left out only if it is a definition, a local variable, a resolved use of something in the
project, or a name that plainly comes from outside it. So what the resolver overlooks is listed, and never lost.
"""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from kengraph.code.lexicon import Literals
from kengraph.frameworks.file_types import language_named
from kengraph.model import paths
from kengraph.model.calls import UseKind
from kengraph.model.graph import CODE_KINDS, TYPE_KINDS, Node
from kengraph.model.positions import PositionSet, line_starts
from kengraph.model.text_files import TextKind, is_among_templates, is_template, text_kind
from kengraph.query.unread import UnreadFiles
from kengraph.store.reader import GraphReader
from kengraph.store.spellings import FileText, NamedPlace
from kengraph.text.names import Occurrence, occurrences

_WORD = re.compile(r"\w+")
_SIGILS = "$@#:"  # which some languages count as part of the name
_CONTEXT = 80  # characters before a name that tell what it is
# An arrow with a space on each side belongs to a lambda or a result type.
_AFTER_RECEIVER = re.compile(r"(?:(?:(?<!\.)\.|(?<=\S)->|::)\s*|->)[$#]?\Z|@\Z")
_PACKAGE_CLAUSE = re.compile(r"(?m:^)(?:package|namespace) [\w.\\]*\Z")
_QUALIFIES = re.compile(r"(?:\.|::|\\)[\w{*]")
_PUNCTUATION = re.compile(r"[(){}\[\],]")
_LONG_TEXT = 5_000  # characters, from which a text is not scanned from its start
_MAX_OBJECT = 2_000  # characters that are searched for the bracket around a name
_SYMBOL_MARK = re.compile(r"(?<![\w:])&?:\Z")
_LIST_ITEM = re.compile(r"[(,]\s*\Z")
_CALL, _ASSIGNMENT, _KEY = re.compile(r"[?!]?\s*\("), re.compile(r"\s*=(?![=>])"), re.compile(r"\??:(?!:)")
_PLACEHOLDER_MARK = re.compile(r"\{[{%]|<%|\$\{|%>|\}")
_SHORTHAND_END = re.compile(r"\s*+(?:[,}]|//)")


class Wanted(NamedTuple):
    """A name to look for, and what is known of the definition that has it, or had it."""

    name: str
    path: str | None
    language: str | None = None
    owner: str | None = None  # the name of its type, if it is a member
    is_value: bool = False  # a function or a variable, which cannot be part of a module's path


class PossibleUse(NamedTuple):
    path: str
    line: int
    column: int
    name: str
    kind: UseKind | TextKind
    line_text: str = ""
    is_related: bool = True  # whether the file shows a sign of knowing the definition


def wanted_for(graph: GraphReader, key: int) -> Wanted:
    node = graph.node(key)
    owners = (outer.name for outer in map(graph.node, graph.containers(key)) if outer.kind in TYPE_KINDS)
    language = graph.summary.language_of(node.path)[0] if node.path else None
    return Wanted(node.name, node.path, language, next(owners, None), node.kind in ("function", "variable"))


def can_be_spelled(node: Node) -> bool:
    """Operators, and tests that are named by a sentence, have no name that code could use."""
    return node.kind in CODE_KINDS and is_one_word(node.name)


def is_one_word(name: str) -> bool:
    return len(_WORD.findall(name)) == 1


def uses_in(graph: GraphReader, file: FileText, wanted: Wanted) -> Iterator[PossibleUse]:
    """Those in one file, in the order of its text."""
    return _FileSearch(graph, file, wanted, _WORD.findall(wanted.name)[0]).uses()


def possible_uses(graph: GraphReader, unread: UnreadFiles, wanted: Wanted) -> list[PossibleUse]:
    """Return at most one for each line, the likeliest first."""
    word = _WORD.findall(wanted.name)[0]
    files = list(graph.spellings.files_with(word))
    stored = {file.path for file in files}
    for path in unread.skipped.keys() - stored:
        if word in (text := unread.text_to_search(path, word) or ""):
            files.append(FileText(0, path, None, False, False, text))
    best: dict[tuple[str, int], PossibleUse] = {}
    for use in sorted((use for file in files for use in _FileSearch(graph, file, wanted, word).uses()), key=_rank):
        best.setdefault((use.path, use.line), use)
    return list(best.values())


def _rank(use: PossibleUse) -> tuple[object, ...]:
    group = _TEXT_ORDER.get(use.kind, -1)
    return group, not use.is_related, paths.reading_order(use.path), use.line, use.column


_TEXT_ORDER: dict[object, int] = {kind: number for number, kind in enumerate(TextKind)}


class _FileSearch:
    def __init__(self, graph: GraphReader, file: FileText, wanted: Wanted, word: str) -> None:
        self._graph = graph
        self._file = file
        self._text = file.text
        self._wanted = wanted
        self._word = word
        self._language = language_named(file.language) if file.is_parsed and not file.is_note else None
        self._found = list(occurrences(file.text, word, in_lookups=wanted.owner is not None))
        self._lines = {found.line for found in self._found}
        self._literals: dict[int, Literals] = {}

    def uses(self) -> Iterator[PossibleUse]:
        number, line = 0, ""
        for found in self._found:
            if kind := self._kind_of(found):
                if number != found.line:  # a huge line may have the name many times
                    start, end = found.offset - found.column + 1, self._text.find("\n", found.offset)
                    number, line = found.line, self._text[start : end if end >= 0 else None]
                yield PossibleUse(
                    self._file.path, found.line, found.column, self._wanted.name, kind, line, self._is_related
                )

    def _kind_of(self, found: Occurrence) -> UseKind | TextKind | None:
        """None if it is known to mean something, whether or not that is the wanted definition."""
        if self._language is None:
            if is_among_templates(self._file.path) and self._is_in_placeholder(found):
                return TextKind.TEMPLATE
            return TextKind.PROSE if self._file.is_note else text_kind(self._file.path)
        places = self._places_of(found)
        if not self._unresolved_calls.isdisjoint(places):
            return UseKind.CALL
        if not self._resolved.isdisjoint(places):
            return None
        imported = next((self._imports[place] for place in places if place in self._imports), None)
        if any(self._outside.has(*place) for place in places) and not self._has_unplaced_import:
            return None
        if imported is not None:
            return UseKind.IMPORT if self._is_unplaced(imported) else None
        before = self._text[max(0, found.offset - _CONTEXT) : found.offset]
        is_local = any(self._locals.has(*place) for place in places) or self._has_variable_sigil(before)
        if is_local and not self._has_receiver(found, before):
            return UseKind.KEY if self._is_shorthand(found) else None
        if self._is_markup(found):
            return TextKind.TEMPLATE
        if literal := self._literal_at(found.offset):
            return literal
        if self._names_a_module(found, before):
            return None
        return UseKind.IMPORT if found.line in self._import_lines else self._form_of(found, before)

    def _is_in_placeholder(self, found: Occurrence) -> bool:
        marks = _PLACEHOLDER_MARK.findall(self._text, max(0, found.offset - _MAX_OBJECT), found.offset)
        return bool(marks) and marks[-1] in ("{{", "{%", "<%", "${")

    def _has_receiver(self, found: Occurrence, before: str) -> bool:
        """The full stop that ends a comment on the line above is no receiver's."""
        mark = _AFTER_RECEIVER.search(before)
        if mark is None or "\n" not in mark[0]:
            return mark is not None
        return self._literal_at(found.offset - len(mark[0])) is not TextKind.COMMENT

    def _names_a_module(self, found: Occurrence, before: str) -> bool:
        """As `config` does in `import app.config.Keys`, where no function or variable can be meant."""
        assert self._language
        if not self._wanted.is_value:
            return False
        if _PACKAGE_CLAUSE.search(before):
            return True
        if not _QUALIFIES.match(self._text, found.offset + len(self._word)):
            return False
        needs_receiver = self._wanted.owner is not None and self._language.lexicon.members_need_receiver
        return found.line in self._import_lines or (needs_receiver and not self._has_receiver(found, before))

    def _places_of(self, found: Occurrence) -> list[tuple[int, int]]:
        """Return where a syntax node for the name could start: at the word, or at a sigil before it."""
        places, offset = [(found.line, found.column)], found.offset
        while offset and self._text[offset - 1] in _SIGILS and len(places) < 3:
            offset -= 1
            places.append((found.line, found.column - len(places)))
        return places

    def _form_of(self, found: Occurrence, before: str) -> UseKind:
        end = found.offset + len(self._word)
        if _CALL.match(self._text, end):
            return UseKind.CALL
        if self._has_receiver(found, before):
            return UseKind.ATTRIBUTE
        if _SYMBOL_MARK.search(before):
            return UseKind.SYMBOL
        if _KEY.match(self._text, end) or self._is_shorthand(found):
            return UseKind.KEY
        is_lookup = before.endswith("_") or self._text.startswith("_", end)
        is_keyword = is_lookup or (_ASSIGNMENT.match(self._text, end) and _LIST_ITEM.search(before))
        return UseKind.KEYWORD if is_keyword else UseKind.NAME

    def _has_variable_sigil(self, before: str) -> bool:
        """Where every variable has a sigil, one without a receiver cannot be a member."""
        sigil = self._language.variable_sigil if self._language else None
        return sigil is not None and self._wanted.owner is not None and before.endswith(sigil)

    def _is_shorthand(self, found: Occurrence) -> bool:
        """In `{ name }`, the local variable's name is also a key."""
        if self._wanted.owner is None or self._language is None or not self._language.has_shorthand_keys:
            return False
        if not _SHORTHAND_END.match(self._text, found.offset + len(self._word)):
            return False
        marks = reversed(list(_PUNCTUATION.finditer(self._text, max(0, found.offset - _MAX_OBJECT), found.offset)))
        depth, is_first = 0, True
        for mark in (mark for mark in marks if not self._literal_at(mark.start())):
            if is_first and (mark[0] not in "{," or self._has_code(mark.end(), found.offset)):
                return False
            depth, is_first = depth + (mark[0] in ")]}") - (mark[0] in "([{"), False
            if depth < 0:
                return mark[0] == "{"
        return not is_first and found.offset > _MAX_OBJECT  # too long to tell, so it is listed

    def _has_code(self, start: int, end: int) -> bool:
        offsets = (offset for offset in range(start, end) if not self._text[offset].isspace())
        return any(self._literal_at(offset) is not TextKind.COMMENT for offset in offsets)

    def _is_markup(self, found: Occurrence) -> bool:
        if self._script_lines is None:
            return is_template(self._file.path)
        line = self._script_lines[found.line - 1] if found.line <= len(self._script_lines) else ""
        if not line.startswith(self._word, found.column - 1):
            return True
        # The code of an attribute, as in `@click="send"`, is in quotes only in the markup.
        literals, starts = self._script_literals
        is_code = literals.kind_at(starts[found.line - 1] + found.column - 1) is None
        return is_code and self._literal_at(found.offset) is TextKind.STRING

    def _is_unplaced(self, key: int) -> bool:
        """Whether an import leads nowhere that we know: not into the project, a declared dependency or the language."""
        graph, node = self._graph, self._graph.node(key)
        if graph.outgoing(key, "references"):
            return False
        modules = [graph.node(e.target) for e in graph.at(self._file.path, node.line or 0, node.column or 0)]
        modules = [module for module in modules if module.kind == "module"]
        if any(module.path and module.name == node.name.rpartition(".")[2] for module in modules):
            return False
        return not self._from_known_package(node, modules)

    def _from_known_package(self, node: Node, modules: list[Node]) -> bool:
        if self._outside.has(node.line or 0, node.column or 0):
            return True
        parts = (re.split(r"[./:\\]+", module.fqn) for module in modules if module.path is None)
        packages = ("/".join(part[:2]) if part[0].startswith("@") else part[0] for part in parts)
        return any(self._graph.in_any_scope(f"package:{package}") for package in packages)

    @cached_property
    def _has_unplaced_import(self) -> bool:
        """A name from a module that was not found, as behind a bundler's alias, only looks external."""
        if self._wanted.owner is not None:
            return False
        imports = (key for key in self._imports.values() if self._graph.node(key).name.endswith(self._word))
        return any(map(self._is_unplaced, imports))

    @cached_property
    def _is_related(self) -> bool:
        wanted, ours = self._wanted, language_named(self._wanted.language)
        if wanted.path == self._file.path:
            return True
        if self._language and ours and self._language.platform != ours.platform:
            return False
        return (wanted.owner or paths.without_suffix(paths.base_name(wanted.path or ""))) in self._text

    @cached_property
    def _unresolved_calls(self) -> set[tuple[int, int]]:
        calls = self._graph.spellings.unresolved_calls_on(self._file.key, self._lines)
        # Calling a parameter or a local variable is no use of its namesake.
        return {place for place in calls if not self._locals.has(*place)} - self._resolved if calls else calls

    @cached_property
    def _resolved(self) -> set[tuple[int, int]]:
        uses = self._graph.spellings.resolved_on(self._file.key, self._lines)
        # A definition whose name only contains the word, such as Ruby's writer `name=`, goes with the wanted one.
        namesakes = (node for node in self._nodes if node.kind != "import" and node.name == self._wanted.name)
        return {*uses, *((node.line, node.column) for node in namesakes)}

    @cached_property
    def _imports(self) -> dict[tuple[int, int], int]:
        return {(node.line, node.column): node.key for node in self._nodes if node.kind == "import"}

    @cached_property
    def _import_lines(self) -> set[int]:
        return {line for line, _ in self._imports}

    @cached_property
    def _nodes(self) -> list[NamedPlace]:
        return self._graph.spellings.nodes_on(self._file.key, self._lines)

    @cached_property
    def _known_names(self) -> tuple[bytes, bytes]:
        return self._graph.spellings.known_names(self._file.key)

    @cached_property
    def _locals(self) -> PositionSet:
        return PositionSet(self._known_names[0])

    @cached_property
    def _outside(self) -> PositionSet:
        return PositionSet(self._known_names[1])

    @cached_property
    def _script_lines(self) -> list[str] | None:
        """Of a component, the lines with everything but its scripts blanked."""
        embedded_code = self._language and self._language.embedded_code
        return embedded_code(self._text).split("\n") if embedded_code else None

    @cached_property
    def _script_literals(self) -> tuple[Literals, list[int]]:
        """Those of a component's code, and the offset at which each of its lines starts."""
        assert self._language and self._script_lines is not None
        code = "\n".join(self._script_lines)
        return Literals(self._language.lexicon, code), line_starts(code)

    def _literal_at(self, offset: int) -> TextKind | None:
        """A function starts outside any string, so the scan can begin there."""
        assert self._language
        start = self._function_starts[bisect_right(self._function_starts, offset) - 1]
        if start not in self._literals:
            self._literals[start] = Literals(self._language.lexicon, self._text, start)
        return self._literals[start].kind_at(offset)

    @cached_property
    def _function_starts(self) -> list[int]:
        if len(self._text) < _LONG_TEXT or self._script_lines is not None:
            return [0]
        starts = line_starts(self._text)
        lines = self._graph.spellings.function_lines(self._file.key)
        return [0, *(starts[line - 1] for line in lines if line <= len(starts))]
