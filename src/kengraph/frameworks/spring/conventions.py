"""The annotations with which Spring declares a route, its clients, and the terms that its rules state."""

from kengraph.code.facts import in_space
from kengraph.code.resolve.conventions import Conventions
from kengraph.code.resolve.entities.clients import VERBS
from kengraph.code.resolve.entities.routing import Routing
from kengraph.code.resolve.values import UNKNOWN
from kengraph.frameworks.spring import interceptors, urls
from kengraph.frameworks.spring.clients import CLIENTS
from kengraph.frameworks.spring.derived_queries import queried_fields
from kengraph.frameworks.spring.path_patterns import path_patterns

CONVENTIONS = Conventions(
    specials={"derived-query": queried_fields, **dict.fromkeys(("spring-view", "spring-declared"), lambda *_: UNKNOWN)},
    clients=CLIENTS,
    text=urls.text_of_url,
    string_constants={f"org.springframework.http.HttpMethod.{verb.upper()}": verb for verb in VERBS},
    routing=Routing(
        declarers=r"org\.springframework\.web\.bind\.annotation\.(Request|Get|Post|Put|Patch|Delete)Mapping",
        syntax=path_patterns,
        covering=interceptors.covering,
        middleware_methods=tuple(in_space(name, "call") for name in interceptors.METHODS),
    ),
)
