"""Extract files in worker processes. A worker that dies costs only the file that it was reading.

Workers are plain subprocesses: `multiprocessing` would run the caller's main script again wherever it cannot fork,
and its pools cannot tell which job killed a worker.
"""

from __future__ import annotations

import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from queue import SimpleQueue
from threading import Thread

from kengraph.indexing import protocol
from kengraph.indexing.protocol import Job, Reply
from kengraph.model.errors import KenGraphError, RuleError
from kengraph.model.rows import Extracted

_BATCH_BYTES = 200_000  # enough to keep a worker busy between visits of its thread, and to be worth starting one for
_DEFAULT_MAX_WORKERS = 8  # beyond this, storing the results is what takes the time

# With -P the current folder, which may be a stranger's repository, is not searched for modules.
_BOOTSTRAP = "import sys; sys.path[:] = sys.argv[1:]; from kengraph.indexing.worker import serve; serve()"


class WorkerPool:
    def __init__(self, user_rules: dict[str, dict[str, str]], size: int | None) -> None:
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
        self._size = size or min(cores, _DEFAULT_MAX_WORKERS)
        self._user_rules = user_rules
        self._batches: SimpleQueue[list[Job] | None] = SimpleQueue()
        self._results: SimpleQueue[list[tuple[str, Reply]] | Exception] = SimpleQueue()
        self._workers: list[_Worker] = []

    def extract(self, jobs: Iterator[Job]) -> Iterator[tuple[str, Extracted | str]]:
        """Each path with what it yielded or the reason to skip it, in no particular order."""
        waiting = 0
        try:
            for batch in _batched(jobs):
                if len(self._workers) < self._size:
                    self._workers.append(_Worker(self._user_rules))
                    Thread(target=self._serve, args=[self._workers[-1]], daemon=True).start()
                self._batches.put(batch)
                waiting += 1
                while waiting > 3 * self._size:
                    waiting -= 1
                    yield from self._next_results()
            for _ in range(waiting):
                yield from self._next_results()
        finally:
            for worker in self._workers:
                worker.retire()
                self._batches.put(None)

    def _serve(self, worker: _Worker) -> None:
        try:
            while batch := self._batches.get():
                self._results.put(worker.extract(batch))
        except Exception as error:
            self._results.put(error)
        finally:
            worker.stop()

    def _next_results(self) -> Iterator[tuple[str, Extracted | str]]:
        results = self._results.get()
        if isinstance(results, Exception):
            raise results
        for path, reply in results:
            if reply.rule_error:
                raise RuleError(reply.rule_error)
            yield path, reply.extracted or str(reply.skipped)


class _Worker:
    def __init__(self, user_rules: dict[str, dict[str, str]]) -> None:
        self._user_rules = user_rules
        self._process: subprocess.Popen[bytes] | None = None
        self._is_retired = False

    def extract(self, batch: list[Job]) -> list[tuple[str, Reply]]:
        replies: list[tuple[str, Reply]] = []
        while len(replies) < len(batch) and not self._is_retired:
            process = self._process or self._start()
            assert process.stdin and process.stdout
            rest = batch[len(replies) :]
            with suppress(OSError):  # a dead worker shows below, as a missing reply
                protocol.send(process.stdin, rest)
            for path, _ in rest:
                started = time.monotonic()
                reply = protocol.receive(process.stdout, Reply)
                replies.append((path, reply or Reply(skipped=_cause_of_death(time.monotonic() - started))))
                if reply is None:
                    self.stop()
                    break
        return replies

    def retire(self) -> None:
        """From any thread."""
        self._is_retired = True
        if process := self._process:
            process.kill()
            process.wait()

    def stop(self) -> None:
        if process := self._process:
            self._process = None
            process.kill()
            with suppress(OSError):
                process.__exit__(None, None, None)

    def _start(self) -> subprocess.Popen[bytes]:
        command = [sys.executable, "-P", "-c", _BOOTSTRAP, *filter(None, sys.path)]
        process = self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        assert process.stdin and process.stdout
        with suppress(OSError):
            protocol.send(process.stdin, self._user_rules)
        if not protocol.receive(process.stdout, bool):
            raise KenGraphError("The process that parses files could not start. Reinstall kengraph.")
        return process


def _cause_of_death(seconds: float) -> str:
    if seconds > protocol.SECONDS_PER_FILE - 1:
        return f"parsing it took over {protocol.SECONDS_PER_FILE} seconds"
    return "it crashed the parser"


def _batched(jobs: Iterator[Job]) -> Iterator[list[Job]]:
    batch, size = [], 0
    for job in jobs:
        batch.append(job)
        size += len(job[1]) + 500  # even an empty file takes some time
        if size >= _BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
