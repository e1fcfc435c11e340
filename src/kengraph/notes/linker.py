"""Turn one note's links into edges. A link is resolved, ambiguous, or leads to a placeholder."""

from __future__ import annotations

import re
from typing import Protocol

from msgspec.structs import replace

from kengraph.model.dependencies import packed
from kengraph.model.graph import fileless_id
from kengraph.model.rows import Address, LinkedNote, LinkProblem, LinkRow
from kengraph.notes import facts, github
from kengraph.notes.facts import NoteReferences, PlacedLink
from kengraph.notes.finding import Choice, FileFinder
from kengraph.notes.library import Library
from kengraph.notes.names import folded, loose
from kengraph.notes.parsed import Form, edge_kind
from kengraph.notes.renderers import Renderer, renderer_of

_NEEDS_NO_HEADING = re.compile(r"(?i)top|readme|[\w.-]+-ov-file|:~:.*")  # GitHub and browsers supply these
_LINES = re.compile(r"L(\d{1,9})(?:C\d+)?(?:-L?\d+(?:C\d+)?)?")
MAX_GLOBS = 200  # in one note, since each is tried on every file. Any more are taken as plain paths.


class Code(Protocol):
    """Look-ups in the code's graph. Each method adds its dependencies to the library's `looked_at`."""

    def has_module(self, path: str) -> bool: ...

    def inside(self, path: str, anchor: str) -> str | None:
        """Return the local id of the definition that an anchor gives by line or by name."""

    def cited(self, name: str, scopes: tuple[str, ...]) -> tuple[list[Address], bool]:
        """Resolve a name that markup says is code. Also return whether the match had to be inferred."""

    def mentioned(self, text: str) -> list[Address]:
        """Resolve some text in backticks, if its meaning is certain."""


def link_note(path: str, references: NoteReferences, library: Library, code: Code | None) -> LinkedNote:
    library.looked_at.clear()
    linker = _NoteLinker(path, references, library, code)
    for link in references.links:
        linker.link(link)
    for link in references.supersessions:
        linker.link_decision(link)
    contents: list[LinkRow] = [
        (container, (path, member), "contains", line, column, False, None)
        for container, member, line, column in references.contents
    ]
    return LinkedNote(linker.rows + contents, linker.problems, packed(library.looked_at))


class _NoteLinker:
    def __init__(self, path: str, references: NoteReferences, library: Library, code: Code | None) -> None:
        self._path = path
        self._library = library
        self._code = code
        self._vault = library.vaults.around(path)
        forms = {link.form for link in references.links}
        self._renderer = renderer_of(path, references, library) if Form.PATH in forms else Renderer.DIALECT
        self._finder = FileFinder(path, library, self._renderer, has_wikilinks=Form.NAME in forms)
        self._globs = 0
        self.rows: list[LinkRow] = []
        self.problems: list[LinkProblem] = []

    def link(self, link: PlacedLink) -> None:
        if link.form == Form.NAME and link.target and link.target[0] not in "./\\":
            self._to_name(link)
        elif link.form == Form.TAG:
            self._add(link, (None, fileless_id("tag", folded(link.target))), "tag")
        elif link.form in (Form.NAME, Form.PATH):
            self._to_file(link)
        elif link.form == Form.BLOCK:
            self._to_published(link, facts.block_key(link.target), within_vault=False)
        elif link.form == Form.LABEL:
            self._to_published(link, facts.label_key(link.target), within_vault=True)
        elif self._code:
            self._to_code(link, self._code)

    def link_decision(self, link: PlacedLink) -> None:
        if link.form == Form.LABEL:
            choice = self._finder.nearest(self._library.publishers(facts.label_key(link.target), None))
        else:
            choice = self._finder.choose(link.target, link.form == Form.NAME)
        if choice and choice.path != self._path and self._library.is_note(choice.path):
            subject = self._library.anchors(choice.path).get(link.anchor)
            self._add(link, (choice.path, subject or ""), "relates_to")

    def _to_name(self, link: PlacedLink) -> None:
        """Link by name, with a cache: most names mean the same anywhere in a vault, and most links repeat one."""
        library, cache_key = self._library, (self._vault.root, link.target, link.anchor, link.is_embed)
        if known := library.resolved_names.get(cache_key):
            self.rows.append((link.source, known[0], known[1], link.line, link.column, False, link.label or None))
            library.looked_at.update(known[2])
            return
        problems = len(self.problems)
        with library.tracking() as looked_at:
            self._to_file(link)
        if len(self.problems) == problems:
            library.resolved_names[cache_key] = self.rows[-1][1], self.rows[-1][2], looked_at

    def _to_file(self, link: PlacedLink) -> None:
        target = link.target.replace("\\", "/")
        # A toctree's glob, or an image in several formats.
        if "*" in target and link.form == Form.PATH and self._globs < MAX_GLOBS:
            self._globs += 1
            # Each gets its own column. Otherwise only node keys, which differ between builds, could order them.
            for offset, note in enumerate(self._library.notes_like(next(self._finder.possible_paths(target)))):
                self._add_resolved(replace(link, column=link.column + offset), Choice(note))
            return
        choice = Choice(self._path) if not target else self._finder.choose(target, link.form == Form.NAME)
        if link.form == Form.PATH and self._is_to_label(link, choice):
            self._to_published(link, facts.label_key(link.target or link.anchor), within_vault=True)
        elif target and self._renderer is Renderer.GITHUB:
            self._follow_as_github(link, choice)
        elif choice:
            self._add_resolved(link, choice)
        elif link.form == Form.NAME:
            self._add_unresolved(link, target.removesuffix(".md"), "unwritten")
        else:
            tried = list(self._finder.possible_paths(target))
            # A path above the root leads to the code host's own pages, as in `../../issues`.
            if not tried[0].startswith("..") and not any(map(self._library.has_folder, tried)):
                self._add_unresolved(
                    link, tried[0], "unwritten" if self._finder.may_be_generated(target) else "no file"
                )

    def _follow_as_github(self, link: PlacedLink, meant: Choice | None) -> None:
        """A path with the wrong case or no suffix is broken on GitHub, but the graph still shows what was meant."""
        path = next(self._finder.possible_paths(link.target))
        if choice := self._finder.as_on_github(path):
            self._add_resolved(link, choice)
        elif path.startswith("..") or self._library.has_folder(path):
            return
        elif meant:
            self._add(link, *self._end_of(link, meant.path)[:2])
            if not self._finder.is_address_on_site(link.target):
                self._report(link, "no file", path)
        elif not self._finder.is_address_on_site(link.target):
            self._add_unresolved(link, path, "no file")

    def _is_to_label(self, link: PlacedLink, choice: Choice | None) -> bool:
        """MyST writes a reference to a label as `[text](label)` or `[text](#label)`."""
        is_unresolved = choice is None if link.target else self._anchored(self._path, link.anchor) is None
        return is_unresolved and bool(
            self._library.publishers(facts.label_key(link.target or link.anchor), self._vault).files
        )

    def _add_resolved(self, link: PlacedLink, choice: Choice) -> None:
        end, kind, has_anchor = self._end_of(link, choice.path)
        self._add(link, end, kind, bool(choice.candidates))
        if choice.candidates:
            self._report(link, "ambiguous", "\n".join(choice.candidates))
        elif not has_anchor:
            self._report(link, "no anchor")

    def _end_of(self, link: PlacedLink, path: str) -> tuple[Address, str, bool]:
        """Return the node in a file that a link leads to, the kind of its edge, and whether its anchor was found."""
        kind = _kind_of(link)
        if self._library.is_note(path):
            local_id = self._anchored(path, link.anchor) if link.anchor else ""
        elif self._code and self._code.has_module(path):
            kind, local_id = "documents", self._code.inside(path, link.anchor) if link.anchor else ""
        else:
            local_id = ""
        return (path, local_id or ""), kind, local_id is not None

    def _anchored(self, path: str, anchor: str) -> str | None:
        anchors = self._library.anchors(path)
        if anchor.startswith("^"):
            return anchors.get(folded(anchor))
        on_github = self._library.github_anchors(path)
        found = (on_github or {}).get(github.anchor_key(anchor))
        if on_github is None or self._renderer is not Renderer.GITHUB:
            steps = anchor.split("#")
            keys = (folded(anchor), "#".join(map(loose, steps[-2:])), loose(steps[-1].removeprefix("user-content-")))
            found = next((anchors[key] for key in keys if key in anchors), found)
        if found is not None:
            return found
        if lines := _LINES.fullmatch(anchor):
            return "" if int(lines[1]) <= self._library.line_count(path) else None
        return "" if facts.ANY_ANCHOR in anchors or _NEEDS_NO_HEADING.fullmatch(anchor) else None

    def _to_published(self, link: PlacedLink, key: str, within_vault: bool) -> None:
        publishers = self._library.publishers(key, self._vault if within_vault else None)
        choice = Choice(self._path) if self._path in publishers.files else self._finder.nearest(publishers)
        if choice:
            self._add(
                link, (choice.path, self._library.published(choice.path, key)), _kind_of(link), bool(choice.candidates)
            )
            if choice.candidates:
                self._report(link, "ambiguous", "\n".join(choice.candidates))
        elif link.form == Form.LABEL and ":" in link.target and (page := self._finder.page_of_section(link.target)):
            self._add_resolved(replace(link, anchor=link.target.partition(":")[2]), page)
        elif not link.is_optional:
            name = f"^{link.target}" if link.form == Form.BLOCK else link.target
            self._add_unresolved(link, name, "unwritten")

    def _to_code(self, link: PlacedLink, code: Code) -> None:
        if link.form == Form.CODE:
            targets, inferred = code.cited(link.target, link.scopes)
        else:
            targets, inferred = self._source_file(link.target, code) or code.mentioned(link.target), True
        self.rows += [(link.source, end, "documents", link.line, link.column, inferred, link.target) for end in targets]

    def _source_file(self, text: str, code: Code) -> list[Address]:
        """Resolve a path from the root. A bare `app.py` is ignored, since it usually means the reader's own file."""
        place = re.fullmatch(r"(?:\./)?([^:#]+/[^:#]+\.\w+)(?::(\d+)|(::.+))?", text)
        if not place or self._library.file(place[1]) != place[1] or not code.has_module(place[1]):
            return []
        anchor = f"L{place[2]}" if place[2] else place[3]
        return [(place[1], (anchor and code.inside(place[1], anchor)) or "")]

    def _add_unresolved(self, link: PlacedLink, name: str, problem: str) -> None:
        self._add(link, (None, fileless_id("placeholder", folded(name))), _kind_of(link))
        self._report(link, problem, name)

    def _add(self, link: PlacedLink, target: Address, kind: str, inferred: bool = False) -> None:
        self.rows.append((link.source, target, kind, link.line, link.column, inferred, link.label or None))

    def _report(self, link: PlacedLink, problem: str, detail: str = "") -> None:
        written = f"{link.target}#{link.anchor}" if link.anchor else link.target
        self.problems.append(LinkProblem(link.line, link.column, problem, written, detail))


def _kind_of(link: PlacedLink) -> str:
    return edge_kind(link.form, link.anchor, link.is_embed)
