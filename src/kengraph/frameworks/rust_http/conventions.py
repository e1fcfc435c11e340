"""How each client takes its URL and its method."""

from __future__ import annotations

import re
from collections.abc import Sequence

from kengraph.code.facts import SENT
from kengraph.code.flags import Flag
from kengraph.code.resolve.conventions import Conventions
from kengraph.code.resolve.entities.clients import ANY_VERB, VERBS, Client, Sent, by_verb, has_no_host
from kengraph.code.resolve.entities.spots import Spot
from kengraph.code.resolve.entities.tracer import Tracer, listed_for
from kengraph.code.resolve.evaluation import Argument
from kengraph.code.resolve.resolver import Resolver
from kengraph.code.resolve.values import External, Instance, Value, one
from kengraph.model.endpoints import UNKNOWN_TEXT, Manner
from kengraph.model.paths import is_test

_HTTP = ("http", "axum.http", "hyper", "hyper.http", "reqwest")
_REQUEST = rf"((axum\.|hyper\.)?http(\.request)?|hyper|axum\.extract)\.(Request\.(builder|{ANY_VERB})|Builder\.new)"
_REQWEST = rf"reqwest(\.blocking)?\.(get|Client(\.new|\.default)?\.({ANY_VERB}|request))"
_STARTED_SERVER = re.compile(r"(http://)?\{\?\}(:\{\?\})?/|http://(localhost|127\.0\.0\.1)\b")
_CLIENT = re.compile(r"(reqwest(?:\.blocking)?\.Client)(?:\.(builder)|(Builder)\.(\w+)|\.(?:clone|unwrap|expect))")
_KEEPS_TEXT = frozenset({"to_owned", "into", "clone", "parse", "unwrap", "expect", "as_ref"})
_TEXT_TYPES = r".*\.(String|Url|Uri)"
_CONVERSIONS = ("dispatch from", "dispatch parse", "dispatch from_static")


def _built(tracer: Tracer, call: Spot, name: str) -> Sent | None:
    if name in VERBS:
        return by_verb(tracer, call, name)
    url, method = call.argument(None, "uri"), call.argument(None, "method")
    return Sent([url], [method] if method else "GET") if url else None


def _to_own_router(tracer: Tracer, call: Spot, name: str) -> Sent | None:
    """With no host, a request cannot be sent anywhere else."""
    sent = _built(tracer, call, name)
    return sent if sent and has_no_host(tracer, sent.url[0]) else None


def _from_unit_test(tracer: Tracer, call: Spot, name: str) -> Sent | None:
    """A test in a source file has no path that shows it. Its requests go to a server that it has started."""
    sent, outermost = by_verb(tracer, call, name), call
    while outermost.frame:
        outermost = outermost.frame.call
    unit = outermost.unit
    if sent is None or is_test(unit.path) or not all(map(_STARTED_SERVER.match, tracer.texts(sent.url[0]))):
        return None
    senders = filter(None, map(unit.declaration, unit.names(SENT)))
    calls = (each.expression for test in senders if test.has(Flag.TEST) for each in listed_for(test, SENT))
    return sent if outermost.expression in calls else None


def _text(tracer: Tracer, source: Spot) -> Sequence[str] | None:
    """A conversion stands for the text that it is made from."""
    called, given = source.method_called, source.argument(0)
    if called and called.name in _KEEPS_TEXT and UNKNOWN_TEXT not in (texts := tracer.texts(called.receiver)):
        return texts
    if given and (callee := source.operands[0]).text in _CONVERSIONS:
        return tracer.texts(given) if tracer.is_named(callee.operands[0], _TEXT_TYPES) else None
    return None


def _result(_: Resolver, callee: External, __: list[Argument]) -> Value | None:
    """A guess adds no edges, so a built client can stand for the `Result` that it comes in."""
    if not (found := _CLIENT.fullmatch(callee.name)):
        return None
    is_builder = found[2] or (found[3] and found[4] != "build")
    return one(Instance(External(found[1] + ("Builder" if is_builder else "")), is_guess=True))


CONVENTIONS = Conventions(
    clients=(
        Client(_REQUEST, _to_own_router, Manner.TEST),
        Client(_REQUEST, _built),
        Client(_REQWEST, _from_unit_test, Manner.TEST, follows_redirects=True),
        Client(_REQWEST, follows_redirects=True),
    ),
    text=_text,
    string_constants={f"{crate}.Method.{verb.upper()}": verb.upper() for crate in _HTTP for verb in VERBS},
    external_result=_result,
)
