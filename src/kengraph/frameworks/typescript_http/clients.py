"""How each client sends a request."""

from __future__ import annotations

from kengraph.code.facts import UNKNOWN_EXPR, Op
from kengraph.code.languages.typescript.web.usage import required_in
from kengraph.code.resolve.entities.clients import (
    ANY_VERB,
    UNDECLARED,
    Client,
    Reader,
    Sent,
    by_verb,
    stated_by_rules,
    to_argument,
)
from kengraph.code.resolve.entities.spots import Spot, parameter_name
from kengraph.code.resolve.entities.tracer import Tracer, traced
from kengraph.code.resolve.entities.wrappers import URL_PARAMETER
from kengraph.code.resolve.values import Closure, Function, Instance
from kengraph.frameworks.typescript_http.arguments import arguments, method_in, url_and_options, verb_of
from kengraph.frameworks.typescript_http.instances import base_of
from kengraph.model import paths
from kengraph.model.endpoints import Manner

GLOBAL = r"globalThis\.((window|self|global|globalThis)\.)?"
_FETCH = rf"{GLOBAL}fetch|(node-fetch|cross-fetch|(isomorphic-)?unfetch|isomorphic-fetch|undici)(\.(default|fetch))?"
_AXIOS = rf"({GLOBAL}|{UNDECLARED})?(red)?axios(\.default)?(\.Axios(Instance|Static)?)?(\.({ANY_VERB}(Form)?|request))?"
_KY = rf"(ky|ky-universal|got)(\.(default|got))?(\.(KyInstance|Got))?(\.{ANY_VERB})?"
_OFETCH = r"ofetch\.(ofetch|\$fetch|\$Fetch)(\.raw)?"
_NUXT = rf"({UNDECLARED}|(#app|#imports|nuxt/app)\.)(\$fetch(\.raw)?|use(Lazy)?Fetch)"
_SUPERAGENT = rf"superagent(-[\w-]+)?(\.default)?(\.(agent|SuperAgent\w*))?\.({ANY_VERB}|del)"
_ANGULAR = r"@angular/common/http\."
_JQUERY = rf"(jquery(\.default)?|({GLOBAL}|{UNDECLARED})(\$|jQuery))\.(ajax|get|getJSON|post)"
_PLUGGED_IN = rf"{UNDECLARED}\$(axios|http)(\.\$?({ANY_VERB}|request))?"


def _fetch(tracer: Tracer, call: Spot, _: str) -> Sent | None:
    given = arguments(call)
    if not given:
        return None
    for source in tracer.sources(given[0]):
        if source.op == Op.CALL and source.argument(0) and tracer.is_named(source, rf"{GLOBAL}Request"):
            return Sent(source.operands[1:2], method_in(tracer, given[1:2] + source.operands[2:3]))
    return Sent(_unwrapped(tracer, given[0]), method_in(tracer, given[1:2]))


def _unwrapped(tracer: Tracer, url: Spot) -> list[Spot]:
    """A hook may be given a function that returns the URL."""
    closures = [source for source in tracer.sources(url) if source.op == Op.CALLABLE]
    named = [each.declaration for each in tracer.value(url).of_kind(Function)]
    returned = [spot for function in named for spot in traced(function.unit, function.key)]
    return [closure.operands[0] for closure in closures] + returned or [url]


def _with_base(read: Reader) -> Reader:
    def with_base(tracer: Tracer, call: Spot, name: str) -> Sent | None:
        called = call.method_called
        is_method = called and (verb_of(name.removesuffix("Form")) or name in ("request", "raw"))
        client = called.receiver if called and is_method else call.callee
        sent = read(tracer, call, name.removesuffix("Form"))
        return sent and sent._replace(base=base_of(tracer, call, client))

    return with_base


def _like_fetch(tracer: Tracer, call: Spot, name: str) -> Sent | None:
    return (sent := _fetch(tracer, call, name)) and sent._replace(method=verb_of(name) or sent.method)


def _where_used(read: Reader, *libraries: str) -> Reader:
    """For a name that a framework supplies with no import."""

    def where_used(tracer: Tracer, call: Spot, name: str) -> Sent | None:
        required = (required_in(tracer.resolver, folder) for folder in paths.ancestors(call.unit.path))
        return read(tracer, call, name) if any(each.intersection(libraries) for each in required) else None

    return where_used


def _superagent(tracer: Tracer, call: Spot, name: str) -> Sent | None:
    """The library is itself a function of a URL, or of a method and a URL."""
    given = arguments(call)
    if verb_of(name) or len(given) < 2:
        return Sent(given[:1], verb_of(name) or "GET")
    return Sent(given[1:2], given[:1])


def _resource(tracer: Tracer, call: Spot, _: str) -> Sent | None:
    for wanted in (each for given in call.arguments[:1] for each in _unwrapped(tracer, given)):
        described = tracer.option(wanted, "url")
        return Sent(described, method_in(tracer, [wanted])) if described else Sent([wanted], "GET")
    return None


def _jquery(tracer: Tracer, call: Spot, name: str) -> Sent | None:
    return url_and_options(tracer, call, name, ("method", "type"))


def _swr(tracer: Tracer, call: Spot, _: str) -> Sent | None:
    """A key need not be a URL. It is taken for one if it has a slash."""
    keys = [
        source for given in call.arguments[:1] for key in _unwrapped(tracer, given) for source in tracer.sources(key)
    ]
    urls = [url for key in keys for url in key.items[:1] or [key] if any("/" in text for text in tracer.texts(url))]
    is_mutation = tracer.is_named(call.callee, r"swr/mutation.*")
    is_computed = any(_unwrapped(tracer, given) != [given] for given in call.arguments[:1])
    # A fetcher is given a computed key's result, which is no argument of this call.
    return Sent(urls, "" if is_mutation else "GET", sender=None if is_computed else call.argument(1))


def _by_interface(tracer: Tracer, call: Spot, name: str) -> Sent | None:
    """The project's own interface with `get(url)` and `post(url)` stands for a client, whose base is unknown."""
    for method in (each.declaration for each in tracer.value(call.callee).of_kind(Function)):
        owner = method.owner
        if owner and owner.kind == "interface" and URL_PARAMETER.fullmatch(parameter_name(method, 0)):
            has_verbs = all(tracer.resolver.members.find(Instance(owner), verb) for verb in ("get", "post"))
            given = (atom for argument in call.arguments[1:] for atom in tracer.value(argument).options)
            if has_verbs and not any(type(atom) in (Closure, Function) for atom in given):  # as a router would be
                return Sent(call.arguments[:1], name, [Spot(call.unit, UNKNOWN_EXPR)])
    return None


CLIENTS = tuple(
    Client(calls, read, Manner.PAGE, follows_redirects=True)
    for calls, read in (
        (_FETCH, _fetch),
        (rf"{UNDECLARED}fetch", _where_used(_fetch, "@sveltejs/kit")),
        (_AXIOS, _with_base(url_and_options)),
        (_PLUGGED_IN, _where_used(_with_base(url_and_options), "axios", "@nuxtjs/axios", "vue-resource", "angular")),
        (f"{_KY}|{_OFETCH}", _with_base(_like_fetch)),
        (_NUXT, _where_used(_with_base(_like_fetch), "nuxt")),
        (rf"{_SUPERAGENT}|superagent(\.default)?", _superagent),
        (rf"{_ANGULAR}HttpClient\.({ANY_VERB}|request)", by_verb),
        (rf"{_ANGULAR}httpResource(\.(text|blob))?", _resource),
        (_JQUERY, _jquery),
        (r"swr(/(immutable|infinite|mutation))?(\.default)?", _swr),
        (rf"openapi-fetch(\.(default|Client))?\.{ANY_VERB.upper()}", _with_base(by_verb)),
        (r"openapi-react-query(\.default)?\.(use(Suspense|Infinite)?Query|useMutation|queryOptions)", by_verb),
        (r"@reduxjs/toolkit/query(/react)?\.(createApi|Api\.injectEndpoints)", stated_by_rules),
        (rf"{GLOBAL}XMLHttpRequest\.open", by_verb),
        (rf"{GLOBAL}EventSource", to_argument(0, method="GET")),
        (rf"{GLOBAL}WebSocket", to_argument(0, method="WEBSOCKET")),
        (rf"{GLOBAL}navigator\.sendBeacon", to_argument(0, method="POST")),
        (rf"@nuxtjs/axios\.NuxtAxiosInstance\.\$?{ANY_VERB}", _with_base(url_and_options)),
        (rf".+\.{ANY_VERB}", _by_interface),
    )
)
