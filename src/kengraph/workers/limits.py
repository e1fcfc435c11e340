"""Time and memory limits for one file. A worker that exceeds one is ended, and its pool finds the file."""

from __future__ import annotations

import faulthandler
import os
import signal
import sys
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple, TypeAlias

Job: TypeAlias = tuple[str, bytes]  # a path, and the job's input
_GRACE_SECONDS = 0.5  # so that the pool, which has its own clock, sees that the limit has passed


class TimeLimit(NamedTuple):
    seconds: float
    more_per_megabyte: float

    def of(self, size: int) -> int:
        return round(self.seconds + self.more_per_megabyte * size / 1e6)


PARSING = TimeLimit(10, 30)  # real code takes one to three seconds for each megabyte
LINKING = TimeLimit(120, 0)  # the first file may compute much of what the others will reuse
PARSING_BYTES = 4 * 2**30  # real code takes about 200 MB for each megabyte


def timed(jobs: Iterable[Job], limit: TimeLimit) -> Iterator[Job]:
    """Yield the jobs, each under a timer that ends the process even inside the parser or a regular expression."""
    for job in jobs:
        _end_process_after(limit.of(len(job[1])) + _GRACE_SECONDS)
        yield job
    _end_process_after(0)


def _end_process_after(seconds: float) -> None:
    """Zero stops the timer. It counts processor time where it can, so that a busy machine skips no file."""
    if sys.platform != "win32":
        signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
    elif seconds:
        faulthandler.dump_traceback_later(seconds, exit=True, file=_nowhere())
    else:
        faulthandler.cancel_dump_traceback_later()


@cache
def _nowhere() -> int:
    return os.open(os.devnull, os.O_WRONLY)


def cap_memory() -> None:
    """Limit this process's memory. Only Linux enforces such a limit."""
    if sys.platform == "linux":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
        if soft == resource.RLIM_INFINITY or soft > PARSING_BYTES:
            resource.setrlimit(resource.RLIMIT_DATA, (PARSING_BYTES, hard))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # a crash must leave no file in the project
