"""Spring's HTTP clients and test clients, and REST Assured."""

from __future__ import annotations

import re

from kengraph.code.resolve.entities.chains import links_of, names_along
from kengraph.code.resolve.entities.clients import (
    ANY_VERB,
    VERBS,
    Client,
    Reader,
    Sent,
    stated_by_rules,
    to_first_argument,
)
from kengraph.code.resolve.entities.routing import NO_NAME
from kengraph.code.resolve.entities.spots import Spot
from kengraph.code.resolve.entities.tracer import Tracer
from kengraph.frameworks.spring.names import SPRING
from kengraph.model import paths
from kengraph.model.endpoints import Manner

_MOCK_MVC = rf"{SPRING}(MockMvc(RequestBuilders)?|RestDocumentationRequestBuilders)\.({ANY_VERB}|multipart|request)"
_TEMPLATE_METHODS = rf"\.({ANY_VERB}(For(Object|Entity|Location|Headers|Allow))?|exchange|execute)"
_REST_ASSURED = r"(io|com\.jayway)\.restassured\."
_SENDS_ASSURED = re.compile(rf"{_REST_ASSURED}(?!response\.|path\.).*")
_READS_RESPONSE = frozenset({"extract", "jsonPath", "xmlPath", "andReturn", "thenReturn", *VERBS})
_SETS_BASE = frozenset({"baseUrl", "rootUri", "create"})
_REDIRECTING = rf"{SPRING}RedirectView|(jakarta|javax)\.servlet\.http\.\w+\.sendRedirect"
_DECLARING = rf"{SPRING}(FeignClient|(Http|Get|Post|Put|Patch|Delete)Exchange)"


def _by_mock_mvc(tracer: Tracer, call: Spot, name: str) -> Sent | None:
    first, second = call.argument(0, "urlTemplate", "uri"), call.argument(1)
    if first and second and name in ("request", "multipart") and not any("/" in text for text in tracer.texts(first)):
        return Sent([second], [first])
    return Sent([first], "POST" if name == "multipart" else name) if first else None


def _by_template(tracer: Tracer, call: Spot, name: str) -> Sent | None:
    url, method = call.argument(0, "url"), call.argument(1, "method")
    if url is None:
        return None
    if name not in ("exchange", "execute"):
        return Sent([url], name.partition("For")[0], _bases(tracer, call))
    for link in links_of(tracer, url):  # it may be a `RequestEntity`
        if link.method_name in VERBS and tracer.is_named(link.operands[0], rf"{SPRING}RequestEntity\.\w+"):
            return Sent(link.arguments[:1], link.method_name, _bases(tracer, call))
    return Sent([url], [method] if method else "", _bases(tracer, call))


def _by_chain(types: str) -> Reader:
    """Read `client.get().uri(url)` and `client.method(verb).uri(url)`."""
    pattern = re.compile(rf"{SPRING}({types})(\..*)?")

    def read(tracer: Tracer, call: Spot, name: str) -> Sent | None:
        if not (url := call.argument(0)) or not any(map(pattern.fullmatch, names_along(tracer, call))):
            return None
        for link in links_of(tracer, call):
            if (step := link.method_name) in VERBS or step == "method":
                return Sent([url], link.arguments[:1] if step == "method" else step, _bases(tracer, call))
        return Sent([url], "", _bases(tracer, call))

    return read


def _by_rest_assured(tracer: Tracer, call: Spot, name: str) -> Sent | None:
    """Its responses have a `get` too, which takes a path into the JSON."""
    if not (url := call.argument(0)) or not paths.is_test(call.unit.path):
        return None
    earlier = links_of(tracer, call)[1:]
    if any(link.method_name in _READS_RESPONSE for link in earlier):
        return None
    if not any(map(_SENDS_ASSURED.fullmatch, names_along(tracer, call))):
        return None
    return Sent([url], name, [base for link in earlier if link.method_name == "basePath" for base in link.arguments])


def _bases(tracer: Tracer, call: Spot) -> list[Spot]:
    """The one in the client's own chain, or else the only one that its file sets."""
    given = [base for link in links_of(tracer, call) if link.method_name in _SETS_BASE for base in link.arguments[:1]]
    in_file = [entry.operands[0] for entry in tracer.published("spring base url") if entry.unit is call.unit]
    return given[:1] or (in_file if len(in_file) == 1 else [])


CLIENTS = (
    Client(_MOCK_MVC, _by_mock_mvc, Manner.TEST),
    Client(rf"{SPRING}TestRestTemplate{_TEMPLATE_METHODS}", _by_template, Manner.TEST, follows_redirects=True),
    Client(rf"{SPRING}Rest(Template|Operations){_TEMPLATE_METHODS}", _by_template),
    Client(NO_NAME, _by_chain("WebTestClient|RestTestClient|MockMvcTester"), Manner.TEST, chained=("uri",)),
    Client(NO_NAME, _by_chain("WebClient|RestClient"), chained=("uri",)),
    Client(rf"{_REST_ASSURED}.*\.{ANY_VERB}", _by_rest_assured, Manner.TEST, follows_redirects=True, chained=VERBS),
    Client(_REDIRECTING, to_first_argument, Manner.REDIRECT),
    Client(_DECLARING, stated_by_rules),
)
