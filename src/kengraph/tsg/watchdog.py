"""Stop the work that cannot be counted in steps: tree-sitter's matching, and regular expressions that backtrack.

It needs POSIX to see memory, and its signals, on the main thread, to stop a regular expression part of the way through.
"""

from __future__ import annotations

import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from kengraph.tsg.runtime import RuleFault

LEAST_SECONDS = 2  # of the processor, so that a busy or a sleeping machine makes no difference
SECONDS_PER_MEGABYTE = 10
MOST_SECONDS = 12
MAX_MEGABYTES = 1_000
_TICK_SECONDS = 0.05
_CURE = "Look for a repeat inside a repeat, in a pattern or a regular expression."


class Watchdog:
    def __init__(self) -> None:
        self._peak_before = self._peak = _peak_megabytes()
        self.renew(0)

    def renew(self, source_bytes: int) -> None:
        self._seconds = min(MOST_SECONDS, LEAST_SECONDS + SECONDS_PER_MEGABYTE * source_bytes // 10**6)
        self._deadline = time.process_time() + self._seconds
        self._peak_before += _peak_megabytes() - self._peak  # what the process took meanwhile is not the rules' doing

    def check(self) -> None:
        self._peak = _peak_megabytes()
        if self._peak - self._peak_before > MAX_MEGABYTES:
            self._peak_before = self._peak
            raise RuleFault(f"the rules took over {MAX_MEGABYTES:,} MB of memory. {_CURE}")
        if time.process_time() > self._deadline:
            raise RuleFault(f"the rules took over {self._seconds} seconds. {_CURE}")

    @contextmanager
    def interrupting(self) -> Iterator[None]:
        if sys.platform == "win32" or threading.current_thread() is not threading.main_thread():
            yield
        else:
            # This timer also counts the kernel's time, where most of it goes while memory is being filled.
            handler = signal.signal(signal.SIGPROF, self._tick)
            try:
                signal.setitimer(signal.ITIMER_PROF, _TICK_SECONDS)
                yield
            finally:
                signal.setitimer(signal.ITIMER_PROF, 0)
                signal.signal(signal.SIGPROF, handler)
        self.check()

    def _tick(self, *_: object) -> None:
        """One that raises is the last, so that none can break into the handling of its fault."""
        self.check()
        signal.setitimer(signal.ITIMER_PROF, _TICK_SECONDS)


def _peak_megabytes() -> int:
    if sys.platform == "win32":
        return 0
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // (10**6 if sys.platform == "darwin" else 10**3)
