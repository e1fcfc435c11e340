"""Read the calls of test clients that are made for one application, as in `request(app).get(path)`."""

from __future__ import annotations

from kengraph.code.resolve.entities.clients import ANY_VERB, Sent, by_verb, makers
from kengraph.code.resolve.entities.spots import Spot
from kengraph.code.resolve.entities.tracer import Tracer

AGENT_VERB = rf"\.({ANY_VERB}|del)"


def applications(tracer: Tracer, call: Spot) -> list[Spot]:
    """What the client was made for: an application, a server or a URL."""
    return [given for maker in makers(tracer, call) if (given := maker.argument(0))]


def by_agent(tracer: Tracer, call: Spot, name: str) -> Sent | None:
    sent = by_verb(tracer, call, "delete" if name == "del" else name)
    bases = [each for each in applications(tracer, call) if any("/" in text for text in tracer.texts(each))]
    return sent and sent._replace(base=bases)
