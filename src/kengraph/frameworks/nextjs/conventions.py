"""How Next.js routes a request, and how its pages lead to each other."""

from __future__ import annotations

from kengraph.code.facts import Op
from kengraph.code.languages.typescript.web.route_paths import brackets
from kengraph.code.resolve.conventions import Conventions
from kengraph.code.resolve.entities.clients import Client, Sent, to_first_argument, to_last_argument
from kengraph.code.resolve.entities.routing import Routing
from kengraph.code.resolve.entities.spots import Spot
from kengraph.code.resolve.entities.tracer import Tracer
from kengraph.frameworks.nextjs.routes import routes_of
from kengraph.model.endpoints import Manner


def _to_url(tracer: Tracer, call: Spot, name: str) -> Sent | None:
    """In `new URL("/login", request.url)`, the path comes first."""
    sources = [source for url in call.arguments[:1] for source in tracer.sources(url)]
    made = [each for each in sources if each.op == Op.CALL and tracer.is_named(each, r"globalThis\.URL")]
    return Sent([url for each in made for url in each.operands[1:2]] or call.arguments[:1], "GET")


_ROUTING: Routing = Routing(
    declarers="next", expanded=lambda handlers, stated: routes_of(handlers, stated, _ROUTING), syntax=brackets
)
CONVENTIONS = Conventions(
    routing=_ROUTING,
    clients=(
        Client(r"next/(navigation\.(permanentR|r)edirect|server\.NextResponse\.redirect)", _to_url, Manner.REDIRECT),
        Client(r"next\.NextApiResponse\.redirect", to_last_argument, Manner.REDIRECT),
        Client(r"next/link|next/(navigation|router)\.useRouter\.(push|replace)", to_first_argument, Manner.LINK),
    ),
)
