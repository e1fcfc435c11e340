"""Run jobs in worker processes. A worker that dies costs only the job that it was doing."""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import suppress
from queue import SimpleQueue
from threading import Thread
from typing import Any, Generic, NamedTuple, TypeVar

from kengraph.model.errors import KenGraphError
from kengraph.workers import messages, processes
from kengraph.workers.limits import Job
from kengraph.workers.messages import Replies
from kengraph.workers.processes import Process

R = TypeVar("R")
_DEFAULT_MAX_WORKERS = 8  # beyond this, storing the results is what takes the time
_JOB_OVERHEAD_BYTES = 200  # even an empty file takes some time


class WorkerFailure(NamedTuple):
    """Takes the place of a reply when the worker crashed or ran out of time."""

    after_seconds: float
    job_size: int


def worker_count(jobs: int | None) -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return jobs or min(cores, _DEFAULT_MAX_WORKERS)


class IdleWorkers:
    """Workers that are ready for a pool to use. Starting one and compiling its rules is most of an edit's time."""

    def __init__(self, *fresh: Process, keeps_one: bool = False) -> None:
        self.fresh = list(fresh)
        self.keeps_one = keeps_one  # between updates
        self._kept: _Worker[Any] | None = None

    def take(self, arguments: tuple[object, ...]) -> _Worker[Any] | None:
        if self._kept and self._kept.arguments != arguments:
            self.close()
        worker, self._kept = self._kept, None
        return worker

    def keep(self, worker: _Worker[Any]) -> None:
        self.close()
        self._kept = worker

    def release(self) -> None:
        """Free the memory of the kept worker, unless the next update will use it."""
        if not self.keeps_one:
            self.close()

    def close(self) -> None:
        if self._kept:
            self._kept.stop()
            self._kept = None


class WorkerPool(Generic[R]):
    def __init__(
        self, module: str, setup: object, reply_type: type[R], jobs: int | None, idle: IdleWorkers | None = None
    ) -> None:
        """Each worker runs the `serve` function of `module`."""
        self._worker_arguments = module, setup, reply_type
        self._idle = idle or IdleWorkers()
        self._keeps_one = idle is not None  # its owner closes it
        self._size = worker_count(jobs)
        self._batches: SimpleQueue[list[Job] | None] = SimpleQueue()
        self._results: SimpleQueue[list[tuple[str, R | WorkerFailure]] | Exception | None] = SimpleQueue()

    def run(
        self, jobs: Iterator[Job], batch_bytes: int, meanwhile: Callable[[], None] = lambda: None
    ) -> Generator[tuple[str, R | WorkerFailure]]:
        """Yield each job's path and reply, in no particular order. A worker is started only once it has a batch.

        `meanwhile` is called when all jobs are handed out, before the wait for the last of them.
        """
        workers: list[_Worker[R]] = []
        waiting, kept = 0, None
        try:
            for batch in _batched(jobs, batch_bytes):
                if len(workers) < self._size:
                    warm = self._idle.take(self._worker_arguments)
                    workers.append(warm or _Worker(*self._worker_arguments, [] if workers else self._idle.fresh))
                    Thread(target=self._serve, args=[workers[-1]], daemon=True).start()
                self._batches.put(batch)
                waiting += 1
                if waiting > 3 * self._size:
                    waiting -= 1
                    yield from self._next_results()
            meanwhile()
            for _ in range(waiting):
                yield from self._next_results()
            if self._keeps_one and workers:
                self._idle.keep(kept := workers[0])
        finally:
            for worker in workers:
                if worker is not kept:
                    worker.retire()
            for _ in workers:
                self._batches.put(None)

    def _serve(self, worker: _Worker[R]) -> None:
        try:
            while batch := self._batches.get():
                for results in worker.answer(batch):
                    self._results.put(results)
                self._results.put(None)  # the batch is done
        except Exception as error:
            worker.retire()
            self._results.put(error)
        finally:
            if worker.is_retired:
                worker.stop()

    def _next_results(self) -> Iterator[tuple[str, R | WorkerFailure]]:
        """Yield results until one more batch is done."""
        while results := self._results.get():
            if isinstance(results, Exception):
                raise results
            yield from results


class _Worker(Generic[R]):
    def __init__(self, module: str, setup: object, reply_type: type[R], fresh: list[Process]) -> None:
        self._fresh = fresh
        self.arguments = module, setup, reply_type
        self._module = module
        self._setup = setup
        self._reply_type = reply_type
        self._process: Process | None = None
        self.is_retired = False

    def answer(self, batch: list[Job]) -> Iterator[list[tuple[str, R | WorkerFailure]]]:
        """Run a batch. If the process dies, retry each job alone, which finds the culprit or shows it was chance."""
        if isinstance(whole := self._ask(batch), list):
            yield [(path, reply) for (path, _), reply in zip(batch, whole, strict=True)]
            return
        for job in batch:
            replies = self._ask([job])
            yield [(job[0], replies[0] if isinstance(replies, list) else replies)]

    def _ask(self, batch: list[Job]) -> list[R] | WorkerFailure:
        if self.is_retired:
            return WorkerFailure(0, 0)
        process = self._process or self._start()
        assert process.stdin and process.stdout
        started = time.monotonic()
        with suppress(OSError):  # a dead worker shows below, as a missing reply
            messages.send(process.stdin, batch)
        replies: Replies[R] | None = messages.receive(process.stdout, Replies[self._reply_type])  # type: ignore[name-defined]
        if replies is None or replies.is_last:
            self.stop()
        return WorkerFailure(time.monotonic() - started, len(batch[0][1])) if replies is None else replies.items

    def retire(self) -> None:
        """Kill the process and take no more jobs. Any thread may call this."""
        self.is_retired = True
        if process := self._process:
            process.kill()
            process.wait()

    def stop(self) -> None:
        if process := self._process:
            self._process = None
            processes.stop(process)

    def _start(self) -> Process:
        process = self._process = self._fresh.pop() if self._fresh else processes.start(self._module)
        assert process.stdin and process.stdout
        with suppress(OSError):
            messages.send(process.stdin, self._setup)
        if not messages.receive(process.stdout, bool):
            raise KenGraphError("A worker process could not start. Check the free memory, or reinstall kengraph.")
        return process


def _batched(jobs: Iterator[Job], batch_bytes: int) -> Iterator[list[Job]]:
    batch, size = [], 0
    for job in jobs:
        batch.append(job)
        size += len(job[1]) + _JOB_OVERHEAD_BYTES
        if size >= batch_bytes:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
