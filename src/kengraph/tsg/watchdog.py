"""Stop the work that cannot be counted in steps: tree-sitter's matching, and regular expressions that backtrack.

Measuring memory needs POSIX. Interrupting a regular expression needs POSIX signals and the main thread.
"""

from __future__ import annotations

import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from kengraph.tsg.runtime import RuleError

MIN_SECONDS = 2  # of CPU time, so that a busy or suspended machine makes no difference
SECONDS_PER_MEGABYTE = 10
MAX_SECONDS = 12
MAX_MEGABYTES = 1_000
_TICK_SECONDS = 0.05
_ADVICE = "Look for a repeat inside a repeat, in a pattern or a regular expression."


class Watchdog:
    def __init__(self) -> None:
        self._peak_before = self._peak = _peak_megabytes()
        self.renew(0)

    def renew(self, source_bytes: int) -> None:
        self._seconds = min(MAX_SECONDS, MIN_SECONDS + SECONDS_PER_MEGABYTE * source_bytes // 10**6)
        self._deadline = time.process_time() + self._seconds
        # Memory allocated between runs does not count against the rules.
        self._peak_before += _peak_megabytes() - self._peak

    def check(self) -> None:
        self._peak = _peak_megabytes()
        if self._peak - self._peak_before > MAX_MEGABYTES:
            self._peak_before = self._peak
            raise RuleError(f"the rules took over {MAX_MEGABYTES:,} MB of memory. {_ADVICE}")
        if time.process_time() > self._deadline:
            raise RuleError(f"the rules took over {self._seconds} seconds. {_ADVICE}")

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
        """Re-arm the timer only if the check passes, so that no later tick interrupts the handling of its error."""
        self.check()
        signal.setitimer(signal.ITIMER_PROF, _TICK_SECONDS)


def _peak_megabytes() -> int:
    if sys.platform == "win32":
        return 0
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // (10**6 if sys.platform == "darwin" else 10**3)
