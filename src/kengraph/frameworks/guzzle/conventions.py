"""How Guzzle takes a request's method, URL and base."""

from __future__ import annotations

from kengraph.code.facts import Op
from kengraph.code.resolve.conventions import Conventions
from kengraph.code.resolve.entities.clients import ANY_VERB, Client, Sent, by_verb
from kengraph.code.resolve.entities.spots import Spot
from kengraph.code.resolve.entities.tracer import Tracer


def _by_client(tracer: Tracer, call: Spot, name: str) -> Sent | None:
    made = tracer.sources(call.method_called.receiver) if call.method_called else ()
    bases = [source.operands[1] for source in made if source.op == Op.SPECIAL and source.text == "guzzle-client "]
    return (sent := by_verb(tracer, call, name.removesuffix("Async"))) and sent._replace(base=bases)


CONVENTIONS = Conventions(
    clients=(Client(rf"GuzzleHttp\.Client(Interface)?\.({ANY_VERB}|request)(Async)?", _by_client),),
    specials={"guzzle-client": lambda _, __, operands: operands[0].value()},
)
