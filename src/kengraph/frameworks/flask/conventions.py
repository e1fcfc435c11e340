"""What a request's context holds, and what Flask's functions return."""

import re

from kengraph.code.languages.python.clients import entered
from kengraph.code.resolve.conventions import Conventions
from kengraph.code.resolve.entities.clients import VERBS
from kengraph.code.resolve.evaluation import Argument
from kengraph.code.resolve.framework_queries import external_bases
from kengraph.code.resolve.members import external_name
from kengraph.code.resolve.resolver import Resolver
from kengraph.code.resolve.values import Atom, External, Instance, Row, Value, Variable, one, union
from kengraph.code.resolve.workspace import Declaration
from kengraph.frameworks.flask.routing import CLIENTS, ROUTING, TEST_CLIENT, TEST_CLIENT_MAKER

_RESOURCE = re.compile(r"flask_rest(ful|x|plus)\.(\w+\.)?Resource")
_METHOD_VIEW = "flask.views.MethodView"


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


def _test_client(resolver: Resolver, function: External, _: list[Argument]) -> Value | None:
    if function.name.endswith(".test_client") and re.fullmatch(TEST_CLIENT_MAKER, function.name):
        return one(Instance(External("flask.testing.FlaskClient")))
    return entered(resolver, function, TEST_CLIENT)


def _listed_decorators(resolver: Resolver, method: Declaration) -> Value | None:
    """A view lists the decorators of its handlers in `decorators`, and a resource in `method_decorators` too."""
    view = method.owner if method.name in VERBS else None
    if view is None:
        return None
    bases = external_bases(resolver, view)
    names = ["decorators"] if _METHOD_VIEW in bases else []
    if any(map(_RESOURCE.fullmatch, bases)):
        names = ["decorators", "method_decorators"]
    lists = [resolver.members.find_in(one(Instance(view)), name) for name in names]
    return union([resolver.element(resolver.read(listed)) for listed in lists if listed])


CONVENTIONS = Conventions(
    routing=ROUTING,
    clients=CLIENTS,
    external_result=_test_client,
    missing_member=_member_of_g,
    wrappers=_listed_decorators,
    held=_current_user,
)
