"""How Flask routes a request, and how its test client sends one."""

from __future__ import annotations

from kengraph.code.languages.python.clients import flag_given
from kengraph.code.resolve.entities.clients import ANY_VERB, Client, Sent, by_verb, to_argument, to_first_argument
from kengraph.code.resolve.entities.routing import Routing
from kengraph.code.resolve.entities.shapes import angles
from kengraph.code.resolve.entities.spots import Spot
from kengraph.code.resolve.entities.tracer import Tracer
from kengraph.model.endpoints import Manner

_FLASK = r"flask\.(\w+\.)*"
_RESTFUL = r"flask_rest(ful|x|plus)\.(\w+\.)*"
TEST_CLIENT = rf"{_FLASK}FlaskClient"
TEST_CLIENT_MAKER = rf"{_FLASK}Flask\.test_client"


def _by_test_client(tracer: Tracer, call: Spot, name: str) -> Sent | None:
    sent = to_first_argument(tracer, call, name) if name == "open" else by_verb(tracer, call, name)
    if sent and name == "open" and (method := call.argument(None, "method")):
        sent = sent._replace(method=[method])
    return sent and sent._replace(follows_redirects=flag_given(tracer, "follow_redirects", call))


ROUTING = Routing(
    routers=rf"{_FLASK}(Flask|Blueprint)|{_RESTFUL}(Api|Namespace|Api\.namespace)",
    prefix_keyword="url_prefix",
    default_method="GET",
    syntax=angles,
    reversers=rf"{_FLASK}url_for",
    name_separator=".",
    names_by_handler=True,
    view_maker="as_view",
    plain_views=rf"flask\.views\.(Method)?View|{_RESTFUL}Resource",
    handler_method="dispatch_request",
)
CLIENTS = (
    Client(
        rf"({TEST_CLIENT_MAKER}|{TEST_CLIENT}|werkzeug\.(test\.)?Client|flask_testing\.(\w+\.)*TestCase\.client)"
        rf"\.({ANY_VERB}|open)",
        _by_test_client,
        Manner.TEST,
    ),
    Client(rf"({_FLASK}|werkzeug\.(utils\.)?)redirect", to_argument(0, "location"), Manner.REDIRECT),
)
