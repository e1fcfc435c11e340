"""Cut text into the words that search compares. Indexing and queries both come through here, so they always agree.

Every word of a project passes this way, so the work is done once for each distinct token, and on bytes.
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable
from itertools import pairwise
from typing import TypeVar

from kengraph.model.text import UNSPACED

T = TypeVar("T")

STOP_WORDS = frozenset(
    """
    a about also am an and any are as at be because been being but by can could did do does doesn don for from had has
    have he her his how i if in into is isn it its me my no nor not of on or our she should so some such than that the
    their them then there these they this those to too us very was we were what when where whether which while who why
    will with would you your
    def else elif self cls var const func fn pub
    """.split()  # noqa: SIM905
)
_MAX_TOKEN = 200  # characters; the rest of a longer one is data
_MAX_REMEMBERED = 300_000
_SEPARATORS = bytes(byte if byte > 127 or chr(byte).isalnum() or chr(byte) == "_" else 32 for byte in range(256))
_ASCII_PARTS = re.compile(r"[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")


class Remembered(dict[bytes, T]):
    """A function of a token, as a table that fills itself: `map` can then call it without entering Python."""

    def __init__(self, function: Callable[[str], T]) -> None:
        self._function = function

    def __missing__(self, token: bytes) -> T:
        if len(self) > _MAX_REMEMBERED:
            self.clear()
        self[token] = value = self._function(token.decode(errors="ignore"))
        return value


def tokens(text: str) -> list[bytes]:
    """Identifiers and words as they are written."""
    return text.encode(errors="replace").translate(_SEPARATORS).split()


def parts(token: str) -> list[str]:
    """`parseHTTPDate` is `parse`, `http` and `date`. A run of Chinese, say, is each of its pairs of characters."""
    if token.isascii():
        if token.islower() and len(token) <= _MAX_TOKEN and token.replace("_", "").isalpha():  # as most are
            return token.replace("_", " ").split()
        return " ".join(_ASCII_PARTS.findall(token[:_MAX_TOKEN])).lower().split()
    found = []
    for unspaced, spaced in re.findall(f"([{UNSPACED}]+)|([^ {UNSPACED}]+)", _plain(token)):
        if unspaced:
            found += [unspaced[start : start + 2] for start in range(max(1, len(unspaced) - 1))]
        else:
            found += parts(spaced) if spaced.isascii() else [spaced.casefold()[:_MAX_TOKEN]]
    return found


def is_telling(word: str) -> bool:
    return word not in STOP_WORDS and (len(word) > 1 or not word.isascii())


def whole(token: str) -> str:
    """The same for `get_object`, `getObject` and `get object`."""
    return "".join(parts(token))


def indexed(text: str) -> bytes:
    """The words of a text, each followed by a space."""
    return b"".join(map(_in_text.__getitem__, tokens(text)))


def indexed_once(text: str) -> bytes:
    """The same, without repeating a token."""
    return b"".join(map(_in_text.__getitem__, dict.fromkeys(tokens(text))))


def indexed_name(name: str) -> bytes:
    """A name keeps all its words: `of` and `x` can be all there is to it."""
    return b"".join(map(_in_name.__getitem__, tokens(name)))


def _plain(token: str) -> str:
    """Without accents, and with a space for each character that is neither part of a word nor an emoji."""
    bare = unicodedata.normalize("NFC", re.sub("[\u0300-\u036f\ufe0f]", "", unicodedata.normalize("NFKD", token)))
    kinds = map(unicodedata.category, bare)
    return "".join(
        c if kind[0] in "LMN" else f" {c} " if kind == "So" else " " for c, kind in zip(bare, kinds, strict=True)
    )


def _spelled(token: str, is_name: bool) -> bytes:
    split = parts(token)
    words = split[:] if is_name else list(filter(is_telling, split))
    if not token.isascii():
        words += re.findall(f"[{UNSPACED}]", _plain(token))  # one character can be a word
    elif len(split) > 1:
        words.append("".join(split))
        words += map("".join, pairwise(split)) if is_name and len(split) > 2 else ()  # `timezone`, in `get_time_zone`
    return (" ".join(words) + " ").encode() if words else b""


_in_text = Remembered(lambda token: _spelled(token, is_name=False))
_in_name = Remembered(lambda token: _spelled(token, is_name=True))
