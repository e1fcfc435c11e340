"""How Laravel's tests, redirects, URL helpers and `Http` facade make requests."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from kengraph.code.facts import Op, spelling
from kengraph.code.flags import Flag
from kengraph.code.resolve.entities.clients import ANY_VERB, Client, Sent, by_verb
from kengraph.code.resolve.entities.spots import Spot
from kengraph.code.resolve.entities.tracer import Tracer
from kengraph.code.resolve.framework_queries import own_functions
from kengraph.code.resolve.resolver import Resolver
from kengraph.code.resolve.values import UNKNOWN, Atom, External, Instance, Type, Value, class_of, one
from kengraph.frameworks.laravel.classes import external_method, full_name, instance_of
from kengraph.frameworks.laravel.services import FACADE
from kengraph.model import paths
from kengraph.model.endpoints import UNKNOWN_TEXT, Manner, named_url

_TEST_CASE = "Illuminate.Foundation.Testing.TestCase"
_BROWSER_KIT = "Laravel.BrowserKitTesting.TestCase"
_PENDING = "Illuminate.Http.Client.PendingRequest"
_TEST_CASES = frozenset({_TEST_CASE, _BROWSER_KIT, "Orchestra.Testbench.TestCase", "Laravel.Lumen.Testing.TestCase"})
_SENDS = rf"{ANY_VERB}(Json)?|json|call|visit|visitRoute"
_PREPARES_A_TEST = re.compile(
    r"actingAs(Guest)?|be|from(Route)?|followingRedirects|flush(Headers|Session)|session|disableCookieEncryption|seed"
    r"|with(out)?(Headers?|Token|BasicAuth|Session|(Unencrypted)?Cookies?|Credentials|ServerVariables|Middleware"
    r"|ExceptionHandling|Precognition|Vite|Mix)"
)
_PREPARES_A_REQUEST = re.compile(
    r"with\w+|as[A-Z]\w+|accept\w*|attach|baseUrl|contentType|\w*[tT]imeout|retry|throw\w*"
)
_HTTP = rf"({FACADE}Http|{re.escape(_PENDING)})"
_REDIRECTOR = rf"(redirect|{FACADE}Redirect|Illuminate\.Routing\.Redirector)"
_GENERATOR = rf"(url|{FACADE}URL|Illuminate\.(Contracts\.)?Routing\.UrlGenerator)"
_BY_NAME = r"(route|signedRoute|temporarySignedRoute)"
_REDIRECTS = rf"redirect|{_REDIRECTOR}\.(to|intended|guest|secure|action)"
_MAKES_A_URL = rf"url|secure_url|action|{_GENERATOR}\.(to|secure|action)"
_NAMES = frozenset({"redirect", "to", "intended", "guest", "secure", "action", "url", "secure_url"})
REVERSERS = rf"route|{_GENERATOR}\.{_BY_NAME}"


def client_member(atom: Atom, bases: set[str], name: str) -> Value | None:
    """The methods of a test case and of a pending request that return their object, so that chains resolve."""
    method = spelling(name)
    if name == method:
        return None
    if _PENDING in bases and _PREPARES_A_REQUEST.fullmatch(method):
        return external_method(_PENDING, method, one(atom))
    own = class_of(atom)
    is_helper = own is not None and own.kind == "trait" and paths.is_test(own.unit.path)
    owner = min(bases & _TEST_CASES, default=_TEST_CASE if is_helper else None)
    if owner and _PREPARES_A_TEST.fullmatch(method):
        return external_method(owner, method, one(instance_of(atom))).marked(is_helper)
    return external_method(owner, method, UNKNOWN).marked(is_helper) if owner and re.fullmatch(_SENDS, method) else None


def external_result(callee: External) -> Value | None:
    owner, _, method = callee.name.rpartition(".")
    if owner == "Pest.Laravel" and _PREPARES_A_TEST.fullmatch(method):
        return one(Instance(External(_TEST_CASE)))
    if owner in ("Http", "Illuminate.Support.Facades.Http") and _PREPARES_A_REQUEST.fullmatch(method):
        return one(Instance(External(_PENDING)))
    return None


def action_name(resolver: Resolver, controller: Atom, action: str) -> str:
    """A second name of each route, by which `action([Posts::class, 'show'])` finds it."""
    own = class_of(controller)
    return f"{full_name(resolver, own)}@{action}" if own else ""


def text_of_url(tracer: Tracer, source: Spot) -> Sequence[str] | None:
    """The path in `url('about')` and `redirect('about')` is relative to the root, and not to the page."""
    name = spelling(source.operands[0].text) if source.op == Op.CALL else ""
    if name not in _NAMES or not (given := source.argument(0)):
        return None
    if not any(re.fullmatch(f"{_REDIRECTS}|{_MAKES_A_URL}", each) for each in _callee_names(tracer, source)):
        return None
    if name != "action":
        return [text if text.startswith(("/", "{")) or ":" in text else f"/{text}" for text in tracer.texts(given)]
    parts = [
        part for whole in tracer.sources(given) for item in whole.items or [whole] for part in tracer.sources(item)
    ]
    action = next((part.text for part in parts if part.op == Op.TEXT), "__invoke")
    controllers = (atom for part in parts for atom in tracer.value(part).of_kind(Type))
    return [named_url(action_name(tracer.resolver, each, action)) for each in controllers] or [UNKNOWN_TEXT]


def _callee_names(tracer: Tracer, call: Spot) -> list[str]:
    makers = (name for maker in islice(_earlier(tracer, call), 1) for name in tracer.names(maker.operands[0]))
    return [*tracer.names(call.operands[0]), *(f"{maker}.{spelling(call.operands[0].text)}" for maker in makers)]


def _earlier(tracer: Tracer, call: Spot) -> Iterator[Spot]:
    """The calls before this one in its chain, nearest first."""
    seen = {call}
    while called := call.method_called:
        calls = [source for source in tracer.sources(called.receiver) if source.op == Op.CALL and source not in seen]
        if not calls:
            return
        seen.add(call := calls[0])
        yield call


def _earlier_named(tracer: Tracer, call: Spot, name: str) -> list[Spot]:
    return [each for each in _earlier(tracer, call) if spelling(each.operands[0].text) == name]


def _by_test(tracer: Tracer, call: Spot, name: str) -> Sent | None:
    if name.startswith("visit"):
        url = call.argument(0)
        return Sent([url], "GET", follows_redirects=True, is_route_name=name == "visitRoute") if url else None
    verb = name.removesuffix("Json")
    takes_method = verb in ("json", "call")
    method, url = call.argument(0, "$method"), call.argument(1 if takes_method else 0, "$uri")
    follows = bool(_earlier_named(tracer, call, "followingRedirects"))
    return Sent([url], [method] if method and takes_method else verb, follows_redirects=follows) if url else None


def _by_declaring_helper(tracer: Tracer, call: Spot, name: str) -> Sent | None:
    """A test's trait may declare `abstract function json`, which the test case that uses it then supplies."""
    if not paths.is_test(call.unit.path):
        return None
    methods = own_functions(tracer.value(call.callee))
    is_declared = any(method.has(Flag.ABSTRACT) and method.owner and method.owner.kind == "trait" for method in methods)
    return _by_test(tracer, call, name) if is_declared else None


def _by_facade(tracer: Tracer, call: Spot, name: str) -> Sent | None:
    bases = [base for each in _earlier_named(tracer, call, "baseUrl") if (base := each.argument(0))]
    return (sent := by_verb(tracer, call, name)) and sent._replace(base=bases[:1])


def _to_own_text(_: Tracer, call: Spot, __: str) -> Sent | None:
    return Sent([call], "GET") if call.argument(0) else None


def _to_route(_: Tracer, call: Spot, __: str) -> Sent | None:
    return Sent([name], "GET", is_route_name=True) if (name := call.argument(0, "$route")) else None


_TESTERS = "|".join(map(re.escape, (*sorted(_TEST_CASES), "Pest.Laravel", "Laravel.Dusk.Browser", "test")))
CLIENTS = (
    Client(rf"({_TESTERS})\.({_SENDS})", _by_test, Manner.TEST),
    Client(
        rf"to_route|{_REDIRECTOR}\.{_BY_NAME}|(response|Livewire\.Component)\.redirect(To)?Route",
        _to_route,
        Manner.REDIRECT,
    ),
    Client(_REDIRECTS, _to_own_text, Manner.REDIRECT),
    Client(_MAKES_A_URL, lambda _, call, __: Sent([call], ""), Manner.LINK),
    Client(rf"{_HTTP}\.({ANY_VERB}|send)", _by_facade),
    Client(rf".+\.(json|call|({ANY_VERB})Json)", _by_declaring_helper, Manner.TEST),
)
