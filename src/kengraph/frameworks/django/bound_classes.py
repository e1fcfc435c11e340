"""Forms, serializers, generic views and admin classes, which are each tied to a model."""

from __future__ import annotations

from kengraph.code.resolve.framework_queries import declared_lineage
from kengraph.code.resolve.memo import memoised
from kengraph.code.resolve.resolver import Resolver
from kengraph.code.resolve.values import (
    UNKNOWN,
    External,
    Function,
    Instance,
    Row,
    Value,
    Variable,
    first_class,
    mapped,
    one,
)
from kengraph.code.resolve.workspace import Declaration
from kengraph.frameworks.django.classes import Class, external_base, member_value, method_returning
from kengraph.frameworks.django.lookups import field_named, looked_up
from kengraph.frameworks.django.managers import model_of, queryset_of
from kengraph.frameworks.django.models import user_model

_FORMS = r"django\.forms\.(models\.)?ModelForm|django\.contrib\.auth\.forms\.\w*User\w+Form"
_SERIALIZERS = r"rest_framework\.serializers\.\w*ModelSerializer"
_FILTERS = r"django_filters\.(\w+\.)*FilterSet"
_ADMINS = r"django\.contrib\.(auth\.)?admin\.(\w+\.)*(\w*Admin|\w+Inline)"
_DETAIL_VIEWS = r"django\.views\.generic\.(\w+\.)?((Detail|Create|Update|Delete)View|SingleObjectMixin)"
_LIST_VIEWS = r"django\.views\.generic\.(\w+\.)?(ListView|\w*Archive\w*View|MultipleObjectMixin)"
_API_VIEWS = r"rest_framework\.(generics\.\w+APIView|viewsets\.(\w*Model|Generic)ViewSet)"
_VIEWS = (
    r"django\.views\.[\w.]+|django\.contrib\.auth\.(views|mixins)\.\w+|rest_framework\.(views|generics|viewsets)\.\w+"
)
_REQUESTS = r"django\.(http\.(request\.)?HttpRequest|core\.handlers\.\w+\.\w+Request)|rest_framework\.request\.Request"
_WITH_META = f"{_FORMS}|{_SERIALIZERS}|{_FILTERS}"
_WITH_OBJECT = f"{_DETAIL_VIEWS}|{_API_VIEWS}|{_ADMINS}"
_WITH_QUERYSET = f"{_WITH_OBJECT}|{_LIST_VIEWS}"
_VALIDATED = {  # by the prefix of their validating methods
    "clean": r"django\.(forms|contrib\.\w+\.forms)\.[\w.]*Form",
    "validate": r"rest_framework\.serializers\.\w*Serializer",
}
REQUEST = one(Instance(External("django.http.HttpRequest")))


@memoised(UNKNOWN)
def bound_model(resolver: Resolver, of: Class) -> Value:
    """An instance of the model that the class is for."""
    if external_base(resolver, of, _WITH_META):
        meta = first_class(member_value(resolver, of, "Meta") or UNKNOWN)
        return resolver.types.instances((meta and member_value(resolver, meta, "model")) or UNKNOWN)
    if not external_base(resolver, of, _WITH_QUERYSET):
        return UNKNOWN
    if model := member_value(resolver, of, "model"):
        return resolver.types.instances(model)
    queryset = member_value(resolver, of, "queryset")
    if queryset is None and (method := resolver.hierarchy.member(of, "get_queryset", None)):
        queryset = resolver.calls.result(method, [])
    found = mapped(queryset or UNKNOWN, lambda atom: model_of(resolver, atom) or UNKNOWN)
    return found if found.is_known or type(of) is not Declaration else _registered_for(resolver, of)


def _registered_for(resolver: Resolver, admin: Declaration) -> Value:
    rows = resolver.published(f"django admin {admin.name}").of_kind(Row)
    models = [row.items[1] for row in rows if first_class(row.items[0]) is admin]
    return resolver.types.instances(models[0]) if len(models) == 1 else UNKNOWN


def bound_member(resolver: Resolver, of: Class, name: str) -> Value | None:
    """A member that the class inherits from Django, and whose type depends on the project."""

    def base(pattern: str) -> str:
        return external_base(resolver, of, pattern)

    match name:
        case "user" if base(_REQUESTS):
            return user_model(resolver)
        case "request" if base(_VIEWS):
            return REQUEST
        case "instance" if base(_WITH_META):
            return bound_model(resolver, of)
        case "object" if base(_DETAIL_VIEWS):
            return bound_model(resolver, of)
        case "object_list" if base(_LIST_VIEWS):
            return queryset_of(resolver, bound_model(resolver, of))
        case "save" if owner := base(_WITH_META):
            return method_returning(f"{owner}.{name}", bound_model(resolver, of))
        case "get_object" if owner := base(_WITH_OBJECT):
            return method_returning(f"{owner}.{name}", bound_model(resolver, of))
        case "get_queryset" if owner := base(_WITH_QUERYSET):
            queryset = member_value(resolver, of, "queryset") or queryset_of(resolver, bound_model(resolver, of))
            return method_returning(f"{owner}.{name}", queryset)
        case "get_form" | "get_serializer" if owner := base(_VIEWS):
            made = member_value(resolver, of, f"{name.removeprefix('get_')}_class")
            return made and method_returning(f"{owner}.{name}", resolver.types.instances(made).marked())
        case _ if base(_REQUESTS):
            return _set_by_middleware(resolver, name)
    return None


def validators(resolver: Resolver, of: Class) -> Value:
    """The project's methods that `is_valid` runs on a form or a serializer."""
    prefix = next((name for name, bases in _VALIDATED.items() if external_base(resolver, of, bases)), None)
    declared = declared_lineage(resolver, of) if prefix else []
    model = first_class(bound_model(resolver, of))

    def runs(name: str) -> bool:
        field = name.removeprefix(f"{prefix}_")
        has_field = field != name and any(field_named(resolver, holder, field) for holder in (of, model) if holder)
        return name == prefix or has_field

    names = dict.fromkeys(name for holder in declared for name in holder.unit.names(holder.key) if runs(name))
    found = (resolver.hierarchy.member(of, name, None) for name in names)
    return Value(tuple(method for member in found if member for method in member.of_kind(Function)))


def _set_by_middleware(resolver: Resolver, name: str) -> Value | None:
    known = tuple(resolver.published(f"django request {name}").of_kind(Instance))
    return Value(known, True) if known else None


def listed_field(resolver: Resolver, of: Class, path: str) -> Value:
    """What a string in a list such as `fields` names: a member of the class itself, or else of its model."""
    if not external_base(resolver, of, f"{_WITH_META}|{_WITH_QUERYSET}"):
        return UNKNOWN
    own = resolver.hierarchy.member(of, path, None)
    if own and (external_base(resolver, of, _WITH_META) or not own.of_kind(Variable)):
        return own
    model = bound_model(resolver, of)
    field = looked_up(resolver, model, path)
    return field if field.is_known else resolver.members.find_in(model, path) or UNKNOWN
