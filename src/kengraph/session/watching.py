"""The thread that keeps a session's index current."""

from __future__ import annotations

import gc
import time
from collections.abc import Callable, Sequence
from threading import Event, Thread

from kengraph.indexing.live import LiveIndex
from kengraph.model.errors import KenGraphError
from kengraph.session.session import Session
from kengraph.sources.watcher import Watcher, must_poll

_PAUSE_SECONDS = 0.2  # between checks of the watcher, so that a burst of saves is one update
_MAX_PAUSE_SECONDS = 2.0


class WatchThread(Thread):
    def __init__(self, session: Session, on_change: Callable[[Sequence[str]], object]) -> None:
        super().__init__(name="kengraph watcher", daemon=True)
        self._session = session
        self._on_change = on_change
        self._stopping = Event()
        self._last_error = ""
        self.has_started = Event()  # the first update is over

    def run(self) -> None:
        live = self._session.live = LiveIndex(self._session.root, self._watcher())
        try:
            self._update()
            self.has_started.set()
            spent = 0.0
            while not self._stopping.wait(max(_PAUSE_SECONDS, min(_MAX_PAUSE_SECONDS, 4 * spent))):
                started = time.monotonic()
                if live.is_due():
                    self._update()
                spent = time.monotonic() - started  # a build that keeps writing files must not keep us busy too
                if changed := self._session.retry_if_corrupt(live.take_changes):
                    self._on_change(changed)
                    gc.collect()  # linking leaves megabytes of cycles, and now nobody is waiting for an answer
        finally:
            self.has_started.set()
            self._session.live = None
            self._session.retry_if_corrupt(live.close)

    def stop(self) -> None:
        self._stopping.set()
        self.join()

    def _watcher(self) -> Watcher | None:
        if must_poll():
            return None
        try:
            return Watcher(self._session.root, self._session.local)
        except (OSError, RuntimeError, KenGraphError) as error:
            advice = " On Linux, raising fs.inotify.max_user_watches may help." if isinstance(error, OSError) else ""
            self._session.warn(f"the files cannot be watched ({error}), so each query checks them all.{advice}")
            return None

    def _update(self) -> None:
        """Update the index, and only warn of errors. A mistake in the settings may be fixed by the next save."""
        try:
            for warning in self._session.retry_if_corrupt(self._session.update).warnings:
                self._session.warn(warning)
            self._last_error = ""
        except (KenGraphError, OSError) as error:
            if str(error) != self._last_error:
                self._session.warn(str(error))
            self._last_error = str(error)
