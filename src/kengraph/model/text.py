"""Plain text helpers that every layer uses."""

from __future__ import annotations

from collections.abc import Sequence

# Thai, Lao, Myanmar, Khmer, kana, Han and Hangul: scripts in which spaces do not separate every word.
UNSPACED = (
    "\u0e00-\u0eff\u1000-\u109f\u1100-\u11ff\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff"
    "\U00020000-\U0003ffff"
)


def encodable(text: str) -> str:
    """Replace each lone surrogate with `?`. JSON and command lines can contain them, but UTF-8 cannot encode them."""
    return text.encode(errors="replace").decode()


def line_count(text: str) -> int:
    return text.count("\n") + (0 if text.endswith("\n") else 1)


def one_line(text: str) -> str:
    return " ".join(text.split())


def shortened(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def indent_of(line: str) -> int:
    return len(line) - len(line.lstrip())


def common_prefix_length(one: Sequence[object], other: Sequence[object]) -> int:
    differences = (at for at, (ours, theirs) in enumerate(zip(one, other, strict=False)) if ours != theirs)
    return next(differences, min(len(one), len(other)))


def comma_list(shown: Sequence[str], total: int) -> str:
    return ", ".join(shown) + (f" and {total - len(shown):,} more" if total > len(shown) else "")


def first_few(names: Sequence[str], most: int) -> str:
    return comma_list(names[:most], len(names))
