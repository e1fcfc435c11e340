"""Watch a folder for changes, so that an update need not check every file."""

from __future__ import annotations

import os
import sys
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from threading import Lock

from watchfiles._rust_notify import RustNotify  # documented for direct use; `watch` cannot be polled on demand

from kengraph.model import paths
from kengraph.sources import exclusion
from kengraph.sources.disk import shown_name

_CATCH_UP_SECONDS = 0.5
# On Linux the library would follow links, even out of the root, and report a linked folder's changes only under the
# link's name. So there we watch each folder separately, and restart when one is added.
_WATCHES_EACH_FOLDER = sys.platform == "linux"


def must_poll() -> bool:
    """Whether to poll, by the rule that watchfiles documents. Under WSL, Windows programs' saves send no events."""
    if chosen := os.environ.get("WATCHFILES_FORCE_POLLING"):
        return chosen.lower() not in ("false", "disable", "disabled")
    return sys.platform == "linux" and "microsoft" in os.uname().release.lower()


class Watcher:
    """Collects changed paths. Creating one raises OSError or RuntimeError if the system cannot watch the folder."""

    def __init__(self, root: Path, scratch: Path) -> None:
        if sys.getfilesystemencoding() != "utf-8" or shown_name(str(root)) != str(root):
            raise RuntimeError("their names are not read as UTF-8")
        self._prefix, self._scratch = os.path.join(root, ""), os.path.join(scratch, "")
        self._lock = Lock()
        self._changed: set[str] = set()
        self._has_failed = False
        self._listed: set[str] = set()  # folders with files of the project
        self._watched: set[str] = set()
        self._has_unwatched_folders = False
        self._notify = self._start()

    def cover(self, folders: set[str]) -> None:
        """Also watch these folders, even if they look like dependencies."""
        with self._lock:
            if _WATCHES_EACH_FOLDER and folders is not self._listed and folders - self._listed - self._watched:
                self._has_unwatched_folders = True
            self._listed = folders

    def has_changes(self) -> bool:
        with self._lock:
            self._read_events()
            return bool(self._changed)

    def catch_up(self) -> set[str] | None:
        """Return the paths touched between the last call and the start of this one, or None if some may be missing.

        Events arrive in order. So once the event for a file that we write now has arrived, so have all earlier ones.
        """
        cookie = f"{self._scratch}cookie.{os.urandom(6).hex()}"
        with self._lock:
            deadline, is_caught_up = time.monotonic() + _CATCH_UP_SECONDS, False
            with suppress(OSError):
                open(cookie, "x").close()
                os.unlink(cookie)
                while not is_caught_up and not self._has_failed and time.monotonic() < deadline:
                    is_caught_up = cookie in self._read_events()
            changed, self._changed = self._changed, set()
            if self._has_unwatched_folders and not self._has_failed:
                with suppress(OSError, RuntimeError):  # such as a folder that has gone meanwhile
                    old, self._notify = self._notify, self._start()
                    old.close()
                return None
            return changed if is_caught_up and not self._has_failed else None

    def close(self) -> None:
        with self._lock:
            self._has_failed = True
            self._notify.close()

    def _read_events(self) -> set[str]:
        try:
            events = "" if self._has_failed else self._notify.watch(0, 1, 1, None)
        except (OSError, RuntimeError):  # such as a name that is not Unicode; events may be lost with it
            self._changed.add("")
            return set()
        reported = set() if isinstance(events, str) else {path for _, path in events}
        ours = (
            path
            for path in reported
            if path.startswith(self._prefix) and not f"{path}{os.sep}".startswith(self._scratch)
        )
        touched = {path.removeprefix(self._prefix).replace(os.sep, "/") for path in ours}
        self._changed |= touched
        self._has_unwatched_folders |= _WATCHES_EACH_FOLDER and any(map(self._is_worth_watching, touched))
        return reported

    def _start(self) -> RustNotify:
        if not _WATCHES_EACH_FOLDER:
            tops = [self._prefix] if self._scratch.startswith(self._prefix) else [self._prefix, self._scratch]
            return _notifier(tops, recursive=True)
        folders = self._folders()
        notify = _notifier([self._scratch, *(self._prefix + folder for folder in folders)], recursive=False)
        self._watched, self._has_unwatched_folders = folders, self._folders() != folders
        return notify

    def _folders(self) -> set[str]:
        found, pending = set(), [""]
        while pending:
            found.add(folder := pending.pop())
            with suppress(OSError), os.scandir(self._prefix + folder) as entries:
                inner = [paths.join(folder, entry.name) for entry in entries if entry.is_dir(follow_symlinks=False)]
                pending += filter(self._is_worth_watching, inner)
        return found

    def _is_worth_watching(self, path: str) -> bool:
        """Whether a path is a folder to watch. In git's own folder, only the files that affect the listing matter."""
        place, (parent, _, name) = self._prefix + path, path.rpartition("/")
        if os.path.islink(place) or not os.path.isdir(place) or shown_name(path) != path:
            return False
        if "/.git/" in f"/{parent}/":
            return name == "info" and paths.base_name(parent) == ".git"
        if (name in exclusion.NEVER_READ and name not in (".git", ".kg")) or place + os.sep == self._scratch:
            return False
        return path in self._listed or not exclusion.is_third_party(
            path, lambda file: os.path.lexists(self._prefix + file)
        )


def _notifier(folders: Iterable[str], recursive: bool) -> RustNotify:
    return RustNotify([folder.rstrip(os.sep) or os.sep for folder in folders], False, False, 0, recursive, True)
