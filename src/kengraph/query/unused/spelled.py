"""What keeps code alive by a possible use: its name in unresolved code, a string or other text."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache

from kengraph.model.graph import TYPE_KINDS
from kengraph.model.text_files import MINIFIED, TextKind
from kengraph.query.possible import Wanted, is_one_word, uses_in
from kengraph.query.unread import UnreadFiles
from kengraph.query.unused.hierarchy import Hierarchy
from kengraph.query.unused.liveness import ALWAYS, TESTS_RUN, Fact, Liveness, opened
from kengraph.query.unused.program import Program, pattern
from kengraph.query.unused.texts import MAX_LINE, Texts, word_of
from kengraph.store.usage import Definition

_WORD = re.compile(r"\w+")
_COMPOUND = re.compile(r"[a-z\d][A-Z]|[^\W_]_[^\W_]")
_TYPE_COMMENT = re.compile(r"@[A-Za-z]|\btype:")


class Spellings:
    """Each name is searched for only until live code is found to spell it."""

    def __init__(self, program: Program, texts: Texts, unread: UnreadFiles, live: Liveness) -> None:
        self._program, self._unread, self._live = program, unread, live
        self._texts = texts
        self.mentions: list[tuple[int, int]] = []  # of one definition by another, for grouping those that stay dead
        self._found: dict[Wanted, list[Fact]] = {}
        self._definers = Counter(node.name for node in program.nodes.values() if node.kind != "import")
        self._skipped_words = cache(self._words_of_skipped_files)

    def follow(self, hidden: set[int], hierarchy: Hierarchy) -> None:
        program, holding = self._program, self._live.holding
        dead = [node for node in program.nodes.values() if node.key not in holding and node.key not in hidden]
        dead = [node for node in dead if node.file in program.usages]
        definitions = [node for node in dead if node.local_id and is_one_word(node.name)]
        owners = {type_.key for node in definitions if (type_ := program.type_of(node))}
        subtypes = {program.nodes.get(key) for owner in owners for key in hierarchy.with_subtypes(owner)}
        types = [type_ for type_ in subtypes if type_ and type_.file in program.usages and is_one_word(type_.name)]
        self._texts.prepare(node.name for node in (*definitions, *types))
        for node in sorted(definitions, key=lambda node: program.type_of(node) is not None):
            if node.key not in holding:
                self._follow_name(node)
        for type_ in types:
            # A library's base tells what is called.
            if not hierarchy.foreign_bases(type_.key):
                lineage = hierarchy.lineage(type_.key)
                members = (member.key for each in lineage for member in program.members.get(each, ()))
                if not holding.issuperset(members):
                    self._open_if_configured(type_, lineage)

    def _follow_name(self, node: Definition) -> None:
        program, live = self._program, self._live
        type_ = None if node.kind in TYPE_KINDS else program.type_of(node)
        # A common method name tells nothing of its type. A rare one does, as with an extension method.
        is_telling = type_ is None or (self._definers[node.name] == 1 and _COMPOUND.search(node.name) is not None)
        is_telling = is_telling or pattern(program.usages[node.file].extension).search(node.signature) is not None
        provided = type_.key if type_ and not is_telling else ALWAYS
        # The docs may tell a plugin's author or an operator to call it.
        is_documented = _COMPOUND.search(node.name) and self._texts.is_documented(node.name)
        if is_documented or word_of(node.name) in self._skipped_words():
            live.add(ALWAYS, node.key, provided)
        for user in self._users(node, type_):
            live.add(user, node.key, provided)
            if isinstance(user, int) and provided == ALWAYS:
                self.mentions.append((user, node.key))

    def _open_if_configured(self, type_: Definition, lineage: list[int]) -> None:
        """Whatever loads a class by its name calls methods of its own choice."""
        full_name = re.compile(rf"\w[.:\\]+{re.escape(type_.name)}(?![\w.:])")
        for file in (file for file in self._texts.files_with(type_.name) if file not in self._program.tests):
            for use in uses_in(self._program.graph, self._program.text(file), self._wanted(type_, None)):
                if use.kind in (TextKind.CONFIG, TextKind.STRING) and full_name.search(use.line_text[:MAX_LINE]):
                    for user in self._texts.users(file, use.line):
                        self._live.add_all(user, map(opened, lineage))

    def _users(self, node: Definition, type_: Definition | None) -> list[Fact]:
        wanted = self._wanted(node, type_)
        if wanted not in self._found:
            found = self._found[wanted] = []
            for user in self._search(wanted):
                found.append(user)
                if user in self._live.holding or user == TESTS_RUN:
                    break
        return self._found[wanted]

    def _wanted(self, node: Definition, type_: Definition | None) -> Wanted:
        language = self._program.languages[node.file]
        return Wanted(node.name, None, language.name, type_ and "?", node.kind in ("function", "variable"))

    def _search(self, wanted: Wanted) -> Iterator[Fact]:
        program = self._program
        for file in self._texts.files_with(wanted.name):
            for use in uses_in(program.graph, program.text(file), wanted):
                is_typed = not wanted.is_value and _TYPE_COMMENT.search(use.line_text[:MAX_LINE])
                if use.kind is not TextKind.COMMENT or is_typed:
                    yield from self._texts.users(file, use.line)

    def _words_of_skipped_files(self) -> set[str]:
        skipped = (path for path, reason in self._unread.skipped.items() if reason != MINIFIED)
        return {word for path in skipped for word in _WORD.findall(self._unread.text(path) or "")}
