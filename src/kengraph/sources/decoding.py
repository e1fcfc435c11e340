"""Turn a file's bytes into text, and tell text that people wrote from the rest."""

from __future__ import annotations

import codecs

_WIDE_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)
# Those that editors save text in. Each rarer one would only be a further way to guess wrong about a short file.
_ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-32", "cp932", "euc-jp", "gb18030", "big5", "cp949", "cp874"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "koi8-r", "mac-roman"),
)
_MINIFIED_LINE_LENGTH = 400  # the mean; hand-written files stay under 100


def decode(content: bytes) -> str:
    """The text, with `\\n` for every line end. Never fails."""
    return content.decode(_encoding_of(content), "replace").replace("\r\n", "\n").replace("\r", "\n")


def _encoding_of(content: bytes) -> str:
    if content.isascii():  # as settings and most code are, so that a question need not load the library
        return "ascii"
    import chardet

    return chardet.detect(content, max_bytes=len(content), include_encodings=_ENCODINGS)["encoding"] or "utf-8"


def is_binary(content: bytes) -> bool:
    return b"\0" in content[:8000] and not content.startswith(_WIDE_MARKS)


def is_minified(path: str, text: str) -> bool:
    """Long lines alone do not tell: a list of exports, a table of data or one huge string makes them too."""
    if len(text) < 5 * _MINIFIED_LINE_LENGTH or len(text) < (text.count("\n") + 1) * _MINIFIED_LINE_LENGTH:
        return False
    statements = text.count(";") + text.count("){") + text.count("=>")
    marks, spaced = (sum(text.count(mark + after) for mark in ";,=") for after in ("", " "))
    return ".min." in path or (statements > len(text) / 300 and spaced < marks / 2)
