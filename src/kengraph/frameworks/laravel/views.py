"""Where the name of a view or a component leads, and what the variables of a template hold.

The rules import a template as `view:NAME`, `component:NAME` or `livewire:NAME`. Under that reference, whatever renders
it publishes each variable that it passes, the object that renders it, and itself if it shares its own variables.
"""

from __future__ import annotations

from collections.abc import Iterator

from kengraph.code.casing import pascal_case
from kengraph.code.facts import spelling
from kengraph.code.resolve.evaluation import Argument, Evaluation
from kengraph.code.resolve.resolver import Resolver
from kengraph.code.resolve.values import NOTHING, UNKNOWN, Atom, Function, Module, Type, Unknown, Value, one, union
from kengraph.code.resolve.workspace import Unit
from kengraph.frameworks.laravel import BLADE_SUFFIX
from kengraph.frameworks.laravel.classes import (
    as_property,
    class_named,
    declared_member,
    external_bases,
    methods,
    without_empty,
)
from kengraph.frameworks.laravel.flags import LaravelFlag
from kengraph.model import paths

LIVEWIRE = "Livewire.Component"
_COMPONENT = "Illuminate.View.Component"
_SHARE_THEIR_PROPERTIES = frozenset({LIVEWIRE, _COMPONENT, "Illuminate.Mail.Mailable"})
_VIEWS = "resources/views"


def import_module(resolver: Resolver, unit: Unit, reference: str) -> Value | None:
    kind, _, name = reference.partition(":")
    if kind == "view":
        return _view(resolver, unit, name) or UNKNOWN
    if kind == "livewire":
        return _livewire_class(resolver, name) or _view(resolver, unit, f"livewire.{name}") or UNKNOWN
    if kind != "component":
        return None
    last = name.rpartition(".")[2]
    classes = (_class_below(resolver, "App.View.Components", each) for each in (name, f"{name}.{last}"))
    views = (_view(resolver, unit, f"components.{each}") for each in (name, f"{name}.index", f"{name}.{last}"))
    return next(filter(None, classes), None) or next(filter(None, views), UNKNOWN)


def unless_own(resolver: Resolver, _: str, operands: list[Argument]) -> Value:
    """The second operand, unless the first shows that the project's own function is called, and not Laravel's."""
    return NOTHING if operands[0].value().of_kind(Function) else operands[1].value()


def variable(resolver: Resolver, name: str, operands: list[Argument]) -> Value:
    """Goes through the resolver, which caches the answer and ends the cycle of a template that includes itself."""
    units = [module.unit for module in operands[0].value().of_kind(Module) if module.unit]
    return resolver.global_name(units[0], name) if units else UNKNOWN


def global_name(resolver: Resolver, unit: Unit, name: str) -> Value | None:
    """What a variable holds when a template starts."""
    if not (name.startswith("$") and unit.path.endswith(BLADE_SUFFIX)):
        return None
    found: list[Value] = []
    for reference in _references_to(unit):
        passed = dict(_published(resolver, unit, reference, name))
        found += passed.values()
        includers = [each for each, _ in _published(resolver, unit, reference, "includer") if each not in passed]
        found += [resolver.global_name(includer, name) for includer in includers]
        for renderer, owners in _published(resolver, unit, reference, "owner"):
            if renderer not in passed:
                found += [_shared_by(resolver, owner, name) for owner in owners.options]
    if (view := _view_name(unit)).startswith("livewire."):
        classes = _livewire_class(resolver, view.removeprefix("livewire.")) or NOTHING
        implicit = [atom.of for atom in classes.of_kind(Type) if not methods(resolver, atom, "render")]
        found += [_shared_by(resolver, component, name) for component in implicit]
    return without_empty(union(found, inferred=True))


def livewire_member(resolver: Resolver, component: Atom, name: str) -> Value | None:
    """A computed property."""
    if not name.startswith("$"):
        return None
    marked = [each for each in methods(resolver, component, name[1:]) if each.declaration.has(LaravelFlag.COMPUTED)]
    return as_property(marked or methods(resolver, component, f"get{pascal_case(spelling(name)[1:])}Property"))


def _shared_by(resolver: Resolver, owner: Atom, name: str) -> Value:
    bases = external_bases(resolver, owner)
    if name == "$this":
        return one(owner) if LIVEWIRE in bases else NOTHING
    if bases.isdisjoint(_SHARE_THEIR_PROPERTIES):
        return NOTHING
    found = declared_member(resolver, owner, name)
    return found if found.options or _COMPONENT not in bases else Value(tuple(methods(resolver, owner, name[1:])))


def _published(resolver: Resolver, template: Unit, reference: str, what: str) -> Iterator[tuple[Unit, Value]]:
    """Skips the files in which the reference means something else, such as those of another application."""
    for unit, expression in resolver.publishers(f"laravel {reference} {what}"):
        if any(module.unit is template for module in resolver.imported(unit, reference).of_kind(Module)):
            meaning = Evaluation(resolver, unit).meaning(expression)
            # A variable that holds a class is no use of that class.
            yield unit, Value(tuple(Unknown() if type(atom) is Type else atom for atom in meaning.options))


def _references_to(template: Unit) -> list[str]:
    name = _view_name(template)
    if not name.startswith("components."):
        return [f"view:{name}"]
    component = name.removeprefix("components.")
    return [f"view:{name}", f"component:{component}", f"component:{component.rpartition('.')[0]}"]


def _view_name(template: Unit) -> str:
    return template.path.rpartition(f"{_VIEWS}/")[2].removesuffix(BLADE_SUFFIX).replace("/", ".")


def _view(resolver: Resolver, unit: Unit, name: str) -> Value | None:
    """Looks only in the nearest folder of views, which is that of the file's own application."""
    folders = (paths.join(folder, _VIEWS) for folder in paths.ancestors(unit.path))
    if folder := next(filter(resolver.workspace.has_folder, folders), None):
        for suffix in (BLADE_SUFFIX, ".php"):
            if found := resolver.workspace.unit(f"{folder}/{name.replace('.', '/')}{suffix}"):
                return one(Module(found.path, found))
    return None


def _livewire_class(resolver: Resolver, name: str) -> Value | None:
    namespaces = ("App.Livewire", "App.Http.Livewire")
    classes = (_class_below(resolver, namespace, each) for namespace in namespaces for each in (name, f"{name}.index"))
    return next(filter(None, classes), None)


def _class_below(resolver: Resolver, namespace: str, name: str) -> Value | None:
    return without_empty(class_named(resolver, ".".join([namespace, *map(pascal_case, name.split("."))])))
