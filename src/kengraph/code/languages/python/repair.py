"""Close the brackets that an unfinished edit left open. The parser would let one swallow the definitions below it."""

from __future__ import annotations

import re

_TOKEN = re.compile(
    rb"""(?P<comment>\#[^\n]*)
    | (?P<statement>^[ \t]*(?:(?:async[ ]+)?def|class|return|raise|import|while|with|try)\b|^[ \t]*@\w)
    | \"{3}(?:[^\\]|\\.)*?(?:\"{3}|\Z) | '{3}(?:[^\\]|\\.)*?(?:'{3}|\Z)
    | "(?:[^"\\\n]|\\.)*"? | '(?:[^'\\\n]|\\.)*'? | \w+ | \S""",
    re.VERBOSE | re.MULTILINE | re.DOTALL,
)
_CLOSERS = {b"(": b")", b"[": b"]", b"{": b"}"}


def with_brackets_closed(source: bytes) -> bytes:
    """A `def` or a `return` cannot be in an expression, so brackets still open there are closed just before it."""
    parts, copied_to, code_end = [], 0, 0
    pending: list[bytes] = []
    for token in _TOKEN.finditer(source):
        if token["statement"] and pending:
            parts += [source[copied_to:code_end], *reversed(pending)]
            copied_to, pending = code_end, []
        elif token[0] in _CLOSERS:
            pending.append(_CLOSERS[token[0]])
        elif pending and token[0] == pending[-1]:
            pending.pop()
        code_end = code_end if token["comment"] else token.end()
    return b"".join([*parts, source[copied_to:code_end], *reversed(pending), source[code_end:]])
