"""How a file's text and its facts are encoded for the index."""

from __future__ import annotations

import sys
import zlib

import msgspec

from kengraph.code.facts import Interface, Reference
from kengraph.model.errors import CorruptIndexError

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd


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
        raise CorruptIndexError(f"The index is corrupt ({error}). Run `kg index --rebuild`.") from None
