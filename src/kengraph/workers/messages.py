"""How a pool and its workers talk: MessagePack, with a length before each message."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import IO, Any, Generic, TypeAlias, TypeVar

import msgspec

from kengraph.workers.limits import Job

R = TypeVar("R")


class Replies(msgspec.Struct, Generic[R], array_like=True):
    """To one batch."""

    items: list[R]
    is_last: bool = False  # the worker asks to be replaced by a new process


Answer: TypeAlias = Callable[[list[Job]], Replies[Any]]


def send(stream: IO[bytes], message: Any) -> None:
    body = msgspec.msgpack.encode(message)
    stream.write(len(body).to_bytes(8) + body)
    stream.flush()


def receive(stream: IO[bytes], message_type: Any) -> Any:
    """Read one message, or return None if the other side has closed the pipe."""
    size = int.from_bytes(stream.read(8))
    body = stream.read(size)
    return msgspec.msgpack.decode(body, type=message_type) if size and len(body) == size else None


def serve(setup_type: Any, start: Callable[[Any], Answer]) -> None:
    """Run a worker: read the setup message, then answer each batch of jobs until the parent's pipe closes."""
    requests, replies = sys.stdin.buffer, os.fdopen(sys.stdout.fileno(), "wb")  # buffered, whatever the environment
    with suppress(BrokenPipeError):
        if (setup := receive(requests, setup_type)) is not None:
            answer = start(setup)
            send(replies, True)
            while batch := receive(requests, list[Job]):
                send(replies, answer(batch))
    os._exit(0)  # a normal exit would spend time freeing memory for nothing
