"""Read what a call of a wrapper states outright, for wrappers that build the request in ways that cannot be traced."""

from __future__ import annotations

import re

from kengraph.code.facts import UNKNOWN_EXPR, spelling
from kengraph.code.resolve.entities.clients import VERBS, Sent
from kengraph.code.resolve.entities.spots import Frame, Spot, parameter_name
from kengraph.code.resolve.entities.tracer import Tracer

URL_PARAMETER = re.compile(r"(?i)\W*(\w*(url|uri|path)|endpoint|route)")
_METHOD_PARAMETER = re.compile(r"(?i)\w*method|verb")


def stated_by(tracer: Tracer, frame: Frame) -> Sent:
    """The wrapper may put anything before the path, so the base is unknown."""
    name = spelling(frame.function.name).lower()
    url = _given(tracer, frame, URL_PARAMETER, "url", "path", "endpoint")
    method = _given(tracer, frame, _METHOD_PARAMETER, "method") or (name if name in VERBS else "")
    return Sent(url, method, [Spot(frame.call.unit, UNKNOWN_EXPR)])


def _given(tracer: Tracer, frame: Frame, parameter: re.Pattern[str], *keys: str) -> list[Spot]:
    arguments = frame.call.arguments
    named = [each for at, each in enumerate(arguments) if parameter.fullmatch(parameter_name(frame.function, at))]
    options = (tracer.option(argument, key) for key in keys for argument in arguments)
    return named[:1] or next(filter(None, options), [])
