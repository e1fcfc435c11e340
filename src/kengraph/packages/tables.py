"""Read TOML and JSON, with the position of each key and item.

Parsers keep no positions. So the standard library decides what a text means, and a scan of the text, which is then
known to be valid, finds where each part is written.
"""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, TypeAlias

from kengraph.model.toml import TomlError, load_toml
from kengraph.packages.reading import value_at
from kengraph.packages.statements import MAX_DEPTH, TOO_DEEP, InvalidManifestError, Named, Place

_Path: TypeAlias = tuple[str | int, ...]
_TOKEN = re.compile(
    r"(?s)#[^\n]*|\"{3}(?:\\.|[^\\])*?\"{3,5}|'{3}.*?'{3,5}"
    r"""|"(?:\\.|[^"\\])*+"|'[^']*+'|[\w-]+|\S|\n"""
)


class Entry(NamedTuple):
    """A value in a document. Looking up a missing key, or a value of the wrong type, gives an empty result."""

    value: Any
    path: _Path
    places: dict[_Path, Place]

    def at(self, *keys: str) -> Entry:
        return Entry(value_at(self.value, *keys), (*self.path, *keys), self.places)

    def members(self) -> list[Entry]:
        return [self.at(key) for key in self.value] if isinstance(self.value, dict) else []

    def items(self) -> list[Entry]:
        listed = self.value if isinstance(self.value, list) else []
        return [Entry(value, (*self.path, position), self.places) for position, value in enumerate(listed)]

    @property
    def key(self) -> str:
        return str(self.path[-1])

    @property
    def text(self) -> str:
        return self.value if isinstance(self.value, str) else ""

    def named(self, name: str) -> Named:
        return Named(name, self.places.get(self.path, Place(1, 1)))


def read_toml(text: str) -> Entry:
    try:
        return Entry(load_toml(text), (), _Scan(text, _toml_key).of_toml())
    except TomlError as error:
        raise InvalidManifestError(f"it is not valid TOML ({error})", error.line) from None


def read_json(text: str) -> Entry:
    try:
        return Entry(json.loads(text), (), _Scan(text, json.loads).of_json())
    except ValueError as error:
        reason = f"it is not valid JSON ({getattr(error, 'msg', 'a number is too long')})"
        raise InvalidManifestError(reason, getattr(error, "lineno", 1)) from None
    except RecursionError:
        raise InvalidManifestError(TOO_DEEP, 1) from None


def _toml_key(quoted: str) -> str:
    return str(load_toml(f"key = {quoted}")["key"])


class _Scan:
    def __init__(self, text: str, unquoted: Callable[[str], str]) -> None:
        self._tokens = _tokens(text)
        self._unquoted = unquoted
        self._places: dict[_Path, Place] = {}
        self._advance()

    def of_json(self) -> dict[_Path, Place]:
        self._value(())
        return self._places

    def of_toml(self) -> dict[_Path, Place]:
        table: _Path = ()
        while self._skip("\n"):
            if self._token == "[":
                self._skip("[")
                table = self._key(())
                self._skip("]")
            else:
                self._pair(table)
        return self._places

    def _pair(self, table: _Path) -> None:
        path = self._key(table)
        self._skip("\n")
        self._advance()
        self._value(path)

    def _key(self, path: _Path) -> _Path:
        while True:
            path = (*path, self._unquoted(self._token) if self._token.startswith(("'", '"')) else self._token)
            self._check_depth(path)
            self._places.setdefault(path, self._place)
            self._advance()
            if self._token != ".":
                return path
            self._advance()

    def _value(self, path: _Path) -> None:
        self._check_depth(path)
        if (opening := self._skip("\n")) not in ("[", "{"):
            while self._token not in ("", "\n", ",", "]", "}"):
                self._advance()
            return
        self._advance()
        position = 0
        while self._skip("\n", ",") not in ("", "]", "}"):
            if opening == "{":
                self._pair(path)
            else:
                self._places[*path, position] = self._place
                self._value((*path, position))
                position += 1
        self._advance()

    def _check_depth(self, path: _Path) -> None:
        if len(path) > MAX_DEPTH:
            raise InvalidManifestError(TOO_DEEP, self._place.line)

    def _skip(self, *tokens: str) -> str:
        while self._token in tokens:
            self._advance()
        return self._token

    def _advance(self) -> None:
        self._token, self._place = next(self._tokens, ("", Place(1, 1)))


def _tokens(text: str) -> Iterator[tuple[str, Place]]:
    line, line_start = 1, 0
    for token in _TOKEN.finditer(text):
        if token[0][0] != "#":
            yield token[0], Place(line, token.start() - line_start + 1)
        if "\n" in token[0]:
            line, line_start = line + token[0].count("\n"), text.rfind("\n", 0, token.end()) + 1
