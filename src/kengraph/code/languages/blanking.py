"""Replace source text with spaces, keeping its offsets and line breaks."""

from __future__ import annotations

_SPACES = bytes(byte if byte == ord("\n") else ord(" ") for byte in range(256))


def blanked(text: bytes | bytearray) -> bytes:
    return bytes(text).translate(_SPACES)


def blank(text: bytearray, start: int, end: int) -> None:
    text[start:end] = blanked(text[start:end])
