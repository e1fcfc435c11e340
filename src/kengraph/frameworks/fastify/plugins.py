"""Work out where each plugin is registered: under which prefix, and inside which other plugins."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple, TypeAlias

from kengraph.code.facts import Op
from kengraph.code.languages.typescript.web.options import option_texts, origins
from kengraph.code.resolve.entities.spots import Spot
from kengraph.code.resolve.entities.tracer import Tracer
from kengraph.code.resolve.framework_queries import own_functions
from kengraph.code.resolve.memo import memoised
from kengraph.code.resolve.values import MAX_ALTERNATIVES, Module, Value, one
from kengraph.code.resolve.workspace import Declaration, Unit
from kengraph.frameworks.fastify import autoload
from kengraph.model import paths
from kengraph.model.urls import with_one_slash

PLUGIN_WRAPPERS = frozenset({"fastify-plugin", "fastify-plugin.default", "fastify-plugin.fastifyPlugin"})
_FACTORY = r"fastify(\.(default|[Ff]astify))?"
_TYPES = r"(fastify|@?fastify[/-]type-provider-\w+)\.Fastify(Instance|Plugin\w*)"
Scope: TypeAlias = Declaration | Spot  # a plugin, or the call that makes a server


class Context(NamedTuple):
    prefix: str
    scopes: tuple[Scope, ...]  # those whose hooks apply, outermost first. A hook that is added here joins the last.


@memoised(())
def contexts_of(tracer: Tracer, instance: Spot) -> tuple[Context, ...]:
    """Empty unless the instance is Fastify's."""
    receiver, plugin, declared = instance.operands
    if servers := _servers(tracer, receiver):
        return tuple(Context("", (server,)) for server in servers)
    # In `const api = app.withTypeProvider()`, the parameter is behind a variable.
    plugins = own_functions(tracer.value(plugin)) or _plugins_behind(tracer, receiver)
    if found := [context for each in plugins for context in _registered(tracer, each)]:
        return tuple(dict.fromkeys(found))[:MAX_ALTERNATIVES]
    is_typed = tracer.is_named(receiver, _TYPES) or tracer.is_named(declared, _TYPES)
    return tuple(Context("", (each,)) for each in plugins if is_typed or _is_plugin(tracer, each))


@memoised(())
def _servers(tracer: Tracer, spot: Spot) -> tuple[Spot, ...]:
    found: list[Spot] = []
    for call in (each for each in origins(tracer, spot) if each.op == Op.CALL):
        if tracer.is_named(call.operands[0], _FACTORY):
            found.append(call)
        elif owner := _retyped(call):
            found += _servers(tracer, owner)
        else:
            found += [server for result in tracer.results(call) for server in _servers(tracer, result)]
    return tuple(found)


def _retyped(call: Spot) -> Spot | None:
    """The instance in `instance.withTypeProvider<T>()`."""
    callee = call.operands[0] if call.op == Op.CALL else call
    callee = callee.operands[0] if callee.op == Op.INDEX else callee
    return callee.operands[0] if callee.op == Op.MEMBER and callee.text == "withTypeProvider" else None


def _plugins_behind(tracer: Tracer, receiver: Spot) -> list[Declaration]:
    owners = [
        source for each in filter(None, map(_retyped, tracer.sources(receiver))) for source in tracer.sources(each)
    ]
    return [own for each in owners if each.op == Op.PASSED for own in own_functions(tracer.value(each.operands[1]))]


def _is_plugin(tracer: Tracer, function: Declaration) -> bool:
    """Whether a function that nothing registers is a plugin all the same, as the one that `fastify start` runs is."""
    loading = (own for entry in autoload.registrations(tracer) for own in own_functions(_owner_of(tracer, entry)))
    return function in _shared(tracer) or function in loading


def _owner_of(tracer: Tracer, entry: Spot) -> Value:
    return tracer.value(entry.operands[0].operands[1])


@memoised(())
def _registered(tracer: Tracer, plugin: Declaration) -> tuple[Context, ...]:
    found: list[Context] = []
    for entry in _entries(tracer, "fastify helper").get(plugin, ()):
        found += contexts_of(tracer, entry.operands[0])
    for entry in _entries(tracer, "fastify plugin").get(plugin, ()):
        for prefix in option_texts(tracer, entry.operands[2], "prefix") or [""]:
            found += [_inside(tracer, outer, plugin, prefix) for outer in contexts_of(tracer, entry.operands[0])]
    return tuple(found or _autoloaded(tracer, plugin))


def _inside(tracer: Tracer, outer: Context, plugin: Declaration, prefix: str) -> Context:
    """A plugin that `fastify-plugin` wraps has no scope of its own, and so no prefix."""
    return (
        outer if plugin in _shared(tracer) else Context(with_one_slash(outer.prefix, prefix), (*outer.scopes, plugin))
    )


def _autoloaded(tracer: Tracer, plugin: Declaration) -> Iterator[Context]:
    for loaded in autoload.loading(tracer, plugin.unit.path):
        if plugin not in _default_export(tracer, plugin.unit):
            continue
        if loaded.is_for_hooks:  # they stay with the folder, however they are wrapped
            yield from (Context(each.prefix, (*each.scopes, plugin)) for each in contexts_of(tracer, loaded.instance))
            continue
        hooks = [own for unit in loaded.hook_files for own in _default_export(tracer, unit)]
        for outer in contexts_of(tracer, loaded.instance):
            yield _inside(tracer, outer._replace(scopes=(*outer.scopes, *hooks)), plugin, loaded.prefix)


@memoised({})
def _entries(tracer: Tracer, key: str) -> dict[Declaration, list[Spot]]:
    """What is published under a key, by the plugin that comes second in it. A test's use of one does not count."""
    found: dict[Declaration, list[Spot]] = {}
    for entry in tracer.published(key):
        for plugin in _plugins_in(tracer, entry.operands[1]):
            if paths.can_affect(entry.unit.path, plugin.unit.path):
                found.setdefault(plugin, []).append(entry)
    return found


@memoised(frozenset())
def _shared(tracer: Tracer) -> frozenset[Declaration]:
    entries = _entries(tracer, "fastify shared").items()
    return frozenset(own for own, each in entries if PLUGIN_WRAPPERS.intersection(tracer.names(each[0].operands[0])))


def _plugins_in(tracer: Tracer, given: Spot) -> list[Declaration]:
    """A function, a module, or the promise of `import(...)`."""
    values = [tracer.value(each) for each in (given, *(given.items if given.op == Op.BUILTIN else ()))]
    units = [module.unit for value in values for module in value.of_kind(Module) if module.unit]
    return own_functions(values[0]) or [own for unit in units for own in _default_export(tracer, unit)]


def _default_export(tracer: Tracer, unit: Unit) -> list[Declaration]:
    return own_functions(tracer.resolver.read(tracer.resolver.members.of(one(Module(unit.path, unit)), "default")))


@memoised({})
def hooks_by_scope(tracer: Tracer) -> dict[Scope, list[Spot]]:
    found: dict[Scope, list[Spot]] = {}
    for instance, hook in (entry.operands for entry in tracer.published("fastify hook")):
        for context in contexts_of(tracer, instance):
            if paths.can_affect(hook.unit.path, context.scopes[-1].unit.path):
                found.setdefault(context.scopes[-1], []).append(hook)
    return found
