"""Where a redirect, a URL helper or a tag leads. What it leaves out is taken from the place where it is written."""

from __future__ import annotations

import posixpath
import re
from typing import NamedTuple

from tree_sitter import Node

from kengraph.code.extract.nodes import field_text
from kengraph.code.extract.syntax import around
from kengraph.code.extract.terms import Operand, children, text_of
from kengraph.code.facts import Op
from kengraph.frameworks.aspnet import route_names
from kengraph.frameworks.aspnet.link_tags import ABSENT, SEPARATOR
from kengraph.frameworks.aspnet.syntax import (
    action_name,
    attribute_text,
    called_name,
    constant_text,
    given_argument,
    receiver_of,
)
from kengraph.model.endpoints import UNKNOWN_TEXT, named_url

_VIEW = re.compile(r"(?:^|/)Views/(?!Shared/)([^/]+)/(?:(?!_)(\w+)\.cshtml$)?")
_TO_URL = re.compile(r"(Local)?Redirect(Permanent)?")
_TO_TARGET = re.compile(r"(?:RedirectTo|CreatedAt|AcceptedAt|Get(?:Path|Uri)By)(Action|Page|Route|Name)(?:Permanent)?")
# For each helper: the kind of its target, and the position of that among its arguments.
_HELPERS = {
    **dict.fromkeys(("Url.Action", "Url.ActionLink", "Html.BeginForm"), ("Action", 0)),
    **dict.fromkeys(("Url.Page", "Url.PageLink"), ("Page", 0)),
    **dict.fromkeys(("Url.RouteUrl", "Url.Link", "Html.BeginRouteForm"), ("Route", 0)),
    "Html.ActionLink": ("Action", 1),
    "Html.RouteLink": ("Route", 1),
}


class _Target(NamedTuple):
    """In the order of `link_tags.FIELDS`. None is left out."""

    action: str | None = None
    controller: str | None = None
    page: str | None = None
    handler: str | None = None
    area: str | None = None
    route: str | None = None


def link_of_tag(written: str, file: str) -> list[list[str]]:
    """Its method and URL, if it leads anywhere."""
    method, _, url = written.partition(" ")
    if url.startswith(SEPARATOR):
        target = _Target(*(None if field == ABSENT else field for field in url.split(SEPARATOR)[1:]))
        url = _url(target, _place_of_template(file), file) or ""
    elif file.endswith(".razor") and re.match(r"\w[^:]*$", url):  # it is relative to the application's base
        url = "/" + url
    return [[method, url.removeprefix("~")]] if url else []


def url_of_call(call: Node, file: str) -> list[list[Operand | str]]:
    """Its method and URL, if it redirects or makes a link."""
    name, arguments, receiver = called_name(call), call.child_by_field_name("arguments"), receiver_of(call)
    if arguments and _TO_URL.fullmatch(name) and (given := given_argument(arguments, 0, "url", "localUrl")):
        text = constant_text(given)
        return [["GET", given if text is None else (Op.TEXT, text.removeprefix("~"), ())]]
    found = _TO_TARGET.fullmatch(name)
    helper = (found[1], 0) if found else _HELPERS.get(f"{text_of(receiver or '')}.{name}")
    if helper is None or arguments is None:
        return []
    place = _place_of_code(call, file) if file.endswith(".cs") else _place_of_template(file)
    url = _url(_target_of(arguments, *helper), place, file)
    method = "GET" if "Redirect" in name else ""
    if name.endswith("Form") and "FormMethod.Get" not in text_of(arguments):
        method = "POST"
    return [[method, (Op.TEXT, url, ())]] if url else []


def _target_of(arguments: Node, kind: str, position: int) -> _Target:
    def text(at: int, *keywords: str, may_be_values: bool = False) -> str | None:
        given = given_argument(arguments, at, *keywords)
        if given is None or given.type in ("null_literal", "anonymous_object_creation_expression"):
            return None
        is_values = may_be_values and "creation" in given.type
        return None if is_values else constant_text(given) or UNKNOWN_TEXT

    values = _route_values(arguments)
    if kind in ("Route", "Name"):
        return _Target(route=text(position, "routeName", "endpointName") or UNKNOWN_TEXT)
    if kind == "Page":
        page, handler = text(position, "pageName", "page"), text(position + 1, "pageHandler", may_be_values=True)
        return _Target(page=page or "", handler=handler, area=values.get("area"))
    controller = text(position + 1, "controllerName", "controller", may_be_values=True) or values.get("controller")
    return _Target(text(position, "actionName", "action"), controller, area=values.get("area"))


def _route_values(arguments: Node) -> dict[str, str]:
    objects = (
        part for each in children(arguments) for part in children(each) if part.type.startswith("anonymous_object")
    )
    pairs = (pair for each in objects for pair in re.findall(r'(\w+)\s*=\s*(?:"([^"]*)"|(\w))', text_of(each)))
    return {name.lower(): UNKNOWN_TEXT if code else text for name, text, code in pairs}


def _place_of_template(file: str) -> _Target:
    view, page = _VIEW.search(file), route_names.page_at(file)
    if page and file.endswith(".cshtml"):
        is_shared = "/Shared/" in page.path or "/_" in page.path  # it is rendered for pages that we do not know
        return _Target(page=None if is_shared else page.path, area=page.area)
    return _Target(view[2] if view else None, view[1] if view else None, area=route_names.area_at(file))


def _place_of_code(call: Node, file: str) -> _Target:
    class_ = around(call, "class_declaration")
    name = field_text(class_, "name")
    if name.endswith("Controller"):
        area = attribute_text(class_, "Area") or route_names.area_at(file)
        return _Target(action_name(call) or None, name.removesuffix("Controller"), area=area)
    page = route_names.page_at(file)
    return _Target(page=page.path if page else None, area=route_names.area_at(file))


def _url(target: _Target, place: _Target, file: str) -> str | None:
    area = (place.area if target.area is None else target.area) or ""
    name = None
    if target.route:
        name = route_names.of_route(target.route)
    elif target.page is not None or (place.page and not target.action and not target.controller):
        page = target.page or place.page
        if page and not page.startswith("/") and (own := route_names.page_at(file)):
            page = posixpath.normpath(posixpath.join(posixpath.dirname(own.path), page))
        name = page and route_names.of_page(route_names.Page(area, page), target.handler or "")
    elif controller := target.controller or place.controller:
        action = target.action or (place.action if controller == place.controller else "Index")
        name = action and route_names.of_action(area, controller, action)
    return named_url(name) if name and UNKNOWN_TEXT not in name else None
