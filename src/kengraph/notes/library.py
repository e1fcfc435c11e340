"""The project as a note's links see it. Every look-up here is recorded as a dependency, even if it fails."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from fnmatch import fnmatchcase
from functools import cached_property
from typing import Protocol

from kengraph.model import paths
from kengraph.model.rows import Address
from kengraph.notes import dependencies
from kengraph.notes.facts import NoteInterface, decode_interface
from kengraph.notes.names import folded
from kengraph.notes.suffixes import without_note_suffix
from kengraph.notes.vaults import Vault, Vaults


class StoredNotes(Protocol):
    def interface(self, path: str) -> bytes | None: ...

    def publishers(self, name: str) -> list[str]:
        """List the notes that publish a name, sorted by path."""


class NameMatches:
    """The files that one name could mean, sorted by depth and then by path."""

    def __init__(self, files: list[str]) -> None:
        self.files = sorted(files, key=lambda path: (path.count("/"), path))

    def nearest(self, path: str) -> str:
        """Return the first of the files that share the most folders with `path`."""
        if len(self.files) == 1:
            return self.files[0]
        return next(self._first_below[folder] for folder in paths.ancestors(path) if folder in self._first_below)

    @cached_property
    def _first_below(self) -> dict[str, str]:
        return {folder: file for file in reversed(self.files) for folder in paths.ancestors(file)}


class Library:
    def __init__(self, stored: StoredNotes, files: Collection[str], vaults: Vaults) -> None:
        self.vaults = vaults
        self.looked_at: set[int] = set()
        self.resolved_names: dict[
            tuple[object, ...], tuple[Address, str, set[int]]
        ] = {}  # a target, a kind, dependencies
        self._stored = stored
        self._files = files
        self._interfaces: dict[str, NoteInterface | None] = {}
        self._spellings: dict[str, tuple[int, str | None]] = {}
        self._endings: dict[str, dict[str, list[str]]] = {}
        self._has_any_cache: dict[tuple[str, tuple[str, ...]], tuple[bool, set[int]]] = {}
        self._matches: dict[tuple[str, str], tuple[int, NameMatches]] = {}

    @contextmanager
    def tracking(self) -> Iterator[set[int]]:
        """Collect the dependencies of the block in a set of their own. They are added to the outer set too."""
        before, self.looked_at = self.looked_at, set()
        try:
            yield self.looked_at
        finally:
            before |= self.looked_at
            self.looked_at = before

    def file(self, path: str) -> str | None:
        """Find a file and return its path as it is on disk, which may differ in case or in Unicode normalisation."""
        if path not in self._spellings:
            self._spellings[path] = dependencies.on_file_name(path), self._path_on_disk(path)
        dependency, found = self._spellings[path]
        self.looked_at.add(dependency)
        return found

    def _path_on_disk(self, path: str) -> str | None:
        if path in self._files:
            return path
        wanted = folded(path)
        return next(iter(sorted(file for file in self._ending_in(wanted) if folded(file) == wanted)), None)

    def has_folder(self, path: str) -> bool:
        self.looked_at.add(dependencies.on_file_name(path))
        return path in self._folders

    def has_any(self, folder: str, names: tuple[str, ...]) -> bool:
        """Whether a folder holds a file or a folder of one of these names."""
        if (folder, names) not in self._has_any_cache:
            with self.tracking() as looked_at:
                tried = (paths.join(folder, name) for name in names)
                self._has_any_cache[folder, names] = any(self.file(p) or self.has_folder(p) for p in tried), looked_at
        has_one, looked_at = self._has_any_cache[folder, names]
        self.looked_at |= looked_at
        return has_one

    def notes_like(self, pattern: str) -> list[str]:
        """List the notes whose paths, without suffixes, match a glob pattern in which `*` stays within a folder."""
        folder = paths.parent(pattern.partition("*")[0])
        self.looked_at.add(dependencies.on_contents(folder))
        notes = (file for file in self._files if file.startswith(folder) and self.vaults.format_of(file))
        at_depth = (note for note in notes if "**" in pattern or note.count("/") == pattern.count("/"))
        return sorted(note for note in at_depth if fnmatchcase(paths.without_suffix(note), pattern))

    def named(self, name: str, vault: Vault) -> NameMatches:
        """Find the vault's files whose paths end in a name. A note's suffix is optional, and notes are preferred."""
        key = name, vault.root
        if key not in self._matches:
            files = [file for file in self._ending_in(folded(name)) if _is_in(file, vault)]
            self._matches[key] = dependencies.on_file_name(name), NameMatches([*filter(self.is_note, files)] or files)
        return self._cached_matches(key)

    def publishers(self, published: str, vault: Vault | None) -> NameMatches:
        key = "\0" + published, vault.root if vault else ""
        if key not in self._matches:
            files = [file for file in self._stored.publishers(published) if vault is None or _is_in(file, vault)]
            self._matches[key] = dependencies.on_published(published), NameMatches(files)
        return self._cached_matches(key)

    def published(self, path: str, key: str) -> str:
        """Return the local id that a note publishes under a key. `publishers` must have listed the note for it."""
        interface = self._interface(path)
        assert interface is not None
        return interface.published[key]

    def anchors(self, path: str) -> dict[str, str]:
        self.looked_at.add(dependencies.on_anchors(path))
        interface = self._interface(path)
        return interface.anchors if interface else {}

    def github_anchors(self, path: str) -> dict[str, str] | None:
        self.looked_at.add(dependencies.on_anchors(path))
        interface = self._interface(path)
        return interface.github_anchors if interface else None

    def line_count(self, path: str) -> int:
        self.looked_at.add(dependencies.on_line_count(path))
        interface = self._interface(path)
        return interface.line_count if interface else 0

    def is_note(self, path: str) -> bool:
        return self.vaults.format_of(path) is not None

    def _cached_matches(self, key: tuple[str, str]) -> NameMatches:
        dependency, matches = self._matches[key]
        self.looked_at.add(dependency)
        return matches

    def _interface(self, path: str) -> NoteInterface | None:
        if path not in self._interfaces:
            stored = self._stored.interface(path)
            self._interfaces[path] = decode_interface(stored) if stored else None
        return self._interfaces[path]

    def _ending_in(self, name: str) -> list[str]:
        """List the files whose paths end in `name`. Thousands can be called `index`, so their endings are cached."""
        last = paths.base_name(name)
        if last == name:
            return self._by_name.get(name, [])
        if last not in self._endings:
            endings = self._endings[last] = defaultdict(list)
            for file in self._by_name.get(last, ()):
                folders = folded(file).split("/")[:-1]
                for start in range(len(folders)):
                    endings["/".join([*folders[start:], last])].append(file)
        return self._endings[last].get(name, [])

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for path in self._files:
            name = folded(paths.base_name(path))
            found[name].append(path)
            if self.is_note(path) and (stem := without_note_suffix(name)) != name:
                found[stem].append(path)
        return found

    @cached_property
    def _folders(self) -> set[str]:
        return paths.folders_of(self._files)


def _is_in(path: str, vault: Vault) -> bool:
    return not vault.root or path.startswith(vault.root + "/")
