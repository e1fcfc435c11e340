"""How FastAPI and Starlette route a request, and how their test client sends one."""

from kengraph.code.languages.python.clients import entered, flag_given, makers_of_receiver
from kengraph.code.resolve.addresses import project_address
from kengraph.code.resolve.conventions import Conventions
from kengraph.code.resolve.entities.clients import ANY_VERB, VERBS, Client, Sent, by_verb, to_first_argument
from kengraph.code.resolve.entities.handlers import Handlers
from kengraph.code.resolve.entities.routing import Handler, Route, Routing, StatedRoute
from kengraph.code.resolve.entities.spots import Spot
from kengraph.code.resolve.entities.tracer import Tracer
from kengraph.code.resolve.values import UNKNOWN, Function, Instance, Type, class_of
from kengraph.model.endpoints import Manner

_PACKAGE = r"(fastapi|starlette)\.(\w+\.)*"
_ROUTERS = "(FastAPI|APIRouter|Starlette|Router)"


def _of_endpoint_class(handlers: Handlers, stated: StatedRoute) -> list[Route] | None:
    """An `HTTPEndpoint` has a method for each verb."""
    tracer = handlers.tracer
    own = next(filter(None, map(class_of, tracer.value(stated.handler).of_kind(Type))), None)
    if own is None or own.is_external:
        return None
    routes, names = [], tracer.texts(stated.name) or (own.name,)
    for name, method in {**{verb: verb.upper() for verb in VERBS}, "on_receive": "WEBSOCKET"}.items():
        found = tracer.resolver.members.find(Instance(own), name)
        if functions := tuple(Handler(project_address(f.declaration)) for f in (found or UNKNOWN).of_kind(Function)):
            routes += [Route(method, path, functions, names) for path in tracer.texts(stated.path)]
    return routes or None


def _by_test_client(tracer: Tracer, call: Spot, name: str) -> Sent | None:
    if name != "websocket_connect":
        follows = flag_given(tracer, "follow_redirects", call, *makers_of_receiver(tracer, call))
        return (sent := by_verb(tracer, call, name)) and sent._replace(follows_redirects=follows)
    return (sent := to_first_argument(tracer, call, name)) and sent._replace(method="WEBSOCKET")


CONVENTIONS = Conventions(
    routing=Routing(
        routers=_PACKAGE + _ROUTERS,
        declarers=_PACKAGE + "(WebSocket)?Route",
        expanded=_of_endpoint_class,
        prefix_keyword="prefix",
        default_method="GET",
        is_ordered=True,
        reversers=_PACKAGE + rf"({_ROUTERS}\.url_path_for|(Request|WebSocket)\.url_for)",
        name_separator=":",
        names_by_handler=True,
        middleware_methods=("dispatch", "__call__"),
    ),
    clients=(
        Client(
            _PACKAGE + rf"TestClient\.({ANY_VERB}|request|stream|websocket_connect)", _by_test_client, Manner.TEST, True
        ),
        Client(_PACKAGE + "RedirectResponse", to_first_argument, Manner.REDIRECT),
    ),
    external_result=lambda resolver, function, _: entered(resolver, function, _PACKAGE + "TestClient"),
)
