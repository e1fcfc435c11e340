"""Find the base URL of a client: in its call, where it was made, or in its defaults."""

from __future__ import annotations

from kengraph.code.facts import UNKNOWN_EXPR, Op
from kengraph.code.languages.typescript.web.options import origins
from kengraph.code.resolve.entities.spots import Spot
from kengraph.code.resolve.entities.tracer import Tracer
from kengraph.code.resolve.memo import memoised
from kengraph.code.resolve.values import Module
from kengraph.frameworks.typescript_http.arguments import arguments, first_option

_BASE_KEYS = ("baseURL", "baseUrl", "prefixUrl", "prefix")
_LIBRARY = r"(globalThis\.(window\.)?)?(axios|redaxios|ky|ky-universal|got|ofetch)(\.(default|ofetch|\$fetch))?"
_GLOBALS = ("axios", "$fetch", "useFetch", "useLazyFetch")
_MAX_EXTENSIONS = 4  # of a client that is made from another


def base_of(tracer: Tracer, call: Spot, client: Spot) -> list[Spot]:
    """A client that cannot be traced has an unknown base, since it may be another party's."""
    return first_option(tracer, arguments(call), *_BASE_KEYS[:3]) or _of_client(tracer, client, 0)


def _of_client(tracer: Tracer, client: Spot, depth: int) -> list[Spot]:
    found = []
    for source in _makers(tracer, client):
        if stated := _defaults(tracer, source):
            found += stated
        elif _is_library(tracer, source):
            continue
        elif source.op != Op.CALL or tracer.frames(source) or depth == _MAX_EXTENSIONS:
            found.append(Spot(client.unit, UNKNOWN_EXPR))
        else:
            found += _given_to(tracer, source, depth)
    return found


def _given_to(tracer: Tracer, maker: Spot, depth: int) -> list[Spot]:
    options, called = maker.arguments[:1], maker.method_called
    if stated := first_option(tracer, options, *_BASE_KEYS):
        return stated
    if not all(tracer.lacks(holder, key) for holder in options for key in _BASE_KEYS):
        return [Spot(maker.unit, UNKNOWN_EXPR)]
    return _of_client(tracer, called.receiver, depth + 1) if called else []


@memoised(())
def _makers(tracer: Tracer, client: Spot) -> tuple[Spot, ...]:
    """The sources of a client, also behind the project's own factories and default exports."""
    found: list[Spot] = []
    for source in origins(tracer, client):
        if source.op == Op.CALL and (results := tracer.returned(source)):
            found += [maker for result in results for maker in _makers(tracer, result)]
        else:
            found += _exported(tracer, source) or [source]
    return tuple(dict.fromkeys(found))


def _exported(tracer: Tracer, imported: Spot) -> list[Spot]:
    if imported.op != Op.SPECIAL or not imported.text.startswith(("default", "require")):
        return []
    files = {module.path for module in tracer.value(imported.operands[0]).of_kind(Module) if module.unit}
    exports = tracer.published("exported client") if files else ()
    return [entry.operands[0] for entry in exports if entry.unit.path in files]


def _is_library(tracer: Tracer, source: Spot) -> bool:
    return tracer.is_named(source, _LIBRARY) or (source.op == Op.LOOKUP and source.text in _GLOBALS)


def _defaults(tracer: Tracer, client: Spot) -> list[Spot]:
    """What `defaults.baseURL` is set to: on this instance, or on axios itself in this service."""
    found = []
    for entry in tracer.published("axios base"):
        owner, base = entry.operands
        for maker in _makers(tracer, owner):
            are_axios = _is_axios(tracer, maker) and _is_axios(tracer, client)
            is_shared = are_axios and tracer.service_of(entry.unit.path) == tracer.service_of(client.unit.path)
            is_same = maker.op == Op.CALL and (maker.unit, maker.expression) == (client.unit, client.expression)
            if is_shared or is_same:
                found.append(base)
    return found


def _is_axios(tracer: Tracer, source: Spot) -> bool:
    return tracer.is_named(source, r".*axios(\.default)?") or source.text == "axios"
