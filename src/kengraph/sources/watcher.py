"""Hear of changes to the files below a folder, so that they need not all be looked at."""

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

_PATIENCE_SECONDS = 0.5
# On Linux the library would follow links, even out of the root, and report a linked folder's changes only under the
# link's name. So there we name each folder to it, and start again when one is added.
_NAMES_EACH_FOLDER = sys.platform == "linux"


def must_poll() -> bool:
    """By the rule that watchfiles documents. Under WSL, no event tells of a file that a Windows program saves."""
    if chosen := os.environ.get("WATCHFILES_FORCE_POLLING"):
        return chosen.lower() not in ("false", "disable", "disabled")
    return sys.platform == "linux" and "microsoft" in os.uname().release.lower()


class Watcher:
    """Raises OSError or RuntimeError if the system cannot watch that much."""

    def __init__(self, root: Path, scratch: Path) -> None:
        if sys.getfilesystemencoding() != "utf-8" or shown_name(str(root)) != str(root):
            raise RuntimeError("their names are not read as UTF-8")
        self._prefix, self._scratch = os.path.join(root, ""), os.path.join(scratch, "")
        self._lock = Lock()
        self._changed: set[str] = set()
        self._has_failed = False
        self._listed: set[str] = set()  # folders with files of the project
        self._watched: set[str] = set()
        self._lacks_folders = False
        self._notify = self._start()

    def cover(self, folders: set[str]) -> None:
        """Watch these too, although they look like dependencies."""
        with self._lock:
            if _NAMES_EACH_FOLDER and folders is not self._listed and folders - self._listed - self._watched:
                self._lacks_folders = True
            self._listed = folders

    def has_news(self) -> bool:
        with self._lock:
            self._listen()
            return bool(self._changed)

    def catch_up(self) -> set[str] | None:
        """The paths touched since the last call and before this one began; None if some may have been missed.

        Events come in order. So once a file that we write now has been heard of, every earlier change has.
        """
        cookie = f"{self._scratch}cookie.{os.urandom(6).hex()}"
        with self._lock:
            deadline, is_heard = time.monotonic() + _PATIENCE_SECONDS, False
            with suppress(OSError):
                open(cookie, "x").close()
                os.unlink(cookie)
                while not is_heard and not self._has_failed and time.monotonic() < deadline:
                    is_heard = cookie in self._listen()
            changed, self._changed = self._changed, set()
            if self._lacks_folders and not self._has_failed:
                with suppress(OSError, RuntimeError):  # such as a folder that has gone meanwhile
                    old, self._notify = self._notify, self._start()
                    old.close()
                return None
            return changed if is_heard and not self._has_failed else None

    def close(self) -> None:
        with self._lock:
            self._has_failed = True
            self._notify.close()

    def _listen(self) -> set[str]:
        try:
            events = "" if self._has_failed else self._notify.watch(0, 1, 1, None)
        except (OSError, RuntimeError):  # such as a name that is not Unicode; events may be lost with it
            self._changed.add("")
            return set()
        heard = set() if isinstance(events, str) else {path for _, path in events}
        ours = (
            path for path in heard if path.startswith(self._prefix) and not f"{path}{os.sep}".startswith(self._scratch)
        )
        touched = {path.removeprefix(self._prefix).replace(os.sep, "/") for path in ours}
        self._changed |= touched
        self._lacks_folders |= _NAMES_EACH_FOLDER and any(map(self._is_worth_watching, touched))
        return heard

    def _start(self) -> RustNotify:
        if not _NAMES_EACH_FOLDER:
            tops = [self._prefix] if self._scratch.startswith(self._prefix) else [self._prefix, self._scratch]
            return _notifier(tops, recursive=True)
        folders = self._folders()
        notify = _notifier([self._scratch, *(self._prefix + folder for folder in folders)], recursive=False)
        self._watched, self._lacks_folders = folders, self._folders() != folders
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
        """Of git's own folder, only the files that shape the listing matter."""
        place, (around, _, name) = self._prefix + path, path.rpartition("/")
        if os.path.islink(place) or not os.path.isdir(place) or shown_name(path) != path:
            return False
        if "/.git/" in f"/{around}/":
            return name == "info" and paths.base_name(around) == ".git"
        if (name in exclusion.NEVER_READ and name not in (".git", ".kg")) or place + os.sep == self._scratch:
            return False
        return path in self._listed or not exclusion.is_foreign(path, lambda file: os.path.lexists(self._prefix + file))


def _notifier(folders: Iterable[str], recursive: bool) -> RustNotify:
    return RustNotify([folder.rstrip(os.sep) or os.sep for folder in folders], False, False, 0, recursive, True)
