"""How Flask routes a request."""

from kengraph.code.resolve.conventions import Conventions
from kengraph.code.resolve.entities.routing import Routing

CONVENTIONS = Conventions(
    routing=Routing(
        routers=r"flask\.(\w+\.)*(Flask|Blueprint)",
        prefix_keyword="url_prefix",
        default_method="GET",
        view_maker="as_view",
        plain_views=r"flask\.views\.(Method)?View",
        handler_method="dispatch_request",
    )
)
