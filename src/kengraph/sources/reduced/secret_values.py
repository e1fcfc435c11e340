"""Blank the secret values in configuration and other text, and keep every other byte and every line.

No format is parsed, since these files are often templates, fragments or invalid. The ways to write a name beside its
value are few, and are shared by YAML, JSON, TOML, INI, properties, XML, connection strings and command lines.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import TypeAlias

from kengraph.sources.reduced.secret_names import HINTS, Secrecy, is_secret, secrecy_of
from kengraph.sources.reduced.tokens import token_spans

BLANK = "***"
_MAX_DEPTH = 20  # of brackets; without it, each unclosed one would be followed to the end of the file
_Span: TypeAlias = tuple[int, int]


def _pattern(text: str) -> re.Pattern[str]:
    return re.compile(text, re.ASCII | re.MULTILINE)


_NAME = r"(?P<name>[\w.-]{1,100}+)"
_STRING = r""""(?:\\.|[^"\\])*+"|'(?:''|[^'])*+'"""
_ASSIGNED = _pattern(rf"""(?<![\w.-]){_NAME}(?:\\?["'])?\]?[ \t]*+(?:=>|[:?]?=|:(?!:|//))[ \t]*+""")
_QUOTED = _pattern(rf"""(?s)(?P<long>\"\"\"|''').*?(?P=long)|{_STRING}""")
_QUOTED_WORD = _pattern(r"""(["'])[^\s"'<>{}]{4,}\1""")
_CLOSING_QUOTE = _pattern(r"""["'](?:[ \t]*\r?$|[,)}\]]\s|[ \t]+[#%/])""")
_PLAIN = _pattern(r"(?:\\\r?\n|[^\r\n])*")
_IN_LINE = _pattern(r"""(?:\$?\{[^{}\r\n]{0,200}\}|[^;"\r\n])*""")
_IN_FLOW = _pattern(r"(?:\$\{[^{}\r\n]{0,200}\}|[^,}\r\n])*")
_FLOW_PIECE = _pattern(rf"""(?P<value>{_STRING}|[^\s"',:=\[\]{{}}]++)(?P<is_name>\s*[:=])?|[\[\]{{}}]""")
_LINE = _pattern(r"\n(?P<indent>[ \t]*+)(?P<item>- +)?(?P<rest>[^\r\n]*)")
_NESTED_NAME = _pattern(r"""["']?[\w./-]+["']?:(?:[ \t]+|(?=\r?$))""")
_LINE_START = _pattern(r"""[ \t#;-]*(?:export )?["']?""")
_OPENS_BLOCK = _pattern(r"(?:[&!]\S+[ \t]*)*(?:#.*)?")
_SECTION = _pattern(rf"^\[{_NAME}\][ \t\r]*(?P<body>(?:\n(?!\[).*)*)")
_KUBERNETES_SECRET = _pattern(r"""\bkind["']?: *["']?Secret\b""")
_DOCUMENT = _pattern(r"(?s).+?(?:^---|\Z)")
_XML_TEXT = r"(?P<value><!\[CDATA\[(?s:.{0,10000}?)\]\]>|[^<]*+)"
_LABEL = rf"""\b(?i:name|key)=["'](?:[\w.]{{1,100}}:)*{_NAME}["']"""
_IN_MARKUP = [
    _pattern(rf"<(?:\w+:)?{_NAME}(?<!<key)(?:\s[^<>]*)?(?<!/)>{_XML_TEXT}</"),
    _pattern(rf"{_LABEL}[^<>]{{0,200}}(?<!/)>(?:\s*<value>)?{_XML_TEXT}</"),
    _pattern(rf"""{_LABEL}[^<>]{{0,200}}?\s(?i:value)=(?P<value>"[^"]*"|'[^']*')"""),
    _pattern(rf"""\s(?i:value)=(?P<value>"[^"]*"|'[^']*')[^<>]{{0,200}}?{_LABEL}"""),
    _pattern(rf"<(?:key|name)>{_NAME}</\w+>\s*<(?:string|data|value)>{_XML_TEXT}"),
]
_ENTRY_NAME = rf"""\b(?i:name|key|ParameterKey)["']?: *["']?{_NAME}["']?"""
_ENTRY_VALUE = r"""["']?(?i:value|ParameterValue)["']?: *"""
_NAMED_ENTRY = _pattern(rf"{_ENTRY_NAME},?\s+{_ENTRY_VALUE}|{_ENTRY_NAME.replace('<name>', '<other>')},{_ENTRY_VALUE}")
_AFTER_SPACE = [
    _pattern(rf"""(?<!\S)--{_NAME}(?:[ \t]+|["'], *)(?P<value>{_STRING}|[^\s"'-]\S*)"""),
    _pattern(rf"""^[ \t]*+{_NAME}[ \t]++(?P<value>"[^"\n]*"|[^\s=:]\S*+);?[ \t\r]*$"""),
]


def without_tokens(text: str) -> str:
    return _blanked(text, token_spans(text))


def without_quoted_secrets(text: str) -> str:
    """Reduce a page or a schema, where a value with no quotes is an expression or a type."""
    spans = list(token_spans(text))
    for found in _ASSIGNED.finditer(text) if _has_hint(text) else ():
        if secrecy_of(found["name"]) == Secrecy.CERTAIN and (value := _QUOTED_WORD.match(text, found.end())):
            spans += _scalar(text, value.span(), Secrecy.POSSIBLE)
    return _blanked(text, spans)


def without_secret_values(text: str) -> str:
    text = without_tokens(text)
    return _blanked(text, _value_spans(text)) if _has_hint(text) else text


def _has_hint(text: str) -> bool:
    return any(map(text.lower().__contains__, HINTS))


def _value_spans(text: str) -> Iterator[_Span]:
    for document in _DOCUMENT.finditer(text):
        is_kubernetes_secret = bool(_KUBERNETES_SECRET.search(document[0]))
        yield from _assigned_spans(text, document.span(), ("data", "stringData") if is_kubernetes_secret else ())
    for section in _SECTION.finditer(text):
        if secrecy_of(section["name"]) == Secrecy.CERTAIN:
            for found in _ASSIGNED.finditer(text, *section.span("body")):
                yield from _value_after(text, found, Secrecy.POSSIBLE)
    for found in _NAMED_ENTRY.finditer(text):
        if secrecy := secrecy_of(found["name"] or found["other"]):
            yield from _value_after(text, found, secrecy)
    for pattern in _IN_MARKUP if "<" in text else ():
        for found in pattern.finditer(text):
            yield from _scalar(text, found.span("value"), secrecy_of(found["name"]))
    for pattern in _AFTER_SPACE:
        for found in pattern.finditer(text):
            if secrecy_of(found["name"]) == Secrecy.CERTAIN:
                yield from _scalar(text, found.span("value"), Secrecy.CERTAIN)


def _assigned_spans(text: str, within: _Span, secret_maps: tuple[str, ...]) -> Iterator[_Span]:
    done = 0
    for found in _ASSIGNED.finditer(text, *within):
        name = found["name"]
        if found.start() >= done and (secrecy := Secrecy.CERTAIN if name in secret_maps else secrecy_of(name)):
            # A map called `token` may configure tokens and hold none, so there each value is judged by its form.
            in_map = Secrecy.CERTAIN if name in secret_maps else Secrecy(secrecy - 1)
            spans = list(_value_after(text, found, secrecy, in_map))
            yield from spans
            if len(spans) == 1 and "\n" not in text[found.end() : spans[0][1]]:
                done = spans[0][1] if text[found.end()] not in "[{" else done


def _value_after(text: str, name: re.Match[str], secrecy: Secrecy, in_map: Secrecy = Secrecy.NONE) -> Iterator[_Span]:
    start = name.end()
    recent = text[max(0, name.start() - 200) : name.start()]
    before = recent.rpartition("\n")[2]
    starts_line = _LINE_START.fullmatch(before) is not None
    if _CLOSING_QUOTE.match(text, start) and (before + name[0]).count(text[start]) % 2:
        return  # the name ends a string, as in the label "New password:"
    if quoted := _QUOTED.match(text, start):
        yield from _scalar(text, quoted.span(), secrecy)
    elif text.startswith(("[", "{"), start) and not text.startswith(("{{", "{%"), start) and not before.endswith(";"):
        yield from _flow_spans(text, start, secrecy if text[start] == "[" else in_map)
    else:
        in_flow = not starts_line and before.rstrip(" \"'").endswith(("{", ","))
        value = (_PLAIN if starts_line else _IN_FLOW if in_flow else _IN_LINE).match(text, start)
        assert value
        opens_block = _OPENS_BLOCK.fullmatch(value[0]) is not None and text[name.start() : start].rstrip()[-1] == ":"
        if not opens_block or (value[0].startswith("!") and " " not in value[0]):
            yield from _scalar(text, value.span(), secrecy)
        if starts_line or "\n" in name[0]:
            column = len(name[0].rpartition("\n")[2].partition("v")[0]) if "\n" in name[0] else len(before)
            yield from _block_spans(text, value.end(), column, secrecy, in_map if opens_block else None)


def _block_spans(text: str, start: int, column: int, secrecy: Secrecy, in_map: Secrecy | None) -> Iterator[_Span]:
    """Find the values on the lines that are indented below a name. `in_map` is None if they continue one value."""
    for line in _LINE.finditer(text, start):
        is_item = line["item"] and in_map is not None
        if line["rest"] and len(line["indent"]) + bool(is_item) <= column:
            return
        if in_map is not None and (name := _NESTED_NAME.match(text, line.start("rest"))):
            secrecy = in_map
            yield from _scalar(text, (name.end(), line.end()), in_map)
        else:
            yield from _scalar(text, line.span("rest"), secrecy)


def _flow_spans(text: str, start: int, secrecy: Secrecy) -> Iterator[_Span]:
    """Find the values between a bracket and its partner."""
    depth = 0
    for piece in _FLOW_PIECE.finditer(text, start) if secrecy else ():
        if not piece["value"]:
            depth += 1 if piece[0] in "[{" else -1
            if not 0 < depth <= _MAX_DEPTH:
                return
        elif not piece["is_name"]:
            yield from _scalar(text, piece.span("value"), secrecy)


def _scalar(text: str, span: _Span, secrecy: Secrecy) -> Iterator[_Span]:
    """Yield a value's span, without its quotes, if it is a secret."""
    written = text[span[0] : span[1]]
    value = written.strip().strip("\"'")
    if value not in ("|", ">", "|-", ">-") and is_secret(value, secrecy):
        start = span[0] + written.index(value)
        yield start, start + len(value)


def _blanked(text: str, spans: Iterable[_Span]) -> str:
    parts, done = [], 0
    for start, end in sorted(spans, key=lambda span: (span[0], -span[1])):
        if end > done:
            line_ends = re.findall(r"\r?\n[ \t]*", text[max(start, done) : end])
            parts += [text[done:start], BLANK * (start >= done), *line_ends]
            done = end
    return "".join([*parts, text[done:]])
