"""Find the file that a link in one note means, by its path, its name, its title or its address on a site."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from kengraph.model import paths
from kengraph.notes import facts
from kengraph.notes.library import Library, Namesakes
from kengraph.notes.names import folded, loose
from kengraph.notes.vaults import Vault

_NOTE_SUFFIXES = (".md", ".mdx", ".rst", ".txt", ".markdown", ".sy")
_FOLDER_PAGES = (
    "index.md",
    "README.md",
    "index.mdx",
    "README.mdx",
    "index.rst",
    "README.rst",
    "index.txt",
    "_index.md",
)
_PAGE_ADDRESS = re.compile(r"(?:^|/)[^./]*/?$|\.html?$|\.\d+/?$")
_MAX_CANDIDATES = 20


class Choice(NamedTuple):
    path: str
    rivals: tuple[str, ...] = ()  # all that it could mean, if there are several


class FileFinder:
    def __init__(self, path: str, library: Library, has_wikilinks: bool) -> None:
        self._path = path
        self._library = library
        self._vault = library.vaults.around(path)
        self._dialect = self._vault.dialect
        # Git is often told to ignore a vault's marker, and then only the wikilinks tell of it.
        self._paths_may_be_names = self._dialect.paths_may_be_names or (has_wikilinks and self._vault == Vault())

    def may_be_generated(self, target: str) -> bool:
        """A site has pages that no file is the source of."""
        return bool(self._dialect.is_site and _PAGE_ADDRESS.search(target) and self._is_markdown)

    def choose(self, target: str, is_name: bool) -> Choice | None:
        is_relative = target.startswith(("./", "../", "/"))
        if is_name and not is_relative:
            named = self._by_name(target)
            return named if named and self._library.is_note(named.path) else self._by_title(target) or named
        for start in self.starts(target):
            if found := self._file_at(start):
                return Choice(found)
        if self._paths_may_be_names and not is_relative:
            return self._by_name(target)
        return self._by_address(target) if self._dialect.is_site and _PAGE_ADDRESS.search(target) else None

    def starts(self, target: str) -> Iterator[str]:
        """The paths that a target may stand for, likeliest first."""
        roots = (self._vault.root, *self._vault.content_roots)
        if target.startswith("/"):
            # Last, any folder around the note: a site may have its root there without a marker that we know.
            folders = list(dict.fromkeys([*roots, "", *paths.ancestors(self._path)]))
        else:
            may_start_at_roots = self._dialect.paths_start_at_roots and not target.startswith(("./", "../"))
            folders = [paths.parent(self._path), *(roots if may_start_at_roots else ())]
        return (paths.within(folder, target.lstrip("/")) for folder in folders)

    def _file_at(self, path: str) -> str | None:
        stem = path.removesuffix(".html")
        tried = (
            path,
            *(stem + suffix for suffix in _NOTE_SUFFIXES),
            *(paths.join(stem, page) for page in _FOLDER_PAGES),
        )
        for candidate in tried:
            found = self._library.file(candidate)
            if found and (candidate == path or self._library.is_note(found)):
                return found
        return None

    def _by_name(self, name: str) -> Choice | None:
        namesakes = self._library.named(name, self._vault)
        for page in () if namesakes.files else _FOLDER_PAGES[:2]:
            if (namesakes := self._library.named(f"{name.rstrip('/')}/{page}", self._vault)).files:
                break
        if len(namesakes.files) < 2:
            return self.nearest(namesakes)
        from_root, first = folded(paths.join(self._vault.root, name)), namesakes.files[0]
        if from_root not in (folded(first), folded(paths.without_suffix(first))):
            return self.nearest(namesakes)
        return Choice(first, () if "/" in name else tuple(namesakes.files[:_MAX_CANDIDATES]))

    def _by_title(self, title: str) -> Choice | None:
        return self.nearest(self._library.publishers(facts.title_key(title), self._vault))

    def _by_address(self, target: str) -> Choice | None:
        """A site serves `a.md` as the folder `a/`, and a page can choose its own address."""
        as_folder = posixpath.normpath(f"{paths.without_suffix(self._path)}/{target}")
        if not target.startswith("/") and self._is_markdown and (found := self._file_at(as_folder)):
            return Choice(found)
        address = next(self.starts(target)).removeprefix(self._vault.root + "/")
        return self._by_title("/" + address) or self._by_title("/" + address.partition("/")[2])

    @property
    def _is_markdown(self) -> bool:
        return self._library.vaults.format_of(self._path) == "markdown"

    def nearest(self, namesakes: Namesakes) -> Choice | None:
        if not namesakes.files:
            return None
        rivals = namesakes.files[:_MAX_CANDIDATES] if len(namesakes.files) > 1 else ()
        return Choice(namesakes.nearest(self._path), tuple(rivals))

    def page_of_section(self, label: str) -> Choice | None:
        """Sphinx can label every section as `page:Title`."""
        page, _, title = label.partition(":")
        path = self._file_at(paths.join(self._vault.root, page))
        return Choice(path) if path and loose(title) in self._library.anchors(path) else None
