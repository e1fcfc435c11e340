"""Hear of changes to the files below a folder, so that they need not all be looked at."""

from __future__ import annotations

import os
import time
from contextlib import suppress
from pathlib import Path
from threading import Lock

from watchfiles._rust_notify import RustNotify  # documented for direct use; `watch` cannot be polled on demand

_PATIENCE_SECONDS = 0.5


class Watcher:
    """Raises OSError or RuntimeError if the system cannot watch that much."""

    def __init__(self, root: Path, scratch: Path) -> None:
        folders = [root] if scratch.is_relative_to(root) else [root, scratch]
        self._notify = RustNotify(list(map(str, folders)), False, False, 0, True, True)
        self._prefix, self._scratch = os.path.join(root, ""), os.path.join(scratch, "")
        self._lock = Lock()
        self._changed: set[str] = set()
        self._has_failed = False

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
        self._changed.update(path.removeprefix(self._prefix).replace(os.sep, "/") for path in ours)
        return heard
