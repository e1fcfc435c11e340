"""How each of Python's HTTP clients sends a request."""

from __future__ import annotations

from kengraph.code.facts import Op
from kengraph.code.languages.python.clients import flag_given, makers_of_receiver
from kengraph.code.resolve.entities.clients import ANY_VERB, Client, Sent, by_verb
from kengraph.code.resolve.entities.spots import Spot
from kengraph.code.resolve.entities.tracer import Tracer
from kengraph.model import paths
from kengraph.model.endpoints import Manner

_HTTPX = r"httpx\.(\w+\.)*(Async)?Client"
_AIOHTTP = r"aiohttp\.(client\.)?ClientSession"
SESSIONS = rf"{_HTTPX}|{_AIOHTTP}|requests\.(sessions\.)?[Ss]ession"
_SENDS = rf"({ANY_VERB}|request|stream)"


def _over_a_network(tracer: Tracer, call: Spot, name: str) -> Sent | None:
    bases = (_base_of(tracer, maker) for maker in makers_of_receiver(tracer, call))
    return (sent := by_verb(tracer, call, name)) and sent._replace(base=list(filter(None, bases)))


def _base_of(tracer: Tracer, maker: Spot) -> Spot | None:
    return maker.argument(0 if tracer.is_named(maker.operands[0], _AIOHTTP) else None, "base_url")


def _to_an_application(tracer: Tracer, call: Spot, name: str) -> Sent | None:
    makers = [each for each in makers_of_receiver(tracer, call) if tracer.is_named(each.operands[0], _HTTPX)]
    makers = [each for each in makers or _made_for_tests(tracer, call.unit.path) if _has_application(tracer, each)]
    if not (makers and (sent := by_verb(tracer, call, name))):
        return None
    bases = [given for each in makers if (given := each.argument(None, "base_url"))]
    known_bases = [base for base in bases if all(text.startswith("http") for text in tracer.texts(base))]
    return sent._replace(base=known_bases, follows_redirects=flag_given(tracer, "follow_redirects", call, *makers))


def _made_for_tests(tracer: Tracer, file: str) -> list[Spot]:
    """A test that is handed a client probably has one of those that the nearest files of tests make."""
    entries = tracer.published_in(tracer.service_of(file), "httpx clients") if paths.is_test(file) else ()
    own = [each for each in entries if paths.is_test(each.unit.path)]
    return paths.nearest(file, [(each.unit.path, each.operands[0]) for each in own])


def _has_application(tracer: Tracer, maker: Spot) -> bool:
    transport = maker.argument(None, "transport")
    made = [source for source in tracer.sources(transport) if source.op == Op.CALL] if transport else []
    is_direct = any(tracer.is_named(each.operands[0], r"httpx\.(\w+\.)*[AW]SGITransport") for each in made)
    return is_direct or maker.argument(None, "app") is not None


def _by_urllib(tracer: Tracer, call: Spot, name: str) -> Sent | None:
    """A `Request` counts where it is made, since `urlopen` is then given no text."""
    method, data = call.argument(None, "method"), call.argument(None if name == "urlretrieve" else 1, "data")
    url = call.argument(0, "url")
    return Sent([url], [method] if method else "POST" if data else "GET") if url else None


CLIENTS = (
    Client(rf"{_HTTPX}\.{_SENDS}", _to_an_application, Manner.TEST),
    Client(rf"({SESSIONS}|requests(\.api)?|httpx|aiohttp)\.{_SENDS}", _over_a_network),
    Client(r"urllib\.request\.(urlopen|urlretrieve|Request)", _by_urllib),
)
