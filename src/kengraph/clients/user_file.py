"""A text file of the user's. Saving an edit changes no byte outside the edited span.

Editors see text with `\\n` and no byte order mark. `None` stands for a file that does not exist.
"""

from __future__ import annotations

import codecs
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from kengraph.model.errors import UsageError
from kengraph.model.text import common_prefix_length
from kengraph.sources.replacing import replace_file

_ENCODINGS = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
    b"": "utf-8",
}


class UserFile:
    def __init__(self, root: Path, path: Path) -> None:
        self.path, self._root = path, root
        with explained(path):
            exists = path.exists()
            content = path.read_bytes() if exists else b""
            self._mark = next(filter(content.startswith, _ENCODINGS))
            self._saved = content.removeprefix(self._mark).decode(_ENCODINGS[self._mark], "surrogateescape")
        self.text = self._saved.replace("\r\n", "\n") if exists else None

    def save(self, text: str | None) -> None:
        with explained(self.path):
            if text is None:
                self._delete()
                return
            content = self._mark + self._with_line_ends(text).encode(_ENCODINGS[self._mark], "surrogateescape")
            self.path.parent.mkdir(parents=True, exist_ok=True)
            if self.text is not None and self.path.stat().st_nlink > 1:
                self.path.write_bytes(content)  # replacing the file would part it from its other names
            else:
                replace_file(self.path, content)

    def _with_line_ends(self, new: str) -> str:
        old, saved = self.text or "", self._saved
        start = common_prefix_length(old, new)
        tail = common_prefix_length(old[start:][::-1], new[start:][::-1])
        edited = new[start : len(new) - tail].replace("\n", "\r\n" if "\r" in saved else "\n")
        return saved[: self._offset(start)] + edited + saved[self._offset(len(old) - tail) :]

    def _offset(self, in_text: int) -> int:
        at = 0
        for _ in range(in_text):
            at += 2 if self._saved.startswith("\r\n", at) else 1
        return at

    def _delete(self) -> None:
        self.path.unlink()
        with suppress(OSError):  # at the first folder with anything else in it
            for folder in self.path.relative_to(self._root).parents[:-1]:
                (self._root / folder).rmdir()


@contextmanager
def explained(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise UsageError(f"Cannot change {path}: {error.strerror}. Check its permissions.") from None
    except ValueError as error:
        raise UsageError(f"{path} cannot be read, so kg leaves it as it is: {error}. Correct that.") from None
