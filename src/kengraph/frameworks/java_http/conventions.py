"""What the builder of an `HttpRequest` was given."""

from __future__ import annotations

import re
from collections.abc import Sequence

from kengraph.code.facts import Op
from kengraph.code.resolve.conventions import Conventions
from kengraph.code.resolve.entities.chains import links_of, names_along
from kengraph.code.resolve.entities.spots import Spot
from kengraph.code.resolve.entities.tracer import Tracer
from kengraph.code.resolve.values import UNKNOWN

# A class from a wildcard import has only its short name.
_REQUEST = re.compile(r"(java\.net\.http\.)?HttpRequest\b.*")
_URI = r"(java\.net\.)?UR[IL](\.create)?"


def _text(tracer: Tracer, source: Spot) -> Sequence[str] | None:
    if source.op == Op.CALL:
        is_uri = len(source.operands) == 2 and tracer.is_named(source.operands[0], _URI)
        return tracer.texts(source.operands[1]) if is_uri else None
    if source.op != Op.SPECIAL or not source.text.startswith("built-"):
        return None
    if not any(map(_REQUEST.fullmatch, names_along(tracer, source.operands[0]))):
        return None
    steps = [(link.method_name, link.argument(0)) for link in links_of(tracer, source.operands[0])]
    if source.text == "built-url ":
        return next((tracer.texts(given) for name, given in steps if given and name in ("uri", "newBuilder")), None)
    for name, given in steps:
        if name == "method" and given:
            return tracer.texts(given)
        if name.isupper():
            return [name]
    return ["GET"]


CONVENTIONS = Conventions(text=_text, specials=dict.fromkeys(("built-url", "built-method"), lambda *_: UNKNOWN))
