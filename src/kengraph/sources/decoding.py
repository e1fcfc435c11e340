"""Decode a file's bytes, and detect binary and minified files."""

from __future__ import annotations

import codecs

_WIDE_BOMS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)
# The encodings that editors save text in. Adding rarer ones would only cause more wrong guesses about short files.
_ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-32", "cp932", "euc-jp", "gb18030", "big5", "cp949", "cp874"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "koi8-r", "mac-roman"),
)
_MINIFIED_LINE_LENGTH = 400  # the mean; hand-written files stay under 100


def decode(content: bytes) -> str:
    """Decode a file, with `\\n` for every line end. This never fails."""
    return content.decode(_encoding_of(content), "replace").replace("\r\n", "\n").replace("\r", "\n")


def _encoding_of(content: bytes) -> str:
    if content.isascii():  # settings and most code are, so a query need not import chardet
        return "ascii"
    import chardet

    return chardet.detect(content, max_bytes=len(content), include_encodings=_ENCODINGS)["encoding"] or "utf-8"


def is_binary(content: bytes) -> bool:
    return b"\0" in content[:8000] and not content.startswith(_WIDE_BOMS)


def is_minified(path: str, text: str) -> bool:
    """Whether code is minified. Long lines are not proof: export lists, data tables and huge strings have them too."""
    if len(text) < 5 * _MINIFIED_LINE_LENGTH or len(text) < (text.count("\n") + 1) * _MINIFIED_LINE_LENGTH:
        return False
    statements = text.count(";") + text.count("){") + text.count("=>")
    marks, spaced = (sum(text.count(mark + after) for mark in ";,=") for after in ("", " "))
    return ".min." in path or (statements > len(text) / 300 and spaced < marks / 2)
