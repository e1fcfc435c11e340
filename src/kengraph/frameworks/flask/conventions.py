"""How Flask routes a request, and what the request's context holds."""

from kengraph.code.resolve.conventions import Conventions
from kengraph.code.resolve.entities.routing import Routing
from kengraph.code.resolve.members import external_name
from kengraph.code.resolve.resolver import Resolver
from kengraph.code.resolve.values import Atom, External, Row, Value, Variable, union


def _is_g(atom: Atom) -> bool:
    return type(atom) is External and atom.name == "flask.g"


def _member_of_g(resolver: Resolver, owner: Atom, name: str) -> Value | None:
    if not _is_g(owner):
        return None
    assignments = (row.items for row in resolver.published(f"flask g {name}").of_kind(Row))
    assigned = [value for holder, value in assignments if any(map(_is_g, holder.options))]
    return union(assigned, inferred=True) if assigned else None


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
    missing_member=_member_of_g,
    held=_current_user,
)
