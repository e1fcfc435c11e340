"""Models: which classes are models, and which one a string such as "shop.Order" names."""

from __future__ import annotations

from kengraph.code.resolve.framework_queries import declared_lineage
from kengraph.code.resolve.memo import memoised
from kengraph.code.resolve.resolver import Resolver
from kengraph.code.resolve.values import UNKNOWN, External, Instance, Module, Type, Value, class_of, one, union
from kengraph.code.resolve.workspace import Declaration
from kengraph.frameworks.django.classes import Class, external_base, variables_of
from kengraph.model import paths
from kengraph.model.paths import nearest

_MODELS = r"django\.(contrib\.gis\.)?db\.models\.(base\.)?Model|django\.contrib\.\w+\.(models|base_user)\.\w+"
FIELDS = r"django\.(contrib\.\w+\.)?(db\.models|fields)\.(\w+\.)*\w*(Field|ForeignKey)"
_DEFAULT_USER = one(Instance(External("django.contrib.auth.models.User")))


@memoised(False)
def is_model(resolver: Resolver, of: Class) -> bool:
    """A class whose base comes from another package is a model if it declares one of Django's fields."""
    if base := external_base(resolver, of, _MODELS):
        return not base.endswith("Manager")
    declared = declared_lineage(resolver, of)
    return any(_has_field(resolver, found) for found in declared if found in classes_named(resolver, found.name))


@memoised(False)
def _has_field(resolver: Resolver, holder: Declaration) -> bool:
    values = (resolver.result(member, 0) for member in variables_of(holder))
    return any(external_base(resolver, field.of, FIELDS) for value in values for field in value.of_kind(Instance))


def classes_named(resolver: Resolver, name: str) -> list[Declaration]:
    """The classes that may be models. Django ignores case in a model's name."""
    return published_classes(resolver, f"django model {name.lower()}")


def published_classes(resolver: Resolver, key: str) -> list[Declaration]:
    return list(filter(None, map(class_of, resolver.published(key).options)))


def model_named(resolver: Resolver, path: str, label: str) -> Value:
    """An instance of the model that "app.Model" or "Model" means in that file."""
    if label.lower() == "auth.user":
        return _DEFAULT_USER
    app, _, name = label.rpartition(".")
    models = [found for found in classes_named(resolver, name) if _is_in_app(resolver, found, app, path)]
    near = nearest(path, ((model.unit.path, model) for model in models))
    return one(Instance(near[0])) if len(near) == 1 else UNKNOWN


def app_folder(path: str) -> str:
    folders = list(paths.ancestors(path))
    return next((paths.parent(folder) for folder in folders if paths.base_name(folder) == "models"), folders[0])


def _is_in_app(resolver: Resolver, model: Declaration, app: str, path: str) -> bool:
    folder = app_folder(model.unit.path)
    if not app:
        return folder == app_folder(path)
    labelled = [paths.parent(config.path) for config in resolver.published(f"django app {app}").of_kind(Module)]
    return folder in labelled if labelled else paths.base_name(folder) == app


@memoised(UNKNOWN)
def user_model(resolver: Resolver) -> Value:
    """An instance of the model that AUTH_USER_MODEL names."""
    named = resolver.published("django user model")
    if not named.options:
        return _DEFAULT_USER
    return union([one(model.of) for model in named.of_kind(Type)] or [UNKNOWN])
