"""How Express routes a request."""

from kengraph.code.resolve.conventions import Conventions
from kengraph.code.resolve.entities.routing import Routing, with_one_slash

CONVENTIONS = Conventions(
    routing=Routing(
        routers=r"express(-serve-static-core)?(\.default)?(\.(I?Router|Express|Application))?|express-promise-router",
        chaining=frozenset({"use", "all", "get", "post", "put", "patch", "delete", "head", "options", "param", "set"}),
        branching="route",
        joined=lambda prefix, path: with_one_slash(prefix, path.rstrip("/")),  # it ignores a trailing slash
    )
)
