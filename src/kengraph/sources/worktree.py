"""The files on disk, as they are now, with or without git. Symbolic links are never followed."""

from __future__ import annotations

import os
import stat
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from kengraph.model import paths
from kengraph.model.graph import RECORDS_PATH
from kengraph.model.settings import SETTINGS_PATH, Settings
from kengraph.sources import exclusion, git
from kengraph.sources.decoding import decode
from kengraph.sources.disk import MISNAMED, for_system, from_system, read_regular, shown_name
from kengraph.sources.patterns import matcher
from kengraph.sources.secrets import is_key_file, without_secrets
from kengraph.sources.source import (
    MAX_OWN_FILE_SIZE,
    PRESENT,
    RULES_FOLDER,
    Listing,
    UnreadableError,
    is_own_file,
    read_own_files,
)

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

# A file written this recently can be written again without its times changing: FAT keeps them to two seconds.
_CLOCK_TICK_NS = 2 * 10**9


class WorkTree:
    def __init__(self, root: Path) -> None:
        self._prefix = os.path.join(root, "")
        self._misnamed: set[str] = set()
        self._links: set[str] = set()  # met by the last listing
        self._plain_folders = {""}  # with no link on the way to them

    def own_files(self) -> dict[str, bytes]:
        found = [SETTINGS_PATH] if os.path.lexists(self.place(SETTINGS_PATH)) else []
        if os.path.lexists(top := self.place(RULES_FOLDER)) and not self.is_plain(RULES_FOLDER):
            found.append(RULES_FOLDER)  # to be refused with the reason
        else:
            below = (os.path.join(folder, name) for folder, _, names in os.walk(top) for name in names)
            found += sorted(filter(is_own_file, map(self._path_of, below)))
        return read_own_files(self, found)

    def listing(self, settings: Settings, wanted: Callable[[str], object]) -> Listing:
        stamps: dict[str, str | None] = {}
        self._links, self._plain_folders = set(), {""}
        found = _Finder(self, settings, lambda tracked: stamps.update(self.stamps(tracked, wanted)))
        found.add_repository("")
        found.files.add(RECORDS_PATH)  # even if git ignores it
        rules = exclusion.Exclusion(found.files, found.tracked, settings)
        dropped = rules.dropped()
        for path in dropped:
            stamps.pop(shown_name(path), None)
        stamps |= self.stamps(found.files.difference(dropped, stamps), wanted)
        if behind_links := tuple(link + "/" for link in self._links):  # git lists a folder that has become a link
            stamps = {path: stamp for path, stamp in stamps.items() if not path.startswith(behind_links)}
        return Listing(stamps, sorted(map(shown_name, found.passed_over + rules.left_out)))

    def stamps(self, files: Iterable[str], wanted: Callable[[str], object]) -> dict[str, str | None]:
        """Of those that exist."""
        trusted_before = time.time_ns() - _CLOCK_TICK_NS
        stamps: dict[str, str | None] = {}
        for path in files:
            if not path.isascii() and (shown := shown_name(path)) != path:
                self._misnamed.add(shown)
                stamps[shown] = MISNAMED
                continue
            try:
                status = os.lstat(self.place(path))
            except (FileNotFoundError, NotADirectoryError):  # git still lists a file that was deleted
                continue
            except OSError:
                stamps[path] = None
                continue
            if stat.S_ISLNK(status.st_mode):
                self._links.add(path)
            if not wanted(path):
                stamps[path] = PRESENT
            elif status.st_mtime_ns < trusted_before and status.st_ctime_ns < trusted_before:
                stamps[path] = f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
            else:
                stamps[path] = None
        return stamps

    def read(self, path: str, max_size: int) -> bytes:
        if path in self._misnamed:
            raise UnreadableError(MISNAMED)
        if is_key_file(path):
            raise UnreadableError("a key file")
        if not self.is_plain(paths.parent(path)):
            raise UnreadableError("it is behind a symbolic link")
        return without_secrets(path, read_regular(self.place(path), max_size))

    def place(self, path: str) -> str:
        return self._prefix + for_system(path)

    def is_plain(self, folder: str) -> bool:
        """Whether it is reached without a link."""
        for step in (folder, *paths.ancestors(folder)):
            if step in self._plain_folders:
                break
            if os.path.islink(self.place(step)):
                return False
        self._plain_folders.add(folder)
        return True

    def _path_of(self, place: str) -> str:
        return from_system(place.removeprefix(self._prefix)).replace(os.sep, "/")


class _Finder:
    """Lists every file that is not ignored: through git where it can, which is faster, and by walking elsewhere."""

    def __init__(self, tree: WorkTree, settings: Settings, on_tracked: Callable[[list[str]], None]) -> None:
        self._tree = tree
        self._on_tracked = on_tracked
        self._may_prune = not settings.include
        self.files: set[str] = set()
        self.tracked: list[str] = []
        self.passed_over: list[str] = []

    def add_repository(self, folder: str) -> None:
        def add_tracked(inner_paths: list[str]) -> None:
            tracked = [prefix + path for path in inner_paths]
            self.tracked += tracked
            self.files.update(tracked)
            self._on_tracked(tracked)

        prefix = folder + "/" if folder else ""
        listed = git.list_files(Path(self._tree.place(folder)), add_tracked)
        if listed is None:
            self._walk(folder)
            return
        self.files.update(prefix + path for path in listed.untracked)
        for nested in listed.repositories:
            if self._tree.is_plain(prefix + nested) and os.path.exists(self._tree.place(f"{prefix}{nested}/.git")):
                self.add_repository(prefix + nested)

    def _walk(self, start: str) -> None:
        pending: list[tuple[str, list[tuple[int, GitIgnoreSpec]]]] = [(start, [])]
        while pending:
            folder, ignores = pending.pop()
            try:
                found = os.scandir(self._tree.place(folder))
                entries = {from_system(entry.name): entry.is_dir(follow_symlinks=False) for entry in found}
            except OSError:
                continue
            prefix = folder + "/" if folder else ""
            if folder and self._may_prune and self._is_foreign(folder, entries):
                self.passed_over.append(folder)
                continue
            if ".gitignore" in entries:
                ignores = [(len(prefix), self._ignore_file(prefix + ".gitignore")), *ignores]
            for name, is_folder in entries.items():
                path = prefix + name
                if name in exclusion.NEVER_READ or _is_ignored(path + "/" if is_folder else path, ignores):
                    continue
                if is_folder:
                    pending.append((path, ignores))
                else:
                    self.files.add(path)

    def _is_foreign(self, folder: str, entries: dict[str, bool]) -> bool:
        def exists(path: str) -> bool:
            return path[len(folder) + 1 :].partition("/")[0] in entries and os.path.lexists(self._tree.place(path))

        return exclusion.is_foreign(folder, exists)

    def _ignore_file(self, path: str) -> GitIgnoreSpec:
        try:
            return matcher(decode(self._tree.read(path, MAX_OWN_FILE_SIZE)).split("\n"))
        except UnreadableError:
            return matcher([])


def _is_ignored(path: str, ignores: list[tuple[int, GitIgnoreSpec]]) -> bool:
    """The nearest .gitignore that says anything about the path decides."""
    for prefix_length, spec in ignores:
        verdict = spec.check_file(path[prefix_length:]).include
        if verdict is not None:
            return verdict
    return False
