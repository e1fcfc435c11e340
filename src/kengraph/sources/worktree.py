"""The files on disk, as they are now, with or without git. Symbolic links are never followed."""

from __future__ import annotations

import os
import stat
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from kengraph.model.errors import SettingsError
from kengraph.model.graph import RECORDS_PATH
from kengraph.model.settings import SETTINGS_PATH, Settings
from kengraph.sources import exclusion, git
from kengraph.sources.decoding import decode, shown_name
from kengraph.sources.secrets import is_key_file, without_secrets
from kengraph.sources.source import PRESENT, RULES_FOLDER, Listing, UnreadableError, check_size

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

# A file written this recently can be written again without its times changing: FAT keeps them to two seconds.
_CLOCK_TICK_NS = 2 * 10**9
_MAX_OWN_FILE_SIZE = 1_000_000


class WorkTree:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._prefix = os.path.join(root, "")
        self._misnamed: set[str] = set()

    def own_files(self) -> dict[str, bytes]:
        rules = sorted(path.relative_to(self._root).as_posix() for path in (self._root / RULES_FOLDER).rglob("*.tsg"))
        found = {}
        for path in (SETTINGS_PATH, *rules):
            try:
                if os.path.lexists(self._prefix + path):
                    found[path] = self.read(path, _MAX_OWN_FILE_SIZE)
            except UnreadableError as reason:
                raise SettingsError(f"{path} cannot be used: {reason}. Make it a readable text file.") from None
        return found

    def listing(self, settings: Settings, wanted: Callable[[str], object]) -> Listing:
        stamps: dict[str, str | None] = {}
        found = _Finder(self, self._root, settings, lambda tracked: stamps.update(self.stamps(tracked, wanted)))
        found.add_repository("")
        found.files.add(RECORDS_PATH)  # even if git ignores it
        rules = exclusion.Exclusion(found.files, found.tracked, settings)
        dropped = rules.dropped()
        for path in dropped:
            stamps.pop(shown_name(path), None)
        stamps |= self.stamps(found.files.difference(dropped, stamps), wanted)
        return Listing(stamps, sorted(found.passed_over + rules.left_out))

    def stamps(self, files: Iterable[str], wanted: Callable[[str], object]) -> dict[str, str | None]:
        """Of those that exist."""
        trusted_before = time.time_ns() - _CLOCK_TICK_NS
        stamps: dict[str, str | None] = {}
        for path in files:
            if not path.isascii() and (shown := shown_name(path)) != path:
                self._misnamed.add(shown)
                stamps[shown] = "misnamed"
                continue
            try:
                status = os.lstat(self._prefix + path)
            except (FileNotFoundError, NotADirectoryError):  # git still lists a file that was deleted
                continue
            except OSError:
                stamps[path] = None
                continue
            if not wanted(path):
                stamps[path] = PRESENT
            elif status.st_mtime_ns < trusted_before and status.st_ctime_ns < trusted_before:
                stamps[path] = f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
            else:
                stamps[path] = None
        return stamps

    def read(self, path: str, max_size: int) -> bytes:
        if path in self._misnamed:
            raise UnreadableError("its name is not UTF-8")
        if is_key_file(path):
            raise UnreadableError("a key file")
        try:
            status = os.lstat(self._prefix + path)
            if not stat.S_ISREG(status.st_mode):
                raise UnreadableError("a symbolic link" if stat.S_ISLNK(status.st_mode) else "not a regular file")
            check_size(status.st_size, max_size)
            with open(self._prefix + path, "rb") as file:
                return without_secrets(path, file.read())
        except OSError as error:
            raise UnreadableError(f"unreadable: {error.strerror}") from None


class _Finder:
    """Lists every file that is not ignored: through git where it can, which is faster, and by walking elsewhere."""

    def __init__(self, tree: WorkTree, root: Path, settings: Settings, on_tracked: Callable[[list[str]], None]) -> None:
        self._tree = tree
        self._on_tracked = on_tracked
        self._root = root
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
        listed = git.list_files(self._root / folder, add_tracked)
        if listed is None:
            self._walk(folder)
            return
        self.files.update(prefix + path for path in listed.untracked)
        for nested in listed.repositories:
            if (self._root / folder / nested / ".git").exists() and not (self._root / folder / nested).is_symlink():
                self.add_repository(prefix + nested)

    def _walk(self, start: str) -> None:
        pending: list[tuple[str, list[tuple[int, GitIgnoreSpec]]]] = [(start, [])]
        while pending:
            folder, ignores = pending.pop()
            try:
                entries = {entry.name: entry.is_dir(follow_symlinks=False) for entry in os.scandir(self._root / folder)}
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
            return path[len(folder) + 1 :].partition("/")[0] in entries and (self._root / path).exists()

        return exclusion.is_foreign(folder, exists)

    def _ignore_file(self, path: str) -> GitIgnoreSpec:
        try:
            return exclusion.matcher(decode(self._tree.read(path, _MAX_OWN_FILE_SIZE)).split("\n"))
        except UnreadableError:
            return exclusion.matcher([])


def _is_ignored(path: str, ignores: list[tuple[int, GitIgnoreSpec]]) -> bool:
    """The nearest .gitignore that says anything about the path decides."""
    for prefix_length, spec in ignores:
        verdict = spec.check_file(path[prefix_length:]).include
        if verdict is not None:
            return verdict
    return False
