"""Time and memory limits for one file. A worker that exceeds one is ended, and its pool finds the file."""

from __future__ import annotations

import faulthandler
import os
import sys
import time
from collections.abc import Iterable, Iterator
from typing import NamedTuple, TypeAlias

Job: TypeAlias = tuple[str, bytes]  # a path, and the job's input
_REARM_SECONDS = 0.5  # setting the timer starts a thread, which costs too much to do for every file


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
    ends_at = 0.0
    with open(os.devnull, "wb") as nowhere:
        for job in jobs:
            now, seconds = time.monotonic(), limit.of(len(job[1]))
            if not now + seconds <= ends_at <= now + seconds + _REARM_SECONDS:
                ends_at = now + seconds + _REARM_SECONDS
                faulthandler.dump_traceback_later(seconds + _REARM_SECONDS, exit=True, file=nowhere)
            yield job
        faulthandler.cancel_dump_traceback_later()


def cap_memory() -> None:
    """Limit this process's memory. Only Linux enforces such a limit."""
    if sys.platform == "linux":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
        if soft == resource.RLIM_INFINITY or soft > PARSING_BYTES:
            resource.setrlimit(resource.RLIMIT_DATA, (PARSING_BYTES, hard))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # a crash must leave no file in the project
