"""What SQLAlchemy generates: `Model.query`, and both sides of a relationship."""

from __future__ import annotations

from kengraph.code.resolve.conventions import Conventions
from kengraph.code.resolve.evaluation import Argument
from kengraph.code.resolve.framework_queries import external_bases
from kengraph.code.resolve.members import external_class_name
from kengraph.code.resolve.resolver import Resolver
from kengraph.code.resolve.values import (
    UNKNOWN,
    Atom,
    External,
    Instance,
    Row,
    Type,
    Value,
    Variable,
    class_of,
    first_class,
    mapped,
    one,
    union,
)
from kengraph.code.resolve.workspace import Declaration

_FLASK_MODEL = "flask_sqlalchemy.SQLAlchemy.Model"
_PACKAGES = ("sqlalchemy.", "flask_sqlalchemy.")
_QUERY = "sqlalchemy.orm.Query"
_RELATED = "sqlalchemy.orm.Related"


def _is_sqlalchemys(callee: Argument) -> bool:
    return any(found.name.startswith(_PACKAGES) for found in callee.value().of_kind(External))


def _model_named(resolver: Resolver, name: str, operands: list[Argument]) -> Value:
    """The class of that name in the same module, or else the only one in the project."""
    if not _is_sqlalchemys(operands[0]):
        return UNKNOWN
    own = resolver.members.find_in(operands[1].value(), name)
    found = own or resolver.published(f"sqlalchemy model {name}")
    return found if len(found.options) == 1 else UNKNOWN


def _related(resolver: Resolver, lazy: str, operands: list[Argument]) -> Value:
    if not _is_sqlalchemys(operands[0]):
        return UNKNOWN
    return resolver.builtin(_QUERY if "dynamic" in lazy else _RELATED, resolver.types.instances(operands[1].value()))


def _queried(resolver: Resolver, _: str, operands: list[Argument]) -> Value:
    """The model whose `query_class` this is, if there is only one."""
    pairs = (row.items for row in resolver.published("sqlalchemy query classes").of_kind(Row))
    models = [model for query, model in pairs if query.options == operands[0].value().options]
    return models[0] if len(models) == 1 else UNKNOWN


def _row(resolver: Resolver, _: str, operands: list[Argument]) -> Value:
    def row_of(query: Atom) -> Value:
        views = (view for found in resolver.members.instances_behind(query) for view in resolver.hierarchy.views(found))
        generic = (view for view in views if view.arguments and external_class_name(view).startswith(_PACKAGES))
        return next((view.arguments[0] for view in generic), UNKNOWN)

    return mapped(operands[0].value(), row_of)


def _missing_member(resolver: Resolver, atom: Atom, name: str) -> Value | None:
    if (own := class_of(atom)) is None:
        return None
    if type(atom) is Instance and atom.arguments and external_class_name(atom) == _RELATED:
        return resolver.members.find_in(atom.arguments[0], name)
    if own.is_external:
        return None
    if name == "query":
        return _query_of(resolver, own)
    has_backrefs = resolver.workspace.is_published(resolver.language.family, "sqlalchemy")
    return _backref(resolver, own, name) if has_backrefs else None


def _column(resolver: Resolver, variable: Variable, _: Value) -> Value | None:
    """On the class, a mapped attribute is a column for queries, and not a value of its type."""
    if type(variable.receiver) is not Type:
        return None
    declared = map(external_class_name, resolver.result(variable.declaration, 0).options)
    return resolver.builtin("sqlalchemy.orm.InstrumentedAttribute") if "sqlalchemy.orm.Mapped" in declared else None


def _query_of(resolver: Resolver, model: Declaration) -> Value | None:
    if _FLASK_MODEL not in external_bases(resolver, model):
        return None
    if custom := resolver.members.find(Type(Instance(model)), "query_class"):
        return resolver.types.instances(resolver.read(custom))
    return resolver.builtin("flask_sqlalchemy.query.Query", one(Instance(model)))


def _backref(resolver: Resolver, model: Declaration, name: str) -> Value | None:
    pairs = (row.items for row in resolver.published(f"sqlalchemy backref {name}").of_kind(Row))
    found = [value for owner, value in pairs if first_class(owner) in resolver.hierarchy.lineage(model)]
    return union(found) if found else None


CONVENTIONS = Conventions(
    specials={
        "sqlalchemy-model": _model_named,
        "sqlalchemy-related": _related,
        "sqlalchemy-queried": _queried,
        "sqlalchemy-row": _row,
    },
    missing_member=_missing_member,
    held=_column,
)
