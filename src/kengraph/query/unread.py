"""Track "unread" files, which were skipped or only partly parsed, and find which of them could change an answer.

The index keeps no text of a skipped file, so the caller supplies a function that reads it. If the text is unavailable,
the file is assumed to contain anything in its language. A skipped folder may contain anything at all.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache, cached_property

from kengraph.model import paths
from kengraph.model.graph import CODE_KINDS, NOTE_KINDS, STAR_IMPORT, TYPE_KINDS, Node
from kengraph.model.index_report import SkippedFile
from kengraph.query import names
from kengraph.query.inheritance import lineage
from kengraph.sources.source import TooLargeError
from kengraph.store.reader import GraphReader, StoredCall

ReadSkipped = Callable[[str], str | None]  # the text of a skipped file, if it is available
Lacks = Callable[[str, tuple[str, ...]], bool]  # whether a skipped file lacks one of some words, told without its text
SYNTAX_ERRORS = "syntax errors"
# At most this many files with syntax errors are searched for a name. For the rest, a matching hash of the name is
# trusted.
_VERIFIED_FILES = 200
_NOTES = "notes"
_OWN_OBJECT = {"self", "this", "super", "cls", "base", "parent"}
_WORD = re.compile(r"\w+")
_RECEIVERS = re.compile(r"[\w.:?()]+\Z")
_CONTEXT = 200  # characters around a name that tell a definition from a use
_STARTS_A_USE = "import|from|use|using|return|new|await|yield|throw|raise|else|case|if|in|of|is|as|and|or|not|extends"
_BEFORE_A_DEFINITION = re.compile(rf"(?:\b(?!(?:{_STARTS_A_USE})\b)\w+[*&]*|\w>|[\])])[ \t]+[*&]*\Z")
_AFTER_A_DEFINITION = re.compile(r"[ \t]*(?::[^=\n]*)?=(?![=>])|\([^()]*\)[ \t]*(?::[^{\n]*)?\{")


class UnreadFiles:
    """The unread files of one graph."""

    def __init__(self, graph: GraphReader, read_skipped: ReadSkipped, surely_lacks: Lacks = lambda *_: False) -> None:
        self._graph = graph
        self._surely_lacks = cache(surely_lacks)
        self._read_skipped = cache(read_skipped)
        self._family = cache(self._family_of)
        self._imports = cache(lambda path: [key for key in graph.nodes_in(path) if graph.node(key).kind == "import"])
        self._cached_search = cache(self._search)

    @cached_property
    def skipped(self) -> dict[str, str]:
        """The skipped files and folders, each with its reason."""
        return dict(self._graph.summary.skipped())

    @cached_property
    def partial(self) -> set[str]:
        return set(self._graph.summary.with_syntax_errors()).difference(self.skipped)

    def skipped_entry(self, path: str) -> str | None:
        """Return the path itself if it was skipped, or else the skipped folder that contains it, if any."""
        return next((p for p in (path, *paths.ancestors(path)) if p in self.skipped), None) if self.skipped else None

    def has(self, path: str) -> bool:
        return path in self.partial or self.skipped_entry(path) is not None

    def listed(self, found: Iterable[str]) -> tuple[SkippedFile, ...]:
        in_order = sorted(set(found), key=paths.reading_order)
        return tuple(SkippedFile(path, self.skipped.get(path, SYNTAX_ERRORS)) for path in in_order)

    def text(self, path: str) -> str | None:
        """Return any file's text: "" if there is no such file, and None if it was skipped and cannot be read."""
        return self._read_skipped(path) if self.skipped_entry(path) else "\n".join(self._graph.lines(path))

    def text_to_search(self, path: str, name: str) -> str | None:
        """Like `text`, but "" for a large file that cannot contain the name, as reading it is slow."""
        return "" if path in self.skipped and self._surely_lacks(path, tuple(_WORD.findall(name))) else self.text(path)

    def with_links(self) -> list[str]:
        """Return the skipped notes and folders, whose links are unknown."""
        notes = [path for path in self.skipped if self._family(path) == _NOTES and self.text(path) != ""]
        return notes + [path for path in self.skipped if self._family(path) is None and self.text(path) is None]

    def containing_name(self, name: str, near: str | None) -> list[str]:
        """Return the unread files that may contain a name.

        With `near`, only those whose language can use that file's names.
        """
        return self._cached_search(name, self._family(near) if near else None)

    def containing_name_of(self, node: Node) -> list[str]:
        """Return the unread files that may contain a node's name. The node may belong to another graph.

        A file, or a part of a note, is referred to by the file's name.
        """
        name = _module_word(node.path or "") if node.id == node.path or node.kind in NOTE_KINDS else node.name
        family: str | None = None
        if node.kind in NOTE_KINDS:
            family = _NOTES
        elif node.kind in CODE_KINDS and node.path:
            family = self._family(node.path)
        return self._cached_search(name, family)

    def defining(self, name: str, near: str | None) -> list[str]:
        """Return the unread files that may contain a definition of the name which the graph lacks."""
        known = [node.path for node in map(self._graph.node, self._graph.definitions_named(name))]
        return [
            path
            for path in self._cached_search(name, self._family(near) if near else None, self._large_texts)
            if (text := self.text(path)) is None or count_definitions(text, name) > known.count(path)
        ]

    @cached_property
    def _large_texts(self) -> frozenset[str]:
        """The files that are too large and in no language. They define nothing, and are slow to read."""
        large = (path for path, reason in self.skipped.items() if reason.startswith(TooLargeError.PREFIX))
        return frozenset(path for path in large if self._family(path) is None)

    def hiding_uses(self, keys: Iterable[int]) -> set[str]:
        """Return the unread files that contain these nodes, may use them, or may let other files use them."""
        found: set[str] = set()
        for key in keys if self.skipped or self.partial else ():
            node = self._graph.node(key)
            found.update(
                self._file_if_unread(node),
                self.containing_name_of(node),
                self._intermediaries(key) if node.path else (),
            )
        return found

    def _intermediaries(self, key: int) -> Iterator[str]:
        """Yield the unread files with a re-export or subclass that may have left a call to the node unresolved."""
        graph, node = self._graph, self._graph.node(key)
        calls = [call for call in graph.unresolved_named(node.name) if self._may_share_names(call.path, node.path)]
        for owner in map(graph.node, graph.containers(key) if calls else ()):
            yield from self.containing_name(owner.name, node.path) if owner.kind in TYPE_KINDS else ()
        may_matter = calls and (self._has_skipped_near(calls[0].path) or self._has_imported_partial_file)
        for call in calls if may_matter else ():
            yield from self._imported_for(call)

    @cached_property
    def _has_imported_partial_file(self) -> bool:
        modules = (self._graph.find(path, "") for path in self.partial)
        return any(self._graph.incoming(module, "imports", "references") for module in modules if module is not None)

    def _imported_for(self, call: StoredCall) -> set[str]:
        return self.imported_by(call.path, [call.name, *self._receivers(call)])

    def _receivers(self, call: StoredCall) -> list[str]:
        """Return the names before the called one, such as `a` and `b` in `a.b().c()`."""
        line = self._graph.lines(call.path)[call.line - 1]
        found = _RECEIVERS.search(line, max(0, call.column - _CONTEXT), call.column - 1)
        return _WORD.findall(found[0]) if found else []

    def hiding_callees(self, keys: Iterable[int]) -> set[str]:
        """Return the unread files that contain these definitions, or maybe the targets of their unresolved calls."""
        graph, found = self._graph, set[str]()
        defining = cache(self.defining)
        for key in keys if self.skipped or self.partial else ():
            found.update(self._file_if_unread(graph.node(key)))
            calls = graph.unresolved_in(key)
            for call in calls:
                found.update(defining(call.name, call.path), self._imported_for(call))
            if any(set(self._receivers(call)) <= _OWN_OBJECT for call in calls):
                types = (outer for outer in graph.containers(key) if graph.node(outer).kind in TYPE_KINDS)
                found.update(*map(self.hiding_bases, types))
        return found

    def hiding_bases(self, key: int) -> set[str]:
        """Return the unread files that contain a type's ancestors, or may define an unresolved one."""
        types = [node for node in map(self._graph.node, lineage(self._graph, key)) if node.path]
        known = {node.name for node in types}
        found = {path for node in types[1:] for path in self._file_if_unread(node)}
        for node in types:
            header = str(node.attrs.get("signature", "")).partition(node.name)[2]
            bases = [word for word in _WORD.findall(header) if word not in known and not word.islower()]
            found.update(path for base in bases for path in self.defining(base, node.path))
            found |= self.imported_by(node.path or "", bases) if bases else set()
        return found

    def imported_by(self, path: str, words: Iterable[str]) -> set[str]:
        """Return the unread files that a file imports these names from, through any number of re-exports."""
        graph, wanted, found, files = self._graph, set(words), set[str](), [path]
        if not self._has_skipped_near(path) and not any(self.containing_name(word, path) for word in wanted):
            return found  # following the imports is slow, and could find nothing
        for file in files:
            for key in self._imports(file):
                node = graph.node(key)
                is_whole = node.name.endswith(STAR_IMPORT) or node.name == node.attrs.get("source")
                if not (is_whole or wanted.intersection(_WORD.findall(node.name))):
                    continue
                ends = [graph.node(end) for end in names.imported(graph, key)]
                if not ends:
                    found.update(self._skipped_as(str(node.attrs.get("source") or ""), node.name, file))
                for module in (end.path for end in ends if end.path and end.id == end.path):
                    if module in self.partial and any(contains_name(self.text(module) or "", word) for word in wanted):
                        found.add(module)
                    if module not in files:
                        files.append(module)
        return found

    def _has_skipped_near(self, importer: str) -> bool:
        return any(self._may_share_names(path, importer) for path in self.skipped)

    def _skipped_as(self, source: str, name: str, importer: str) -> Iterator[str]:
        """Yield the skipped files that an unresolved import may refer to."""
        words = {*_WORD.findall(source), *_WORD.findall(name)}
        for path in (path for path in self.skipped if self._may_share_names(path, importer)):
            is_named = words.issuperset(_WORD.findall(_module_word(path)))
            # A package or a folder is imported by a name that its entry file does not have.
            if is_named or paths.stands_for_folder(path):
                yield path

    def _file_if_unread(self, node: Node) -> list[str]:
        return [node.path] if node.path and (node.path in self.partial or node.path in self.skipped) else []

    def _search(self, name: str, family: str | None, ignored: frozenset[str] = frozenset()) -> list[str]:
        def is_of_family(path: str) -> bool:
            return path not in ignored and (family is None or self._family(path) in (None, family))

        likely = list(filter(is_of_family, self._graph.summary.with_syntax_errors(name)))
        searched = [*filter(is_of_family, self.skipped), *likely[:_VERIFIED_FILES]]
        texts = ((path, self.text_to_search(path, name)) for path in searched)
        found = [path for path, text in texts if text is None or contains_name(text, name)]
        return found + likely[_VERIFIED_FILES:]

    def _may_share_names(self, path: str, other: str | None) -> bool:
        return other is None or self._family(path) in (None, self._family(other))

    def _family_of(self, path: str) -> str | None:
        """Return the file's family of languages, which can use each other's names. None for a folder or a manifest."""
        from kengraph.frameworks.file_types import all_languages, language_name

        name, is_note = self._graph.summary.language_of(path)
        name = name or language_name(path)  # it may be a file of the other side of a comparison
        return _NOTES if is_note else next((known.platform for known in all_languages() if known.name == name), name)


def contains_name(text: str, name: str) -> bool:
    """Whether the text contains each word of the name. A name such as `GET /health` is not written in one piece."""
    return all(any(_occurrences(text, word)) for word in _WORD.findall(name))


def count_definitions(text: str, name: str) -> int:
    """Count the uses of a name that look like definitions: after a keyword or a type, or before `=` or a body."""

    def is_definition(found: re.Match[str]) -> bool:
        start, end = found.span()
        before, after = text[max(0, start - _CONTEXT) : start], text[end : end + _CONTEXT]
        return bool(_BEFORE_A_DEFINITION.search(before) or (before[-1:] != "." and _AFTER_A_DEFINITION.match(after)))

    return sum(map(is_definition, _occurrences(text, name))) if name else 0


def _occurrences(text: str, word: str) -> Iterator[re.Match[str]]:
    # A pattern that starts with the word is searched for much faster than one that starts with a boundary.
    return re.finditer(rf"{re.escape(word)}(?<!\w{re.escape(word)})(?!\w)", text)


def _module_word(path: str) -> str:
    """Return the name by which other files import or link to this file."""
    return paths.base_name(paths.module_path(path))
