"""The calls with which SuperTest and Chai HTTP send a request."""

from kengraph.code.languages.typescript.web.agents import AGENT_VERB, by_agent
from kengraph.code.resolve.conventions import Conventions
from kengraph.code.resolve.entities.clients import Client
from kengraph.code.resolve.evaluation import Argument
from kengraph.code.resolve.resolver import Resolver
from kengraph.code.resolve.values import External, Role, Value, one
from kengraph.model.endpoints import Manner

_SUPERTEST = r"supertest(-session|/lib/agent)?(\.default)?(\.(agent|Agent|SuperTest|SuperAgentTest|TestAgent))?"
_CHAI = r"chai(-http)?(\.default)?\.request(\.(execute|agent))?"
# What a call returns, so that a client is still known in a variable, behind a helper or after `keepOpen`.
_RESULTS = {
    **dict.fromkeys(("supertest", "supertest.default", "supertest.agent"), "supertest.Agent"),
    **dict.fromkeys(("chai.request", "chai.request.agent", "chai.request.execute"), "chai.request.agent"),
    **dict.fromkeys(("chai-http.request.execute", "chai-http.request.agent"), "chai.request.agent"),
    "chai.request.agent.keepOpen": "chai.request.agent",
    "chai.use": "chai",
}


def _result(_: Resolver, callee: External, __: list[Argument]) -> Value | None:
    return one(External(_RESULTS[callee.name], Role.GUESS)) if callee.name in _RESULTS else None


CONVENTIONS = Conventions(
    clients=(
        Client(_SUPERTEST + AGENT_VERB, by_agent, Manner.TEST),
        Client(_CHAI + AGENT_VERB, by_agent, Manner.TEST, follows_redirects=True),
    ),
    external_result=_result,
)
