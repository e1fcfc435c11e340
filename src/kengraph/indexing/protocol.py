"""How a pool and its workers talk, and how facts are encoded: MessagePack, with a length before each message."""

from __future__ import annotations

import os
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import IO, Any, NamedTuple

import msgspec

from kengraph.code.facts import Interface, Reference
from kengraph.indexing.limits import Job, TimeLimit
from kengraph.model.errors import DamagedIndexError
from kengraph.model.rows import Extracted
from kengraph.notes.vaults import Vault

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd


class Briefing(NamedTuple):
    """For a worker that extracts."""

    user_rules: dict[str, dict[str, str]]  # by language, then by path
    time_limit: TimeLimit
    vaults: list[Vault]


class Reply(NamedTuple):
    """To a job of extraction, with exactly one part set."""

    extracted: Extracted | None = None
    skipped: str | None = None
    rule_error: str | None = None


_COMPRESSION: dict[int, int] = {
    zstd.CompressionParameter.compression_level: 1,
    zstd.CompressionParameter.checksum_flag: 1,
}
_compressor = zstd.ZstdCompressor(options=_COMPRESSION)
_interface_decoder = msgspec.msgpack.Decoder(Interface)
_references_decoder = msgspec.msgpack.Decoder(list[Reference])


def encode_text(text: str) -> bytes:
    return zlib.compress(text.encode(), 2)


def encode_facts(facts: Interface | list[Reference]) -> bytes:
    return _compressor.compress(msgspec.msgpack.encode(facts), zstd.ZstdCompressor.FLUSH_FRAME)


def decode_interface(stored: bytes) -> Interface:
    return _interface_decoder.decode(_decompressed(stored))


def decode_references(stored: bytes) -> list[Reference]:
    return _references_decoder.decode(_decompressed(stored))


def _decompressed(stored: bytes) -> bytes:
    try:
        return zstd.decompress(stored)
    except zstd.ZstdError as error:
        raise DamagedIndexError(f"The index is damaged ({error}). Run `kg index --rebuild`.") from None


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
