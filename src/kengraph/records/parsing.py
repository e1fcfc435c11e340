"""Read the text of a graph.json, in any layout, and keep the position of each record.

The standard library decodes every value. Only the two outer levels are walked here, because it gives no positions.
"""

from __future__ import annotations

import codecs
import json
import re
from collections.abc import Callable, Iterator
from typing import Any, NoReturn

from kengraph.model.errors import RecordsError, UsageError
from kengraph.model.memory import collector_paused
from kengraph.records.collection import Place, Records
from kengraph.records.fields import Record, checked_entity, checked_relationship, node_id_of
from kengraph.records.json_values import value_at
from kengraph.sources.decoding import decode

FORMAT_VERSION = 1
CONFLICT = re.compile(r"(?m)^(?:<{7,}|>{7,}|={7,}|\|{7,})(?: .*)?$")
_BLANK = re.compile(r"[ \t\n]*")
_RESTORE = "Correct that line, or restore the file from git."


def text_of(content: bytes, shown: str) -> str:
    """Decode the file. Unlike for source code, the encoding is not guessed, as a wrong guess would be written back."""
    encoding = "utf-16" if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "utf-8"
    try:
        content.decode(encoding)
    except UnicodeDecodeError as error:
        line = decode(content[: error.start]).count("\n") + 1
        raise RecordsError(f"{shown}:{line}: this is not {encoding.upper()}. Save the file as UTF-8.") from None
    return decode(content)


def parse(text: str, shown: str) -> Records:
    """`shown` names the file in messages. Raises RecordsError."""
    try:
        with collector_paused():
            return _Parser(text, shown, None).records()
    except RecordsError:
        if marker := CONFLICT.search(text):
            line = text.count("\n", 0, marker.start()) + 1
            raise RecordsError(f"{shown}:{line}: the file has a merge conflict. Run `kg merge`.") from None
        raise


def parse_merged(text: str, shown: str, unite: Callable[[Record, Record], Record]) -> Records:
    """Parse the result of a line-based merge: commas may be missing or doubled, and a record may appear twice."""
    return _Parser(text, shown, unite).records()


class _Parser:
    def __init__(self, text: str, shown: str, unite: Callable[[Record, Record], Record] | None) -> None:
        self._text = text
        self._shown = shown
        self._unite = unite
        self._at = 0
        self._bad_record: RecordsError | None = None
        self._line, self._line_start, self._counted = 1, 0, 0

    def records(self) -> Records:
        records = Records()
        names: set[str] = set()
        if not self._next():
            self._fail("the file is empty", "Restore it from git, or delete it to start again.")
        for _ in self._items("{", "}"):
            place, name = self._place(), self._value()
            if not isinstance(name, str) or name in names:
                self._fail(f"{name!r:.60} cannot name a field here", place=place)
            self._expect(":")
            names.add(name)
            if name == "entities":
                self._fill(checked_entity, records.entities, records.entity_places)
            elif name == "relationships":
                self._fill(checked_relationship, records.relationships, records.relationship_places)
            elif name == "version":
                self._check_version(self._value(), place)
            else:
                records.unknown_fields[name] = self._value()
        if self._next():
            self._fail("text follows the end of the graph")
        if "entities" not in names:
            self._fail('the file has no "entities", so it is not a kg records file', "Move it away.", (1, 1))
        if self._bad_record:  # raised last, so that a newer version is reported first, wherever that field is
            raise self._bad_record
        for id_, place in records.entity_places.items():
            if node_id_of(id_) != id_ and node_id_of(id_) in records.entities:
                self._fail(f"the id `{id_}` means the same as `{node_id_of(id_)}`, which is already used", place=place)
        return records

    def _check_version(self, version: object, place: Place) -> None:
        if type(version) is not int or version < 1:
            self._fail(f"{version!r:.60} is not a version", f"Make it {FORMAT_VERSION}.", place)
        if version > FORMAT_VERSION:
            problem = f"the file has version {version}, and this kg reads version {FORMAT_VERSION}"
            self._fail(problem, "Upgrade kengraph.", place)

    def _fill(self, checked: Callable[[Record], Record], records: dict[str, Record], places: dict[str, Place]) -> None:
        if self._next() == "n" and self._value() is None:  # as Go writes an empty list
            return
        start = self._at
        for _ in self._items("[", "]"):
            place, record = self._place(), self._value()
            try:
                record = self._accepted(record, place, checked, places)
            except RecordsError as error:
                self._bad_record = self._bad_record or error
                self._skip_list(start)
                return
            id_ = record["id"]
            records[id_] = self._unite(records[id_], record) if self._unite and id_ in records else record
            places[id_] = place

    def _accepted(
        self, record: Any, place: Place, checked: Callable[[Record], Record], places: dict[str, Place]
    ) -> Record:
        if not isinstance(record, dict):
            self._fail("a record must be a JSON object", place=place)
        try:
            id_ = checked(record)["id"]
        except UsageError as error:
            raise RecordsError(f"{self._shown}:{place[0]}: {error}") from None
        if id_ in places and self._unite is None:
            self._fail(f"`{id_}` is on line {places[id_][0]} too", "`kg merge` merges the two.", place)
        return record

    def _skip_list(self, start: int) -> None:
        """Skip the list with one call, since millions of bad records would take minutes one by one."""
        assert self._bad_record is not None
        try:
            self._at = json.JSONDecoder(object_pairs_hook=len).raw_decode(self._text, start)[1]
        except (ValueError, RecursionError):
            raise self._bad_record from None

    def _items(self, opening: str, closing: str) -> Iterator[None]:
        """Yield at the start of each item, for the caller to read it."""
        self._expect(opening)
        is_first = True
        while True:
            while self._unite and self._next() == ",":
                self._at += 1
            if self._next() == closing:
                self._at += 1
                return
            if not is_first and not self._unite:
                self._expect(",")
                self._next()
            is_first = False
            yield

    def _value(self) -> Any:
        self._next()
        try:
            value, self._at = value_at(self._text, self._at)
        except json.JSONDecodeError as error:
            self._fail(f"this is not JSON: {error.msg.removesuffix(' at')}", place=(error.lineno, error.colno))
        except ValueError as error:
            self._fail(f"this cannot be read: {error}")
        return value

    def _expect(self, sign: str) -> None:
        if self._next() != sign:
            self._fail(f"`{sign}` is missing" if self._next() else "the file ends too early")
        self._at += 1

    def _next(self) -> str:
        """Skip white space, and return the next character without consuming it."""
        if self._text[self._at : self._at + 1] in " \t\n":
            self._at = _BLANK.match(self._text, self._at).end()  # type: ignore[union-attr]
        return self._text[self._at : self._at + 1]

    def _place(self) -> Place:
        if passed := self._text.count("\n", self._counted, self._at):
            self._line += passed
            self._line_start = self._text.rfind("\n", 0, self._at) + 1
        self._counted = self._at
        return self._line, self._at - self._line_start + 1

    def _fail(self, problem: str, advice: str = _RESTORE, place: Place | None = None) -> NoReturn:
        raise RecordsError(f"{self._shown}:{(place or self._place())[0]}: {problem}. {advice}")
