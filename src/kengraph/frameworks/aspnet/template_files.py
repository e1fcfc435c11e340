"""What a template gets from where it lies: a namespace, and the directives of the imports files above it."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from kengraph.code.facts import EXPORTS
from kengraph.frameworks.aspnet.sdks import projects_of
from kengraph.model import paths

if TYPE_CHECKING:
    from kengraph.code.resolve.resolver import Resolver
    from kengraph.code.resolve.values import Value
    from kengraph.code.resolve.workspace import Unit

_ROOT_NAMESPACE = re.compile(r"<RootNamespace>\s*([\w.$()-]+)\s*<")


def is_component(unit: Unit) -> bool:
    return unit.path.endswith(".razor")


def is_template(unit: Unit) -> bool:
    return unit.path.endswith((".razor", ".cshtml"))


def identifier(name: str) -> str:
    return re.sub(r"\W|^(?=\d)", "_", name)


def project_folder(resolver: Resolver, unit: Unit) -> str:
    return projects_of(resolver).of(unit) or ""


def imports_files(resolver: Resolver, unit: Unit) -> list[Unit]:
    """Nearest first."""
    name = "_Imports.razor" if is_component(unit) else "_ViewImports.cshtml"
    folders = paths.folders_between(project_folder(resolver, unit), unit.path)
    found = (resolver.workspace.unit(paths.join(folder, name)) for folder in folders)
    return [other for other in found if other and other is not unit]


def stated(resolver: Resolver, unit: Unit, what: str) -> Value | None:
    """What the file's own directive says."""
    expression = unit.bound(EXPORTS, f"razor {what}")
    return None if expression is None else resolver.evaluate(unit, expression)


def namespace_of(resolver: Resolver, unit: Unit) -> str:
    for other in (unit, *imports_files(resolver, unit)):
        if (written := stated(resolver, other, "namespace")) and written.texts:
            return _extended(written.texts[0], paths.parent(other.path), unit)
    return (
        _extended(_root_namespace(resolver, unit), project_folder(resolver, unit), unit) if is_component(unit) else ""
    )


def _extended(namespace: str, folder: str, unit: Unit) -> str:
    """With the folders between that one and the file."""
    names = re.split("[./]", f"{namespace}/{paths.parent(unit.path).removeprefix(folder)}")
    return ".".join(identifier(name) for name in names if name)


def _root_namespace(resolver: Resolver, unit: Unit) -> str:
    projects = projects_of(resolver)
    if (project := projects.of(unit)) is None:
        return ""
    name = paths.without_suffix(paths.base_name(projects.file_of(project)))
    written = next(filter(None, map(_ROOT_NAMESPACE.search, projects.build_files(project))), None)
    namespace = written[1].replace("$(MSBuildProjectName)", name) if written else name
    return name if "$" in namespace else namespace
