"""Turn compiled rules into bytes and back, for a cache. Their patterns stay text: tree-sitter cannot save a query.

The bytes hold Python code, so a cache must be as trusted as the program that reads it.
"""

from __future__ import annotations

import marshal
import os
import re
import sys
from collections.abc import Mapping
from functools import cache, partial
from hashlib import blake2b
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from kengraph.tsg import runtime
from kengraph.tsg.compiler import Vocabulary
from kengraph.tsg.needles import Needles
from kengraph.tsg.stanza import CompiledStanza, StanzaCode
from kengraph.tsg.syntax import Global, Location, Stanza

_HELPERS = (runtime.annotate, runtime.expect, runtime.print_values, runtime.scan, runtime.ValueSet, bool, list)


class Cache(Protocol):
    def get(self, key: bytes) -> bytes | None: ...
    def put(self, key: bytes, value: bytes) -> None: ...


class Compiled(NamedTuple):
    globals: list[Global]
    patterns: list[Stanza]  # their bodies may be left out
    needles: list[Needles]  # for each pattern
    stanzas: list[CompiledStanza]


def key_of(files: Mapping[str, str], vocabulary: Vocabulary) -> bytes:
    """Digest all that compiling depends on. Functions are stored by name, so their code does not count."""
    inputs = sys.version, _own_digest(), list(files.items()), [sorted(names) for names in vocabulary]
    return blake2b(ascii(inputs).encode(), digest_size=20).digest()


def encode(compiled: Compiled, vocabulary: Vocabulary) -> bytes:
    names = {id(function): name for name, function in vocabulary.functions.items()}

    def encode_code(code: StanzaCode) -> bytes:
        objects = {name: _described(value, names) for name, value in code.objects.items()}
        return marshal.dumps((code.bytecode, objects, [tuple(at) for at in code.locations]))

    return marshal.dumps(
        (
            [(tuple(at), *rest) for at, *rest in compiled.globals],
            [(tuple(at), *rest) for at, *rest, _body in compiled.patterns],
            compiled.needles,
            [encode_code(stanza.code) for stanza in compiled.stanzas],
        )
    )


def decode(content: bytes, vocabulary: Vocabulary) -> Compiled:
    declared, heads, needles, codes = marshal.loads(content)
    patterns = [Stanza(Location(*at), query, captures, predicates, []) for at, query, captures, predicates in heads]
    return Compiled(
        [Global(Location(*at), *rest) for at, *rest in declared],
        patterns,
        needles,
        [
            CompiledStanza(pattern.at, partial(_decode_code, code, vocabulary))
            for pattern, code in zip(patterns, codes, strict=True)
        ],
    )


def _decode_code(content: bytes, vocabulary: Vocabulary) -> StanzaCode:
    bytecode, described, locations = marshal.loads(content)
    objects = {name: _restored(kind, detail, vocabulary) for name, (kind, detail) in described.items()}
    return StanzaCode(bytecode, objects, [Location(*at) for at in locations])


def _described(value: Any, function_names: Mapping[int, str]) -> tuple[str, object]:
    if id(value) in function_names:
        return "function", function_names[id(value)]
    if isinstance(value, Location):
        return "location", tuple(value)
    if isinstance(value, tuple):
        return "expressions", [expression.pattern for expression in value]
    if isinstance(value, type) and issubclass(value, runtime.GraphNode):
        return "node", tuple(vars(value)["origin"])
    return "helper", _HELPERS.index(value)


def _restored(kind: str, detail: Any, vocabulary: Vocabulary) -> object:
    match kind:
        case "function":
            return vocabulary.functions[detail]
        case "location":
            return Location(*detail)
        case "expressions":
            return tuple(map(re.compile, detail))
        case "node":
            return runtime.node_class(Location(*detail))
    return _HELPERS[detail]


@cache
def _own_digest() -> str:
    folder = Path(__file__).parent
    sources = ((folder / name).read_bytes() for name in sorted(os.listdir(folder)) if name.endswith(".py"))
    return blake2b(b"\0".join(sources)).hexdigest()
