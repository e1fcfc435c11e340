"""How a pool and its workers talk: MessagePack, with a length before each message."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import IO, Any

import msgspec

from kengraph.workers.limits import Job


def send(stream: IO[bytes], message: Any) -> None:
    body = msgspec.msgpack.encode(message)
    stream.write(len(body).to_bytes(8) + body)
    stream.flush()


def receive(stream: IO[bytes], shape: Any) -> Any:
    """None once the other side is gone."""
    size = int.from_bytes(stream.read(8))
    body = stream.read(size)
    return msgspec.msgpack.decode(body, type=shape) if size and len(body) == size else None


def serve(briefing_shape: Any, start: Callable[[Any], Callable[[list[Job]], Iterator[object]]]) -> None:
    """A worker's life: read a briefing, then answer each batch of jobs, until the parent's pipe closes."""
    requests, replies = sys.stdin.buffer, os.fdopen(sys.stdout.fileno(), "wb")  # buffered, whatever the environment
    with suppress(BrokenPipeError):
        if (briefing := receive(requests, briefing_shape)) is not None:
            answer = start(briefing)
            send(replies, True)
            while batch := receive(requests, list[Job]):
                send(replies, list(answer(batch)))
    os._exit(0)  # freeing everything in an orderly way would take a while, and serve nobody
