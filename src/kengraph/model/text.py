"""What every layer does to plain text."""

from __future__ import annotations

# Thai, Lao, Myanmar, Khmer, kana, Han and Hangul: scripts in which spaces do not set every word apart.
UNSPACED = (
    "\u0e00-\u0eff\u1000-\u109f\u1100-\u11ff\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff"
    "\U00020000-\U0003ffff"
)


def encodable(text: str) -> str:
    """With `?` for each half of a character. JSON and command lines can deliver those, and nothing can store them."""
    return text.encode(errors="replace").decode()


def line_count(text: str) -> int:
    return text.count("\n") + (not text.endswith("\n"))


def one_line(text: str) -> str:
    return " ".join(text.split())


def shortened(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"
