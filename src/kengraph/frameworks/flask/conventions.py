"""How Flask routes a request, and what the request's context holds."""

from kengraph.code.resolve.conventions import Conventions
from kengraph.code.resolve.entities.routing import Routing
from kengraph.code.resolve.evaluation import Argument
from kengraph.code.resolve.members import external_name
from kengraph.code.resolve.resolver import Resolver
from kengraph.code.resolve.values import External, Row, Value, Variable, union


def _is_g(value: Value) -> bool:
    return any(found.name == "flask.g" for found in value.of_kind(External))


def _member_of_g(resolver: Resolver, name: str, operands: list[Argument]) -> Value:
    owner = operands[0].value()
    assignments = resolver.published(f"flask g {name}").of_kind(Row) if _is_g(owner) else []
    assigned = [row.items[1] for row in assignments if _is_g(row.items[0])]
    return union(assigned, inferred=True) if assigned else resolver.members.of(owner, name)


def _current_user(resolver: Resolver, variable: Variable, _: Value) -> Value | None:
    declaration = variable.declaration
    if declaration.is_external and external_name(declaration) == "flask_login.current_user":
        return resolver.published("flask user").marked()
    return None


CONVENTIONS = Conventions(
    routing=Routing(
        routers=r"flask\.(\w+\.)*(Flask|Blueprint)",
        prefix_keyword="url_prefix",
        default_method="GET",
        view_maker="as_view",
        plain_views=r"flask\.views\.(Method)?View",
        handler_method="dispatch_request",
    ),
    specials={"flask-g": _member_of_g},
    held=_current_user,
)
