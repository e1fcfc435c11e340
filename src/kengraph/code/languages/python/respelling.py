"""Blank the defaults of type parameters, which are newer than the grammar."""

from __future__ import annotations

import re
from typing import Any

from kengraph.code.languages.blanking import blanked
from kengraph.code.languages.workarounds import Workaround, apply_workarounds

_GROUP = rb"[\[(](?:[^\[\]()]|[\[(](?:[^\[\]()]|[\[(][^\[\]()]*[\])])*+[\])])*+[\])]"  # brackets, up to three deep
_DEFAULT = re.compile(rb"=(?:[^\[\](),]|%b)*+" % _GROUP)


def _without_defaults(type_parameters: bytes) -> bytes:
    return _DEFAULT.sub(lambda default: blanked(default[0]), type_parameters)


_WORKAROUNDS: tuple[Workaround, ...] = tuple(
    (rb"%b \w+\[((?:[^\[\]()=]|%b)*+=(?:[^\[\]()]|%b)*+)\]" % (keyword, _GROUP, _GROUP), _without_defaults)
    for keyword in (b"def", b"class", b"type")  # one pattern each, since a fixed start is found much faster
)


def respelled(source: bytes, parser: Any) -> bytes:
    return apply_workarounds(source, parser, _WORKAROUNDS)
