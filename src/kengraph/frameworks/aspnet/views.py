"""Where a view's name leads, by the view engine's default locations."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from kengraph.code.facts import spelling
from kengraph.code.languages.csharp.conversions import known_type, prelude_class_name
from kengraph.code.resolve.framework_queries import external_bases
from kengraph.code.resolve.values import UNKNOWN, Module, Type, Value, class_of, first_class, one
from kengraph.code.resolve.workspace import Declaration, Unit
from kengraph.frameworks.aspnet.route_names import area_at
from kengraph.frameworks.aspnet.sdks import projects_of
from kengraph.frameworks.aspnet.template_files import project_folder, stated
from kengraph.frameworks.aspnet.templates import file_of
from kengraph.model import paths

if TYPE_CHECKING:
    from kengraph.code.resolve.evaluation import Argument
    from kengraph.code.resolve.resolver import Resolver

_MVC = "Microsoft.AspNetCore.Mvc"
_SHARED = ("Views/Shared", "Pages/Shared")


def partial_view(resolver: Resolver, name: str, operands: list[Argument]) -> Value:
    """A partial view or a layout, named in a template."""
    unit = file_of(operands[0])
    return _located(resolver, unit, name, _folders_near(resolver, unit))


def rendered_view(resolver: Resolver, method: str, operands: list[Argument]) -> Value:
    """What `View`, `PartialView`, `Partial` or `Page` renders, if its class has that method from the framework."""
    own = first_class(operands[0].value())
    if own is None:
        return UNKNOWN
    name, action, area = ("".join(operand.value().texts) for operand in operands[1:4])
    bases = external_bases(resolver, own)
    is_guess = False
    if not name and operands[4:]:  # an argument that is either a name or the model
        given = operands[4].value()
        if prelude_class_name(known_type(given)) == "String":
            return UNKNOWN
        is_guess = bool(given.options) and known_type(given) is None
    title = spelling(own.name)
    if f"{_MVC}.Controller" in bases and method in ("View", "PartialView"):
        area = area or area_at(own.unit.path)
        views = f"Areas/{area}/Views" if area else "Views"
        folders = [f"{views}/{title.removesuffix('Controller')}", f"{views}/Shared", *_SHARED]
        return _located(resolver, own.unit, name or action, folders).marked(is_guess)
    if f"{_MVC}.ViewComponent" in bases and method == "View":
        folder = f"Components/{title.removesuffix('ViewComponent')}"
        name = name if _is_path(name) else f"{folder}/{name or 'Default'}"
        return _located(resolver, own.unit, name, _shared_folders(own.unit)).marked(is_guess)
    if f"{_MVC}.RazorPages.PageModel" in bases and method in ("Page", "Partial"):
        pages = _pages_of(resolver, own)
        if method == "Page":
            return Value(tuple(Module(page.path, page) for page in pages)) if pages else UNKNOWN
        return _located(resolver, pages[0], name, _folders_near(resolver, pages[0])) if pages else UNKNOWN
    return UNKNOWN


def view_component(resolver: Resolver, name: str, operands: list[Argument]) -> Value:
    """The method that runs for a view component's name."""
    unit, projects = file_of(operands[0]), projects_of(resolver)
    for atom in resolver.published(f"view component {name}").of_kind(Type):
        own = class_of(atom)
        if own and projects.distance(unit, own.unit) is not None:
            methods = (resolver.members.find(atom.of, method) for method in ("InvokeAsync", "Invoke"))
            if found := next(filter(None, methods), None):
                return found
    return UNKNOWN


def _pages_of(resolver: Resolver, model: Declaration) -> list[Unit]:
    named = (unit for unit, _ in resolver.publishers(f"page of {spelling(model.name)}"))
    return [unit for unit in named if first_class(stated(resolver, unit, "model") or UNKNOWN) is model]


def _shared_folders(unit: Unit) -> list[str]:
    area = area_at(unit.path)
    return [*(f"Areas/{area}/{shared}" for shared in _SHARED if area), *_SHARED]


def _folders_near(resolver: Resolver, unit: Unit) -> list[str]:
    """Its own folder, for a page also those above it, and then the shared ones."""
    own, *above = paths.ancestors(unit.path.removeprefix(f"{project_folder(resolver, unit)}/"))
    return [own, *(folder for folder in above if "Pages" in folder.split("/")), *_shared_folders(unit)]


def _is_path(name: str) -> bool:
    return name.startswith(("~/", "/")) or name.endswith(".cshtml")


def _located(resolver: Resolver, unit: Unit, name: str, folders: Iterable[str]) -> Value:
    """The folders are relative to the project. A relative path starts at the first."""
    if name.startswith(("~/", "/")):
        candidates = [name.lstrip("~/")]
    elif _is_path(name):
        candidates = [paths.join(folder, name) for folder in folders][:1]
    else:
        candidates = [paths.join(folder, f"{name}.cshtml") for folder in folders if name]
    root = project_folder(resolver, unit)
    found = next(filter(None, (resolver.workspace.unit(paths.within(root, path)) for path in candidates)), None)
    if found:
        return one(Module(found.path, found))
    elsewhere = next(filter(None, (_in_related_projects(resolver, unit, path) for path in candidates)), [])
    return one(Module(elsewhere[0].path, elsewhere[0])).marked() if len(elsewhere) == 1 else UNKNOWN


def _in_related_projects(resolver: Resolver, unit: Unit, path: str) -> list[Unit]:
    """An application and its class libraries share one tree of views."""
    distance = projects_of(resolver).distance
    namesakes = filter(None, map(resolver.workspace.unit, resolver.workspace.files_named(paths.base_name(path))))
    return [
        other
        for other in namesakes
        if other.path == paths.within(project_folder(resolver, other), path)
        and 1 in (distance(unit, other), distance(other, unit))
    ]
