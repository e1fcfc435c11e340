"""How Gin routes a request."""

from kengraph.code.languages.go.web.conventions import HANDLER_PARAMETERS, HTTP_HANDLERS, only_in, results
from kengraph.code.resolve.conventions import Conventions
from kengraph.code.resolve.entities.clients import Client, to_argument
from kengraph.code.resolve.entities.routing import Routing
from kengraph.code.resolve.entities.shapes import colons
from kengraph.model.endpoints import Manner

_GIN = r"github\.com/gin-gonic/gin"
_ROUTER = r"(Engine(\.RouterGroup)?|RouterGroup|IRouter|IRoutes)"
_ADDERS = ("GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS", "Any", "Handle", "Match")
_ADDER = f"({'|'.join(_ADDERS)})"

CONVENTIONS = Conventions(
    routing=Routing(
        routers=rf"{_GIN}\.{_ROUTER}",
        declarers=rf"{_GIN}\.{_ROUTER}\.{_ADDER}",
        chaining=frozenset({"Use", *_ADDERS}),
        syntax=colons,
        handler_method="ServeHTTP",
        handler_parameters=rf"{_GIN}\.Context|{HANDLER_PARAMETERS}",
        handler_types=rf"{_GIN}\.HandlerFunc|{HTTP_HANDLERS}",
    ),
    clients=(Client(rf"{_GIN}\.Context\.Redirect", to_argument(1), Manner.REDIRECT),),
    specials={"gin-method": only_in(_GIN)},
    external_result=results(_GIN, {"New|Default": "Engine", rf"{_ROUTER}\.(Group|Use|{_ADDER})": "RouterGroup"}),
)
