"""What the build of an ASP.NET Core project adds to its files, the terms that its rules state, and its routing."""

from __future__ import annotations

from typing import TYPE_CHECKING

from kengraph.code.resolve.conventions import Conventions
from kengraph.code.resolve.entities.clients import Client, stated_by_rules
from kengraph.code.resolve.entities.routing import Routing
from kengraph.code.resolve.values import Atom, Module, Namespace, Value, one
from kengraph.frameworks.aspnet import controllers, filters, minimal_apis, pages, templates, views
from kengraph.frameworks.aspnet.route_templates import shapes_of
from kengraph.frameworks.aspnet.sdks import sdk_imports
from kengraph.frameworks.aspnet.template_files import imports_files, is_component, is_template, namespace_of

if TYPE_CHECKING:
    from kengraph.code.resolve.resolver import Resolver
    from kengraph.code.resolve.workspace import Unit

_COMPONENT_IMPORTS = ("Microsoft.AspNetCore.Components",)
_VIEW_IMPORTS = tuple(f"Microsoft.AspNetCore.Mvc{inner}" for inner in ("", ".Rendering", ".ViewFeatures"))


def _implicit_imports(resolver: Resolver, unit: Unit) -> Value | None:
    found: list[Atom] = [Namespace(name) for name in sdk_imports(resolver, unit)]
    if is_template(unit):
        found += map(Namespace, _COMPONENT_IMPORTS if is_component(unit) else _VIEW_IMPORTS)
        found += [Module(other.path, other) for other in imports_files(resolver, unit)]
    return Value(tuple(found)) if found else None


def _implicit_namespace(resolver: Resolver, unit: Unit) -> Value | None:
    return one(Namespace(namespace_of(resolver, unit))) if is_template(unit) else None


_READERS = {"action": controllers.routes_of, "page": pages.routes_of, "mapped": minimal_apis.routes_of}
_ROUTING: Routing = Routing(
    declarers=f"aspnet ({'|'.join(_READERS)})",
    expanded=lambda handlers, stated: _READERS[stated.by.text.split()[1]](handlers, stated, _ROUTING),
    syntax=shapes_of,
    middleware_methods=filters.METHODS,
)
# The rules state the redirects and links, and this says whose methods they must be.
_REDIRECTING = (
    r"(Microsoft\.AspNetCore\.[\w.]+\.)?"
    r"(Controller(Base)?|PageModel|ViewComponent|HttpResponse|IUrlHelper|LinkGenerator|(Typed)?Results)"
)

CONVENTIONS = Conventions(
    routing=_ROUTING,
    clients=(Client(_REDIRECTING, stated_by_rules),),
    specials={
        "razor-base": templates.base_class,
        "razor-own": templates.own_class,
        "razor-imports": templates.imports_class,
        "razor-component": templates.component,
        "razor-plain-value": templates.plain_value,
        "razor-partial": views.partial_view,
        "razor-rendered": views.rendered_view,
        "razor-view-component": views.view_component,
    },
    implicit_imports=_implicit_imports,
    implicit_namespace=_implicit_namespace,
)
