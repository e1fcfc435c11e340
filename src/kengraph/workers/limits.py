"""What one file may cost a worker. Past either limit the worker ends, and its pool finds out which file it was."""

from __future__ import annotations

import faulthandler
import os
import sys
import time
from collections.abc import Iterable, Iterator
from typing import NamedTuple, TypeAlias

Job: TypeAlias = tuple[str, bytes]  # a path, and what is to be done for it
_REARM_SECONDS = 0.5  # setting the timer starts a thread, which costs too much to do for every file


class TimeLimit(NamedTuple):
    seconds: float
    more_per_megabyte: float

    def of(self, size: int) -> int:
        return round(self.seconds + self.more_per_megabyte * size / 1e6)


PARSING = TimeLimit(10, 30)  # real code takes one to three seconds for each megabyte
LINKING = TimeLimit(120, 0)  # the first file can have to work out much of what the others will reuse
PARSING_BYTES = 4 * 2**30  # real code takes about 200 MB for each megabyte


def timed(jobs: Iterable[Job], limit: TimeLimit) -> Iterator[Job]:
    """The timer ends the process even from inside the parser or a regular expression."""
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
    """Only Linux enforces one."""
    if sys.platform == "linux":
        import resource

        present, most = resource.getrlimit(resource.RLIMIT_DATA)
        if present == resource.RLIM_INFINITY or present > PARSING_BYTES:
            resource.setrlimit(resource.RLIMIT_DATA, (PARSING_BYTES, most))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # a crash must leave no file in the project
