"""Use marker files to find which dialect each folder tree is written in. Markers are read as text, never run."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Collection, Iterable, Iterator
from typing import NamedTuple, TypeAlias

from kengraph.model import paths
from kengraph.notes import dialects
from kengraph.notes.dialects import DIALECTS, Dialect
from kengraph.notes.suffixes import FORMATS, ORG, PLAIN_TEXT, suffix_of

MAX_SETTING = 200  # characters. A longer one is ignored, since each note's cache key would hold it.


class Vault(NamedTuple):
    """A folder tree of one dialect. All of it goes into its notes' cache key."""

    dialect_name: str = dialects.PLAIN.name
    root: str = ""
    content_roots: tuple[str, ...] = ()  # where else a link's path may start
    reads_plain_text: bool = False
    daily_folder: str = ""
    daily_file_format: str = ""  # of the path below that folder
    daily_title_format: str = ""  # of the title by which a daily note can be linked to

    @property
    def dialect(self) -> Dialect:
        return DIALECTS[self.dialect_name]


class Vaults:
    def __init__(self, marked: list[Vault]) -> None:
        self.marked = marked
        self._by_folder = {"": Vault()} | {vault.root: vault for vault in marked}
        self._keys = {vault: json.dumps(vault) for vault in self._by_folder.values()}

    def around(self, path: str) -> Vault:
        """Return the innermost vault that contains a path."""
        folder = paths.parent(path)
        if folder not in self._by_folder:
            known = (self._by_folder.get(outer) for outer in paths.ancestors(folder))
            self._by_folder[folder] = next(filter(None, known))
        return self._by_folder[folder]

    def format_of(self, path: str) -> str | None:
        """Return a note's format, or None if the file is not a note."""
        suffix = suffix_of(path)
        if suffix == PLAIN_TEXT and (vault := self.around(path)).reads_plain_text:
            is_for_tools = paths.parent(path) == vault.root and _NOT_PROSE.search(paths.base_name(path))
            return None if is_for_tools else FORMATS[".rst"]
        if suffix == ORG and not self.around(path).dialect.has_org_pages:
            return None
        return FORMATS.get(suffix)

    def key_of(self, path: str) -> str | None:
        return self._keys[self.around(path)] if self.format_of(path) else None


class _Marker(NamedTuple):
    folder: str
    files: Collection[str]
    read: Callable[[str], str]

    def text(self, name: str) -> str:
        path = paths.join(self.folder, name)
        return self.read(path) if path in self.files else ""

    def has(self, name: str) -> bool:
        return paths.join(self.folder, name) in self.files

    def below(self, name: str) -> str:
        """Resolve a folder that a marker names. One outside the project has no indexed files, so it does no harm."""
        return paths.within(self.folder, name.strip("/"))


def _obsidian(marker: _Marker) -> Iterator[Vault]:
    settings = marker.text(".obsidian/daily-notes.json")
    folder, form = (_quoted_after(f'"{key}"\\s*:', settings) for key in ("folder", "format"))
    yield Vault(dialects.OBSIDIAN.name, marker.folder, daily_folder=marker.below(folder), daily_file_format=form)


def _logseq(marker: _Marker) -> Iterator[Vault]:
    def setting(key: str, default: str) -> str:
        return _quoted_after(f"(?m)^[^;\\n]*:{key}", marker.text("logseq/config.edn")) or default

    yield Vault(
        dialects.LOGSEQ.name,
        marker.folder,
        daily_folder=marker.below(setting("journals-directory", "journals")),
        daily_file_format=setting("journal/file-name-format", "yyyy_MM_dd"),
        daily_title_format=setting("journal/page-title-format", "MMM do, yyyy"),
    )


def _mkdocs(marker: _Marker) -> Iterator[Vault]:
    settings = marker.text("mkdocs.yml") or marker.text("mkdocs.yaml")
    chosen = _setting(r"""(?m)^docs_dir:[ \t]*+["']?([^"'#\n]*)""", settings).rstrip()
    yield Vault(dialects.MKDOCS.name, marker.below(chosen or "docs"), (marker.folder,))


def _docusaurus(marker: _Marker) -> Iterator[Vault]:
    yield Vault(dialects.DOCUSAURUS.name, marker.folder, tuple(map(marker.below, ("docs", "blog", "static"))))
    settings = "".join(marker.text(f"docusaurus.config.{suffix}") for suffix in ("js", "mjs", "cjs", "ts"))
    for outside in re.findall(r"""\bpath: *["'](\.\./[^"']+)""", settings):
        yield Vault(dialects.DOCUSAURUS.name, marker.below(outside), (marker.below("static"),))


def _sphinx(marker: _Marker) -> Iterator[Vault]:
    """Any package can have a module called `conf`, so there must be some other sign."""
    settings = marker.text("conf.py")
    is_sphinx = re.search(r"(?m)^(?:project|extensions|master_doc|root_doc|source_suffix|html_theme)\s*=", settings)
    if not (is_sphinx or marker.has("index.rst")):
        return
    suffixes = re.search(r"(?m)^source_suffix\s*=\s*([\[{(][^\]})]*|.*)", settings)
    starts_in_plain_text = (marker.has("index.txt") or marker.has("contents.txt")) and not marker.has("index.rst")
    reads_plain_text = PLAIN_TEXT in suffixes[1] if suffixes else starts_in_plain_text
    yield Vault(dialects.SPHINX.name, marker.folder, reads_plain_text=reads_plain_text)


def _without_settings(dialect: Dialect) -> _Finder:
    return lambda marker: [Vault(dialect.name, marker.folder)]


_Finder: TypeAlias = Callable[[_Marker], Iterable[Vault]]
# If one folder has several markers, the later wins, so that an editor is preferred to a site generator.
_FINDERS: dict[str, _Finder] = {
    r"conf\.py$": _sphinx,
    r"docusaurus\.config\.\w+$": _docusaurus,
    r"mkdocs\.ya?ml$": _mkdocs,
    r"\.foam/": _without_settings(dialects.FOAM),
    r"\.obsidian/": _obsidian,
    r"\.siyuan/": _without_settings(dialects.SIYUAN),
    r"dendron\.yml$": _without_settings(dialects.DENDRON),
    r"logseq/config\.edn$": _logseq,
}
_MARKER = re.compile("/(?:" + "|".join(f"({pattern})" for pattern in _FINDERS).replace("$", "(?=\0)") + ")")
_NOT_PROSE = re.compile(r"requirements|^(?:constraints|robots|CMakeLists)\.")


def find_vaults(files: Collection[str], read: Callable[[str], str]) -> list[Vault]:
    finders, by_root = list(_FINDERS.values()), dict[str, Vault]()
    for position, folder in sorted(set(_markers(files))):
        by_root.update({vault.root: vault for vault in finders[position](_Marker(folder, files, read))})
    return list(by_root.values())


def _markers(files: Iterable[str]) -> Iterator[tuple[int, str]]:
    listing = "/" + "\0/".join(files) + "\0"  # one search of all paths costs a tenth of one search for each
    for found in _MARKER.finditer(listing):
        start = listing.rfind("\0", 0, found.start()) + 2
        yield (found.lastindex or 1) - 1, listing[start : found.start()]


def _quoted_after(pattern: str, text: str) -> str:
    return _setting(pattern + r'\s*"([^"\n]*)"', text)


def _setting(pattern: str, text: str) -> str:
    found = re.search(pattern, text)
    return found[1] if found and len(found[1]) <= MAX_SETTING else ""
