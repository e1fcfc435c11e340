"""How Django routes a request."""

from kengraph.code.resolve.conventions import Conventions
from kengraph.code.resolve.entities.routing import Routing
from kengraph.code.resolve.evaluation import Argument
from kengraph.code.resolve.resolver import Resolver
from kengraph.code.resolve.values import Module, Value


def _joined_patterns(prefix: str, pattern: str) -> str:
    return prefix + pattern.removeprefix("^").removesuffix("$").removesuffix(r"\Z")


def _url_patterns(resolver: Resolver, _detail: str, operands: list[Argument]) -> Value:
    """The operand is a list of URL patterns, or a module, which stands for its `urlpatterns`."""
    modules = Value(tuple(operands[0].value().of_kind(Module)))
    return resolver.members.find_in(modules, "urlpatterns") or operands[0].meaning()


CONVENTIONS = Conventions(
    routing=Routing(
        declarers=r"django\.urls\.(conf\.)?(re_)?path|django\.conf\.urls\.(url|re_path)",
        joined=_joined_patterns,
        view_maker="as_view",
        plain_views=r"django\.views\.(\w+\.)*View|rest_framework\.views\.APIView|django\.contrib\.auth\.mixins\.\w+",
    ),
    specials={"urls": _url_patterns},
)
