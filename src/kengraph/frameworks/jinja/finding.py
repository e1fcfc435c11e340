"""Find what a name means to a template engine: a template, a library, a filter or a tag."""

from __future__ import annotations

import re
from collections.abc import Iterable

from kengraph.code.resolve.framework_queries import external_bases, published_tuples
from kengraph.code.resolve.memo import memoised
from kengraph.code.resolve.resolver import Resolver
from kengraph.code.resolve.values import UNKNOWN, External, Function, Module, Row, Value, one, union
from kengraph.frameworks.jinja.names import library_name
from kengraph.model import paths

_RENDERERS = (
    r"django\.shortcuts\.render|django\.template\.(loader|response|Library)\.\w+|django\.(views|contrib)\.[\w.]+"
    r"|(flask|quart)\.(templating\.)?(render|stream)_template|[\w.]+\.(jinja_env|Environment)\.(get|select)_template"
    r"|(fastapi|starlette)\.templating\.Jinja2Templates\.\w+|aiohttp_jinja2\.\w+"
)
_JINJA_HOSTS = r"(flask|quart|jinja2|(fastapi|starlette)\.templating)\b.*"
_LIBRARIES = r"django\.template\.(library\.)?Library"


def is_named(resolver: Resolver, value: Value, pattern: str) -> bool:
    """Whether it is a dependency's object with such a full name, or is or derives from such a class."""
    names = [external.name for external in value.of_kind(External)]
    for atom in value.options:
        for instance in resolver.members.instances_behind(atom):
            names += external_bases(resolver, instance.of)
    return any(re.fullmatch(pattern, name) for name in names)


@memoised(False)
def renders(resolver: Resolver, callee: Value) -> bool:
    """Whether it takes the name of a template: a framework's function or view, or a function that wraps one."""
    if is_named(resolver, callee, _RENDERERS):
        return True
    for function in (each.declaration for each in callee.of_kind(Function)):
        for unit, (wrapper, wrapped) in published_tuples(resolver, f"template wrapper {function.name}"):
            if function in unit.definitions(wrapper) and renders(resolver, resolver.evaluate(unit, wrapped)):
                return True
    return False


def _nearest(path: str, found: Iterable[tuple[Module, Value]]) -> Value:
    """Those that share the most folders with the path. The order of the search is a setting, which is not read."""
    near = paths.nearest(path, ((module.path, value) for module, value in found))
    return union(near, len(near) > 1) if near else UNKNOWN


def module_published(resolver: Resolver, key: str, asker: Module) -> Value:
    """A template that extends its own name means another one, which it overrides."""
    modules = resolver.published(key).of_kind(Module)
    return _nearest(asker.path, ((module, one(module)) for module in modules if module.path != asker.path))


def registered(resolver: Resolver, kind_and_name: str, asker: Module, loaded: list[str]) -> Value:
    """A filter, a tag or a global. One of Django's counts only if its library is loaded."""
    found = []
    for row in resolver.published(f"template registered {kind_and_name}").of_kind(Row):
        value, registrar, (module,) = row.items[0], row.items[1], row.items[2].of_kind(Module)
        if is_named(resolver, registrar, _LIBRARIES):
            built_in = resolver.published("template builtins").of_kind(Module)
            if library_name(module.path) in loaded or any(each.path == module.path for each in built_in):
                found.append((module, value))
        elif is_named(resolver, registrar, _JINJA_HOSTS):
            found.append((module, value))
    return _nearest(asker.path, found)
