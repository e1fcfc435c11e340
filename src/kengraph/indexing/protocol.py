"""How the pool and its workers talk, and how facts are encoded: length-prefixed MessagePack."""

from __future__ import annotations

import zlib
from typing import IO, Any, NamedTuple, TypeAlias

import msgspec

from kengraph.code.facts import Interface, Reference
from kengraph.model.rows import Extracted

Job: TypeAlias = tuple[str, bytes]  # a path and its content
SECONDS_PER_FILE = 60  # the largest files allowed by default take a few


class Reply(NamedTuple):
    """One for each job, with exactly one part set."""

    extracted: Extracted | None = None
    skipped: str | None = None
    rule_error: str | None = None


_interface_decoder = msgspec.msgpack.Decoder(Interface)
_references_decoder = msgspec.msgpack.Decoder(list[Reference])


def encode_facts(facts: Interface | list[Reference]) -> bytes:
    return zlib.compress(msgspec.msgpack.encode(facts), 1)


def decode_interface(stored: bytes) -> Interface:
    return _interface_decoder.decode(zlib.decompress(stored))


def decode_references(stored: bytes) -> list[Reference]:
    return _references_decoder.decode(zlib.decompress(stored))


def send(stream: IO[bytes], message: Any) -> None:
    body = msgspec.msgpack.encode(message)
    stream.write(len(body).to_bytes(8) + body)
    stream.flush()


def receive(stream: IO[bytes], shape: Any) -> Any:
    """None once the other side is gone."""
    size = int.from_bytes(stream.read(8))
    body = stream.read(size)
    return msgspec.msgpack.decode(body, type=shape) if size and len(body) == size else None
