"""How Echo routes a request."""

import operator

from kengraph.code.languages.go.web.conventions import HANDLER_PARAMETERS, HTTP_HANDLERS, only_in, results
from kengraph.code.resolve.conventions import Conventions
from kengraph.code.resolve.entities.clients import Client, to_argument
from kengraph.code.resolve.entities.routing import Routing
from kengraph.code.resolve.entities.shapes import colons
from kengraph.model.endpoints import Manner

_PACKAGE = "github.com/labstack/echo"
_ECHO = r"github\.com/labstack/echo(/v\d+)?"
_METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS", "CONNECT", "TRACE")

CONVENTIONS = Conventions(
    routing=Routing(
        routers=rf"{_ECHO}\.(Echo|Group)",
        declarers=rf"{_ECHO}\.(Echo|Group)\.({'|'.join(_METHODS)}|Any|Add|Match)",
        unordered_routers=rf"{_ECHO}\.Echo",
        joined=operator.add,
        syntax=colons,
        reversers=rf"{_ECHO}\.Echo\.Reverse",
        handler_method="ServeHTTP",
        handler_parameters=rf"{_ECHO}\.Context|{HANDLER_PARAMETERS}",
        handler_types=rf"{_ECHO}\.HandlerFunc|{HTTP_HANDLERS}",
    ),
    clients=(Client(rf"{_ECHO}\.Context\.Redirect", to_argument(1), Manner.REDIRECT),),
    string_constants={f"{_PACKAGE}{version}.{method}": method for version in ("", "/v4") for method in _METHODS},
    specials={"echo-method": only_in(_ECHO)},
    external_result=results(_ECHO, {r"New|Context\.Echo": "Echo", r"(Echo|Group)\.Group": "Group"}),
)
