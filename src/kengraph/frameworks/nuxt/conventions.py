"""Where Nuxt finds an alias, a name that is not imported, and a component."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from kengraph.code.casing import upper_first
from kengraph.code.languages.typescript.config_aliases import aliases_in, config_text
from kengraph.code.languages.typescript.packages import package_around
from kengraph.code.resolve.conventions import Conventions
from kengraph.code.resolve.memo import memoised
from kengraph.code.resolve.resolver import Resolver
from kengraph.code.resolve.values import Module, Value, one
from kengraph.code.resolve.workspace import Unit, Workspace
from kengraph.model import paths

_WORD = r"[A-Z]+(?![a-z])|[A-Z]?[a-z\d]+"


class _Application(NamedTuple):
    root: str
    source: str  # the folder that holds `components` and `pages`
    config: str


def _application_at(workspace: Workspace, package: str) -> _Application | None:
    if (config := config_text(workspace, package, "nuxt")) is None:
        return None
    if stated := re.search(r"""\bsrcDir\s*:\s*["']([^"']+)""", config):
        return _Application(package, paths.within(package, stated[1]), config)
    app = paths.join(package, "app")
    is_in_app = workspace.has_file(f"{app}/app.vue") or workspace.has_folder(f"{app}/pages")
    return _Application(package, app if is_in_app else package, config)


@memoised(None)
def _application_around(resolver: Resolver, folder: str) -> _Application | None:
    return _application_at(resolver.workspace, package_around(resolver.workspace, folder) or "")


def _aliases(workspace: Workspace, package: str) -> dict[str, str]:
    if not (app := _application_at(workspace, package)):
        return {}
    standard = {"~": app.source, "@": app.source, "~~": package, "@@": package}
    return standard | {"#shared": paths.join(package, "shared")} | aliases_in(app.config, package)


def _auto_imported(resolver: Resolver, unit: Unit, name: str) -> Value | None:
    if not (app := _application_around(resolver, paths.parent(unit.path))):
        return None
    if unit.path.startswith(paths.join(app.root, "server/")):
        folders = [paths.join(app.root, "server/utils")]
    else:
        folders = [paths.join(app.source, folder) for folder in ("composables", "utils", "stores")]
    for folder in (*folders, paths.join(app.root, "shared/utils"), paths.join(app.root, "shared/types")):
        for module in _modules_in(resolver, folder):
            is_default = name.lower() == "".join(re.findall(_WORD, _stem(module.path))).lower() and name[0].islower()
            found = resolver.members.find(module, name) or (is_default and resolver.members.find(module, "default"))
            if found and found.is_known:
                return found
    components = _components(resolver, paths.join(app.source, "components/")) if unit.path.endswith(".vue") else {}
    if path := components.get(name) or components.get(name.removeprefix("Lazy")):
        return one(Module(path, resolver.workspace.unit(path)))
    return resolver.in_prelude("vue", name) or resolver.in_prelude("pinia", name)


@memoised(())
def _modules_in(resolver: Resolver, folder: str) -> tuple[Module, ...]:
    files = (path for pattern in ("*.ts", "*.js") for path in resolver.workspace.files_named(pattern))
    return tuple(Module(path, resolver.workspace.unit(path)) for path in files if paths.parent(path) == folder)


@memoised({})
def _components(resolver: Resolver, folder: str) -> dict[str, str]:
    files = (path for path in resolver.workspace.files_named("*.vue") if path.startswith(folder))
    return {"".join(_name_parts(path.removeprefix(folder))): path for path in files}


def _name_parts(path: str) -> Iterator[str]:
    """A component is named by its folders and its file. Words that the file's name repeats count once."""
    outer = [word.lower() for word in re.findall(_WORD, paths.parent(path))]
    own = [] if _stem(path) == "index" else re.findall(_WORD, _stem(path))
    lowered = [word.lower() for word in own]
    shared = next((size for size in range(len(outer), 0, -1) if outer[-size:] == lowered[:size]), 0)
    return map(upper_first, (*outer[: len(outer) - shared], *own))


def _stem(path: str) -> str:
    return paths.base_name(path).partition(".")[0]


CONVENTIONS = Conventions(import_aliases=_aliases, global_name=_auto_imported)
