"""How NestJS routes a request, and how a test sends one to an application of its own."""

from __future__ import annotations

from kengraph.code.languages.typescript.web.agents import AGENT_VERB, applications, by_agent
from kengraph.code.languages.typescript.web.route_paths import colons_and_groups
from kengraph.code.resolve.conventions import Conventions
from kengraph.code.resolve.entities.clients import Client, Sent
from kengraph.code.resolve.entities.routing import Routing
from kengraph.code.resolve.entities.spots import Spot
from kengraph.code.resolve.entities.tracer import Tracer
from kengraph.frameworks.nest.applications import applications_around
from kengraph.frameworks.nest.decorators import PACKAGE
from kengraph.frameworks.nest.middleware import Target
from kengraph.frameworks.nest.routes import global_prefixes, routes_of
from kengraph.model.endpoints import UNKNOWN_TEXT, Manner, without_query


def _without_global_prefix(tracer: Tracer, call: Spot, name: str) -> Sent | None:
    """A test's application is not set up by `main.ts`, so its paths often lack the global prefix."""
    servers = (source for each in applications(tracer, call) for source in tracer.sources(each))
    sent = by_agent(tracer, call, name) if any(each.method_name == "getHttpServer" for each in servers) else None
    if sent is None:
        return None
    path = next((without_query(text) for url in sent.url for text in tracer.texts(url)), "")
    target, around = Target(None, name.upper(), path), applications_around(tracer, call.unit.path)
    prefixes = [prefix for each in around for prefix in global_prefixes(tracer, each, target)]
    texts = [text.strip("/") for prefix in prefixes for text in tracer.texts(prefix)]
    is_needed = texts and not any(UNKNOWN_TEXT in text or f"{path}/".startswith(f"/{text}/") for text in texts)
    return sent._replace(base=prefixes) if is_needed else None


_ROUTING: Routing = Routing(
    declarers=PACKAGE + "(Get|Post|Put|Patch|Delete|Head|Options|Search|All|Sse)",
    expanded=lambda handlers, stated: routes_of(handlers, stated, _ROUTING),
    syntax=colons_and_groups,
    is_ordered=True,
    middleware_methods=("use", "canActivate", "intercept", "transform", "catch"),
)
CONVENTIONS = Conventions(
    routing=_ROUTING, clients=(Client(rf"supertest.*{AGENT_VERB}", _without_global_prefix, Manner.TEST),)
)
