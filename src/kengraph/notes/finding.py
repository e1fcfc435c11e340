"""Find the file that a link in one note means, by its path, its name, its title or its address on a site."""

from __future__ import annotations

import posixpath
import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from kengraph.model import paths
from kengraph.notes import facts
from kengraph.notes.library import Library, NameMatches
from kengraph.notes.names import folded, loose
from kengraph.notes.renderers import Renderer
from kengraph.notes.vaults import Vault

_NOTE_SUFFIXES = (".md", ".mdx", ".rst", ".txt", ".markdown", ".sy", ".org")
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
_READMES = ("README.md", "README.markdown", "README.rst")
_ASSET_FOLDERS = ("static", "public")  # a site serves their files from its root
_PAGE_ADDRESS = re.compile(r"(?:^|/)[^./]*/?$|\.html?$|\.\d+/?$")
_MAX_CANDIDATES = 20


class Choice(NamedTuple):
    path: str
    candidates: tuple[str, ...] = ()  # every file that it could mean, if there are several


class FileFinder:
    def __init__(self, path: str, library: Library, renderer: Renderer, has_wikilinks: bool) -> None:
        self._path = path
        self._library = library
        self._vault = library.vaults.around(path)
        self._dialect = self._vault.dialect
        self._renderer = renderer
        self._is_site = self._dialect.is_site or renderer is Renderer.SITE
        self._paths_may_be_names = self._dialect.paths_may_be_names or (has_wikilinks and self._vault == Vault())

    def may_be_generated(self, target: str) -> bool:
        """Whether a missing target may be a page that the site generates without a source file."""
        if self._renderer is Renderer.ISSUE_FORM or (self._renderer is Renderer.SITE and self._may_be_served(target)):
            return True
        return bool(self._is_site and _PAGE_ADDRESS.search(target) and self._is_markdown)

    def is_address_on_site(self, target: str) -> bool:
        """`/guide/` in `docs/a.md` shows that `docs` is the root of a site, if that folder has such a page."""
        if not (target.startswith("/") and _PAGE_ADDRESS.search(target)):
            return False
        tried = (paths.within(folder, target.lstrip("/")) for folder in paths.ancestors(self._path) if folder)
        return any(self._library.has_folder(path) or self._file_at(path) for path in tried)

    def _may_be_served(self, target: str) -> bool:
        """Whether a site with unknown rules may serve it: any path from its root, or an asset under another path."""
        if self._library.is_note(target):
            return False
        return target.startswith("/") or bool(self._library.named(paths.base_name(target), self._vault).files)

    def choose(self, target: str, is_name: bool) -> Choice | None:
        is_relative = target.startswith(("./", "../", "/"))
        if is_name and not is_relative:
            named = self._by_name(target)
            return named if named and self._library.is_note(named.path) else self._by_title(target) or named
        for start in self.possible_paths(target):
            if found := self._file_at(start):
                return Choice(found)
        if self._renderer is Renderer.SITE and (found := self._readme_as_index(next(self.possible_paths(target)))):
            return Choice(found)
        if self._paths_may_be_names and not is_relative:
            return self._by_name(target)
        return self._by_address(target) if self._is_site and _PAGE_ADDRESS.search(target) else None

    def _readme_as_index(self, path: str) -> str | None:
        """mdBook and others make a folder's README its index."""
        is_index = paths.base_name(path) in ("index.md", "index.html")
        return self._library.file(paths.join(paths.parent(path), "README.md")) if is_index else None

    def as_on_github(self, path: str) -> Choice | None:
        """Resolve a path as GitHub does: it must be complete and in the right case. A folder means its README."""
        found = self._library.file(path)
        # macOS may store a name with decomposed accents, while git has them composed.
        if found and unicodedata.normalize("NFC", found) == unicodedata.normalize("NFC", path):
            return Choice(found)
        if not self._library.has_folder(path):
            return None
        folders = [path] if path else [".github", "", "docs"]
        pages = [paths.join(folder, name) for folder in folders for name in _READMES]
        pages += [paths.join(path, name) for name in _FOLDER_PAGES]
        return next(map(Choice, filter(None, map(self._library.file, pages))), None)

    def possible_paths(self, target: str) -> Iterator[str]:
        """Yield the paths that a target may mean, likeliest first."""
        roots = (self._vault.root, *self._vault.content_roots)
        if target.startswith("/"):
            # Last, any folder above the note: a site may have its root there without a marker that we know.
            folders = list(dict.fromkeys([*roots, "", *paths.ancestors(self._path)]))
            if self._renderer is Renderer.SITE:
                folders += [paths.join(folder, assets) for folder in folders for assets in _ASSET_FOLDERS]
        elif self._renderer is Renderer.SITE and not target.startswith(("./", "../")):
            folders = list(paths.ancestors(self._path))  # Docsify and wikis start every path at their root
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
        matches = self._library.named(name, self._vault)
        for page in () if matches.files else _FOLDER_PAGES[:2]:
            if (matches := self._library.named(f"{name.rstrip('/')}/{page}", self._vault)).files:
                break
        if len(matches.files) < 2:
            return self.nearest(matches)
        from_root, first = folded(paths.join(self._vault.root, name)), matches.files[0]
        if from_root not in (folded(first), folded(paths.without_suffix(first))):
            return self.nearest(matches)
        return Choice(first, () if "/" in name else tuple(matches.files[:_MAX_CANDIDATES]))

    def _by_title(self, title: str) -> Choice | None:
        return self.nearest(self._library.publishers(facts.title_key(title), self._vault))

    def _by_address(self, target: str) -> Choice | None:
        """Find a page by its URL. A site serves `a.md` as the folder `a/`, and a page can choose its own URL."""
        as_folder = posixpath.normpath(f"{paths.without_suffix(self._path)}/{target}")
        if not target.startswith("/") and self._is_markdown and (found := self._file_at(as_folder)):
            return Choice(found)
        address = next(self.possible_paths(target)).removeprefix(self._vault.root + "/")
        return self._by_title("/" + address) or self._by_title("/" + address.partition("/")[2])

    @property
    def _is_markdown(self) -> bool:
        return self._library.vaults.format_of(self._path) == "markdown"

    def nearest(self, matches: NameMatches) -> Choice | None:
        if not matches.files:
            return None
        candidates = matches.files[:_MAX_CANDIDATES] if len(matches.files) > 1 else ()
        return Choice(matches.nearest(self._path), tuple(candidates))

    def page_of_section(self, label: str) -> Choice | None:
        """Sphinx can label every section as `page:Title`."""
        page, _, title = label.partition(":")
        path = self._file_at(paths.join(self._vault.root, page))
        return Choice(path) if path and loose(title) in self._library.anchors(path) else None
