"""How HttpClient is given a method, a URL and a base address."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, cast

from kengraph.code.facts import Op
from kengraph.code.resolve.conventions import Conventions
from kengraph.code.resolve.entities.clients import VERBS, Client, Sent, makers
from kengraph.code.resolve.entities.spots import Spot
from kengraph.code.resolve.entities.tracer import Tracer
from kengraph.code.resolve.memo import memoised
from kengraph.code.resolve.values import first_class
from kengraph.model import paths
from kengraph.model.endpoints import UNKNOWN_TEXT, Manner
from kengraph.model.urls import below_base, has_remote_host

if TYPE_CHECKING:
    from kengraph.code.languages.csharp.semantics import CSharpSemantics

_VERB = "Get|Post|Put|Patch|Delete|Send"
_FORM = "String|Stream|ByteArray|(From|As)Json"
_CALLS = rf"(System\.Net\.Http\.)?HttpClient\.({_VERB})({_FORM})?(Async|AsAsyncEnumerable)?"
_METHOD = re.compile(rf"(?:[\w.]+\.)?HttpMethods?\.((?i:{'|'.join(VERBS)}))")


def _sent(tracer: Tracer, call: Spot, name: str) -> Sent | None:
    first = call.argument(0, "requestUri", "request")
    verb = re.match(_VERB, name)
    if first is None or verb is None:
        return None
    if verb[0] != "Send":
        return Sent([first], verb[0], _bases(tracer, call))
    messages = _messages(tracer, first)
    urls = [url for each in messages if (url := each.argument(1, "requestUri", "RequestUri"))]
    methods = [method for each in messages if (method := each.argument(0, "method", "Method"))]
    return Sent(urls or [first], methods, _bases(tracer, call))


def _sent_in_test(tracer: Tracer, call: Spot, name: str) -> Sent | None:
    """A test's client that names no host is the one that its application's factory made."""
    sent = _sent(tracer, call, name) if paths.is_test(call.unit.path) else None
    texts = (text for spot in (*sent.url, *sent.base) for text in tracer.texts(spot)) if sent else ()
    if sent is None or any(map(has_remote_host, texts)):
        return None
    projects = cast("CSharpSemantics", tracer.resolver.semantics).scopes.projects
    return sent._replace(services=projects.referenced_by(call.unit))


@memoised(())
def _messages(tracer: Tracer, request: Spot) -> tuple[Spot, ...]:
    """Each `new` that makes a request, which a function of the project may return."""
    found: list[Spot] = []
    for call in (source for source in tracer.sources(request) if source.op == Op.CALL):
        if _is_creation(call):
            found.append(call)
        else:
            found += [made for result in tracer.returned(call) for made in _messages(tracer, result)]
    return tuple(dict.fromkeys(found))


def _bases(tracer: Tracer, call: Spot) -> list[Spot]:
    made = makers(tracer, call)
    if found := [base for each in made if (base := each.argument(None, "BaseAddress"))]:
        return found
    creating = (each for each in made if each.method_name == "CreateClient")
    names = {text for each in creating for name in each.operands[1:2] for text in tracer.texts(name)} - {UNKNOWN_TEXT}
    for client, address in (entry.operands for entry in tracer.published("http client")):
        typed = first_class(tracer.value(client))
        is_for_it = not names.isdisjoint(tracer.texts(client)) if names else typed and typed.unit is call.unit
        if is_for_it and paths.can_affect(address.unit.path, call.unit.path):
            found.append(address)
    assigned = [entry.operands[0] for entry in tracer.published("http base address") if entry.unit is call.unit]
    return found or (assigned if len(assigned) == 1 else [])


def _is_creation(call: Spot) -> bool:
    return call.operands[0].op == Op.SPECIAL and call.operands[0].text == "new "


def _text(tracer: Tracer, source: Spot) -> Sequence[str] | None:
    """Of `HttpMethod.Get`, `new HttpMethod(...)` and `new Uri(...)`. Where text is wanted, `new(...)` is one."""
    if source.op == Op.MEMBER:
        return [found[1].upper() for name in tracer.names(source) if (found := _METHOD.fullmatch(name))]
    if source.op != Op.CALL or not _is_creation(source) or not (first := source.argument(0, "uriString")):
        return None
    names_its_type = source.operands[0].operands[0].op != Op.UNKNOWN
    if names_its_type and not tracer.is_named(source, r"(System\.[\w.]*)?(Uri|HttpMethod)"):
        return None
    second = source.argument(1, "relativeUri")
    if second is None or tracer.is_named(second, r"(System\.)?UriKind\b.*"):
        return tracer.texts(first)
    return [below_base(base, path) for base in tracer.texts(first) for path in tracer.texts(second)]


CONVENTIONS = Conventions(
    clients=(Client(_CALLS, _sent_in_test, Manner.TEST, follows_redirects=True), Client(_CALLS, _sent)),
    text=_text,
    string_constants={"System.String.Empty": ""},
)
