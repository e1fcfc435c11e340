"""How chi routes a request."""

from kengraph.code.languages.go.web.conventions import HANDLER_PARAMETERS, HTTP_HANDLERS, results, with_patterns
from kengraph.code.resolve.conventions import Conventions
from kengraph.code.resolve.entities.routing import Routing
from kengraph.model.urls import nested_path

_CHI = r"github\.com/go-chi/chi(/v\d+)?"


def _split(pattern: str) -> tuple[str | None, str]:
    """`Handle` takes a method before the path."""
    method, space, path = pattern.partition(" /")
    return (method, "/" + path) if space and method.isalpha() else (None, pattern.replace("//*", "/*"))


CONVENTIONS = Conventions(
    routing=Routing(
        routers=rf"{_CHI}\.(Router|Mux)",
        declarers=rf"{_CHI}\.(Router|Mux)\.\w+",
        prefixers=r"net/http\.StripPrefix",
        joined=nested_path,
        split=_split,
        syntax=with_patterns,
        handler_method="ServeHTTP",
        handler_parameters=HANDLER_PARAMETERS,
        handler_types=HTTP_HANDLERS,
    ),
    external_result=results(_CHI, {r"NewRouter|NewMux|(Router|Mux)\.(Route|Group|With)": "Router"}),
)
