"""The value of a template's variable: what the code that renders it gives, or a template that includes it."""

from __future__ import annotations

from kengraph.code.facts import TOP_LEVEL, Op
from kengraph.code.resolve.framework_queries import published_tuples
from kengraph.code.resolve.memo import memoised
from kengraph.code.resolve.resolver import Resolver
from kengraph.code.resolve.values import NOTHING, UNKNOWN, External, Module, Row, Unknown, Value, only, union
from kengraph.code.resolve.workspace import Unit
from kengraph.frameworks.jinja.finding import registered
from kengraph.frameworks.jinja.names import template_names


def variable(resolver: Resolver, template: Module, name: str) -> Value:
    """A given value is inferred, since code that we cannot follow may render the template too."""
    if macro := template.unit and resolver.bound(template.unit, TOP_LEVEL, name):  # one that is written further down
        return macro
    value = _given(resolver, template.path, name)
    if not value.options:
        value = _global(resolver, template, name)
    known = tuple(atom for atom in value.options if type(atom) not in (Unknown, External))
    return Value(known, True) if known else UNKNOWN


def _global(resolver: Resolver, template: Module, name: str) -> Value:
    rows = resolver.published(f"template processed {name}").of_kind(Row)
    listed = resolver.published("template processors").options if rows else ()
    values = [row.items[0] for row in rows if only(row.items[1]) in listed]
    values += [resolver.published(f"template global {name}"), registered(resolver, f"global {name}", template, [])]
    return union(values)


@memoised(NOTHING)
def _given(resolver: Resolver, path: str, name: str) -> Value:
    values = []
    for unit, (inherited, *keywords) in _uses(resolver, path):
        spelled = [at for at in keywords if unit.expressions[at][:2] == (Op.KEYWORD, name)]
        values += [resolver.evaluate(unit, at) for at in spelled]
        if not spelled and unit.expressions[inherited][0] == Op.DEFINITION:
            values.append(_given(resolver, unit.path, name))
    return union(values)


@memoised(())
def _uses(resolver: Resolver, path: str) -> tuple[tuple[Unit, tuple[int, ...]], ...]:
    """Each use is published as a tuple: the template, the module whose variables it inherits, and keywords."""
    found = []
    for name in template_names(path):
        for unit, (used, *given) in published_tuples(resolver, f"template use {name}"):
            if any(module.path == path for module in resolver.evaluate(unit, used).of_kind(Module)):
                found.append((unit, tuple(given)))
    return tuple(found)
