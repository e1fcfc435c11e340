"""The files on disk, as they are now, with or without git. Symbolic links are never followed."""

from __future__ import annotations

import os
import stat
import time
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path

from kengraph.model import paths
from kengraph.model.errors import SettingsError
from kengraph.model.graph import RECORDS_PATH, member_with_records, records_path
from kengraph.model.settings import SETTINGS_PATH, Settings
from kengraph.sources import exclusion, sparse
from kengraph.sources.disk import MISNAMED, for_system, from_system, read_regular, shown_name
from kengraph.sources.finding import FileFinder
from kengraph.sources.head import is_repository
from kengraph.sources.members import with_members_patterns
from kengraph.sources.patterns import matcher
from kengraph.sources.secrets import read_without_secrets
from kengraph.sources.source import (
    LARGEST_FILE,
    PRESENT,
    RULES_FOLDER,
    SUBMODULE_NOT_CHECKED_OUT,
    Listing,
    UnreadableError,
    is_own_file,
    read_own_files,
    settings_in,
)

# A file written this recently can be written again without its times changing: FAT keeps them to two seconds.
_CLOCK_TICK_NS = 2 * 10**9


def folder_listing(root: Path) -> Listing | None:
    """List the project's files, if it is a folder of repositories."""
    if is_repository(root):
        return None
    tree, settings = WorkTree(root), Settings()
    with suppress(SettingsError):  # a mistake in the settings must not block access to the past, or to the records
        settings = settings_in(tree.own_files())
    listing = tree.listing(settings, bool)
    return listing if listing.repositories else None


class WorkTree:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._prefix = os.path.join(root, "")
        self._own_blobs: dict[str, str] = {}  # of settings and rules that are outside a sparse checkout
        self._record_blobs: dict[str, str] = {}  # likewise
        self._misnamed: set[str] = set()
        self._links: set[str] = set()  # found by the last listing
        self._link_free_folders = {""}  # folders with no symbolic link in their path

    def own_files(self) -> dict[str, bytes]:
        found = [SETTINGS_PATH] if os.path.lexists(self.full_path(SETTINGS_PATH)) else []
        if os.path.lexists(top := self.full_path(RULES_FOLDER)) and not self.is_link_free(RULES_FOLDER):
            found.append(RULES_FOLDER)  # reading it will fail, and tell the user why
        else:
            below = (os.path.join(folder, name) for folder, _, names in os.walk(top) for name in names)
            found += sorted(filter(is_own_file, map(self._path_of, below)))
        self._own_blobs = sparse.absent_files(self._root, ".kg")
        return read_own_files(self, sorted([*found, *filter(is_own_file, self._own_blobs)]))

    def listing(self, settings: Settings, wanted: Callable[[str], object]) -> Listing:
        stamps: dict[str, str | None] = {}
        self._links, self._link_free_folders = set(), {""}
        found = FileFinder(
            self._root,
            settings.include,
            self.is_link_free,
            lambda tracked: stamps.update(self.stamps(tracked, wanted)),
        )
        found.add_repository("")
        if settings.include:
            found.add_included_repositories()
        rules = exclusion.Exclusion(found.files, found.tracked, settings)
        if members := list(filter(rules.keeps_folder, found.members())):
            settings = with_members_patterns(settings, self._root, members)
            rules = exclusion.Exclusion(found.files, found.tracked, settings)
        records = set(map(records_path, ["", *members]))
        dropped = rules.dropped() - records
        found.files |= records  # even if git ignores them
        for path in dropped:
            stamps.pop(shown_name(path), None)
        stamps |= self.stamps(found.files.difference(dropped, stamps), wanted)
        absent = {shown_name(path): reason for path, reason in found.absent.items() if path not in dropped}
        self._record_blobs = {}
        for path in records.intersection(absent):
            del absent[path]
            top = self._root / for_system(member_with_records(path))
            if blob := sparse.absent_files(top, RECORDS_PATH).get(RECORDS_PATH):
                stamps[path] = self._record_blobs[path] = blob
        if absent:
            submodules = [path for path, reason in absent.items() if reason == SUBMODULE_NOT_CHECKED_OUT]
            stamps |= sparse.outermost(absent, [*stamps, *submodules])
        if behind_links := tuple(link + "/" for link in self._links):  # git lists a folder that has become a link
            stamps = {path: stamp for path, stamp in stamps.items() if not path.startswith(behind_links)}
        return Listing(stamps, sorted(map(shown_name, found.left_out + rules.left_out)), found.warnings, members)

    def ignored_repositories(self, settings: Settings, files: Collection[str]) -> list[str]:
        """Find the repositories in the project that are left out only because git ignores them."""
        found = FileFinder(self._root, settings.include, self.is_link_free, lambda _: None).ignored_repositories(files)
        return [shown_name(folder) for folder in found if not matcher(settings.exclude).match_file(folder + "/")]

    def stamps(self, files: Iterable[str], wanted: Callable[[str], object]) -> dict[str, str | None]:
        """Return the stamp of each of the files that exists."""
        trusted_before = time.time_ns() - _CLOCK_TICK_NS
        stamps: dict[str, str | None] = {}
        for path in files:
            if not path.isascii() and (shown := shown_name(path)) != path:
                self._misnamed.add(shown)
                stamps[shown] = MISNAMED
                continue
            try:
                status = os.lstat(self.full_path(path))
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
        if blob := self._record_blobs.get(path) or self._own_blobs.get(path):
            return sparse.read_absent(self._root / for_system(paths.parent(path)), blob, max_size)
        if not self.is_link_free(paths.parent(path)):
            raise UnreadableError("it is behind a symbolic link")
        return read_without_secrets(path, max_size, partial(read_regular, self.full_path(path)))

    def lacks(self, path: str, words: Iterable[str]) -> bool:
        """Whether a file surely lacks one of the words. This is quick, where removing its secrets may take seconds."""
        if not self.is_link_free(paths.parent(path)):
            return False
        try:
            content = read_regular(self.full_path(path), LARGEST_FILE)
        except UnreadableError:
            return False
        # Every encoding that we read spells ASCII as ASCII, except the wide ones, which have zeros.
        return b"\0" not in content and any(word.isascii() and word.encode() not in content for word in words)

    def full_path(self, path: str) -> str:
        return self._prefix + for_system(path)

    def is_link_free(self, folder: str) -> bool:
        """Whether a folder is reached without following a symbolic link."""
        for step in (folder, *paths.ancestors(folder)):
            if step in self._link_free_folders:
                break
            if os.path.islink(self.full_path(step)):
                return False
        self._link_free_folders.add(folder)
        return True

    def _path_of(self, full_path: str) -> str:
        return from_system(full_path.removeprefix(self._prefix)).replace(os.sep, "/")
