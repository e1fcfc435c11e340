"""The calls with which a Playwright test visits a page or sends a request."""

from __future__ import annotations

import re

from kengraph.code.resolve.conventions import Conventions
from kengraph.code.resolve.entities.clients import ANY_VERB, Client, Sent, by_verb, to_first_argument
from kengraph.code.resolve.entities.spots import Spot
from kengraph.code.resolve.entities.tracer import Tracer
from kengraph.code.resolve.evaluation import Argument
from kengraph.code.resolve.resolver import Resolver
from kengraph.code.resolve.values import External, Role, Value, one
from kengraph.model.endpoints import Manner
from kengraph.model.urls import has_remote_host

_PACKAGE = r"(@playwright/test|playwright(-core|/test)?)"
_TEST = re.compile(rf"{_PACKAGE}(\.(test|default))?(\.(only|skip|fixme|fail|(before|after)(Each|All)))?")
_FIXTURES = "@playwright/test.fixtures"
_CALLS = rf"{_PACKAGE}\.([\w.]*\.)?([Pp]age\.goto|(request|APIRequestContext)\.({ANY_VERB}|fetch))"


def _fixtures(_: Resolver, __: str, operands: list[Argument]) -> Value | None:
    is_test = any(_TEST.fullmatch(callee.name) for callee in operands[0].value().of_kind(External))
    return one(External(_FIXTURES, Role.GUESS)) if is_test else operands[1].value()


def _extended(_: Resolver, callee: External, __: list[Argument]) -> Value | None:
    """A project's own `test`, with more fixtures, still has Playwright's."""
    is_extension = callee.name.endswith(".extend") and _TEST.fullmatch(callee.name.removesuffix(".extend"))
    return one(External("@playwright/test.test", Role.GUESS)) if is_extension else None


def _anywhere(tracer: Tracer, call: Spot, name: str) -> Sent | None:
    if name not in ("goto", "fetch"):
        return by_verb(tracer, call, name)
    methods = [method for options in call.arguments[1:2] for method in tracer.option(options, "method")]
    return (sent := to_first_argument(tracer, call, name)) and sent._replace(method=methods or "GET")


def _to_own_application(tracer: Tracer, call: Spot, name: str) -> Sent | None:
    sent = _anywhere(tracer, call, name)
    return None if not sent or any(has_remote_host(text) for url in sent.url for text in tracer.texts(url)) else sent


CONVENTIONS = Conventions(
    clients=(Client(_CALLS, _to_own_application, Manner.TEST, True), Client(_CALLS, _anywhere, Manner.NETWORK, True)),
    specials={"playwright-fixtures": _fixtures},
    external_result=_extended,
)
