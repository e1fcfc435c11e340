"""Work out the text of a string, through constants, concatenation, formatting and the project's own functions."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from itertools import count, islice, product
from typing import TYPE_CHECKING

from kengraph.code.facts import Op, spelling
from kengraph.code.resolve.entities.spots import Spot
from kengraph.code.resolve.memo import memoised
from kengraph.code.resolve.values import MAX_ALTERNATIVES
from kengraph.model.endpoints import UNKNOWN_TEXT, named_url

if TYPE_CHECKING:
    from kengraph.code.resolve.entities.tracer import Tracer

_MAX_TEXT = 500
_FORMATTERS = re.compile(r"[Ff]ormat(ted)?!?|[Ss]printf")
_CONVERTERS = frozenset({"toString", "ToString", "to_string", "to_s", "as_str", "trim", "strip"})
_PERCENT_FIELD = re.compile(r"%(?:\((\w+)\))?[-+0-9.]*[sdivrq]")
_BRACE_FIELD = re.compile(r"(?<!\{)\{([\w.\[\]]*)(?:[:!][^{}]*)?\}")


class Strings:
    def __init__(self, tracer: Tracer) -> None:
        self.memo = tracer.memo
        self._tracer = tracer
        self._resolver = tracer.resolver

    @memoised((UNKNOWN_TEXT,))
    def texts(self, spot: Spot) -> tuple[str, ...]:
        """Return the possible texts of a string, or of the strings in a list. Fully known texts are preferred."""
        found = list({text: None for source in self._tracer.sources(spot) for text in self._of_source(source)})
        partly_known = [text for text in found if text != UNKNOWN_TEXT]
        return tuple([text for text in found if UNKNOWN_TEXT not in text] or partly_known or found)[:MAX_ALTERNATIVES]

    def _of_source(self, source: Spot) -> Sequence[str]:
        if source.op == Op.TEXT:
            return [source.text]
        if source.op == Op.JOINED and source.text == "%":
            template, given = source.operands[0], source.operands[-1]
            return self._formatted(template, _PERCENT_FIELD, given.operands if given.op == Op.TUPLE else [given])
        if source.op == Op.JOINED:
            return joined_texts([self.texts(part) for part in source.operands])
        if source.items:
            return [text for item in source.items for text in self.texts(item)]
        for text_of in self._resolver.text_hooks:
            if texts := text_of(self._tracer, source):
                return texts
        if source.op == Op.CALL:
            return self._of_call(source) or [UNKNOWN_TEXT]
        known = self._resolver.string_constants
        return [known[name] for name in self._tracer.names(source) if name in known] or [UNKNOWN_TEXT]

    def _of_call(self, call: Spot) -> Sequence[str]:
        tracer, (callee, *arguments) = self._tracer, call.operands
        if arguments and any(tracer.is_named(callee, routing.reversers) for routing in self._resolver.routings):
            return [named_url(name) for name in self.texts(arguments[0]) if UNKNOWN_TEXT not in name]
        if tracer.frames(call):
            return [text for spot in tracer.returned(call) for text in self.texts(spot)]
        called = call.method_called
        name = spelling(called.name if called else callee.text)
        if called and name in _CONVERTERS and not arguments:
            return self.texts(called.receiver)
        if not _FORMATTERS.fullmatch(name):
            return []
        if called and self.texts(called.receiver) != (UNKNOWN_TEXT,):
            arguments.insert(0, called.receiver)
        if not arguments:
            return []
        template, *given = arguments
        return self._formatted(template, _field_syntax(self.texts(template), given), given)

    def _formatted(self, template: Spot, field: re.Pattern[str], given: list[Spot]) -> list[str]:
        by_name = {argument.text: argument for argument in given if argument.op == Op.KEYWORD}
        by_name |= {str(at): argument for at, argument in enumerate(given) if argument.op != Op.KEYWORD}

        def texts_of(name: str) -> Sequence[str]:
            argument = by_name.get(name)  # a list or a dictionary is not formatted as one of its items
            is_single = argument and not any(source.items for source in self._tracer.sources(argument))
            return self.texts(argument) if argument and is_single else ()

        return [text for each in self.texts(template) for text in _filled(field.split(each), texts_of)]


def _field_syntax(templates: Sequence[str], given: list[Spot]) -> re.Pattern[str]:
    """A URL may hold what looks like the other kind of field: `%20d` in a query, or `{id}` that its client fills."""
    keywords = {argument.text for argument in given if argument.op == Op.KEYWORD}
    braced = (name for template in templates for name in _BRACE_FIELD.findall(template))
    fills_braces = any(not name or name.isdigit() or name in keywords for name in braced)
    return _PERCENT_FIELD if not fills_braces and any(map(_PERCENT_FIELD.search, templates)) else _BRACE_FIELD


def _filled(pieces: list[str | None], texts_of: Callable[[str], Sequence[str]]) -> list[str]:
    """`pieces` are literal texts, with the name of a field between each two."""
    positions = map(str, count())
    parts: list[Sequence[str]] = []
    for at, piece in enumerate(pieces):
        is_field = at % 2 == 1
        parts.append(texts_of(piece or next(positions)) if is_field else [piece or ""])
    return joined_texts(parts)


def joined_texts(parts: Sequence[Sequence[str]], separator: str = "") -> list[str]:
    """Each way to join one alternative of each part."""
    choices = product(*[texts or (UNKNOWN_TEXT,) for texts in parts])
    return [
        text if len(text) <= _MAX_TEXT else UNKNOWN_TEXT
        for text in map(separator.join, islice(choices, MAX_ALTERNATIVES))
    ]
