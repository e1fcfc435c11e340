"""The container, the authenticated user, and the helpers whose result depends on their arguments."""

from __future__ import annotations

import re

from kengraph.code.facts import in_space, spelling
from kengraph.code.resolve.evaluation import Argument
from kengraph.code.resolve.resolver import Resolver
from kengraph.code.resolve.values import UNKNOWN, Atom, Closure, External, Instance, Type, Value, mapped, one, union
from kengraph.frameworks.laravel import api, bindings
from kengraph.frameworks.laravel.classes import class_named, external_method, external_names, generic
from kengraph.frameworks.laravel.eloquent import items_in

FACADE = r"(?:Illuminate\.Support\.Facades\.)?"  # a facade also has an alias in the root namespace
_APPLICATION = "Illuminate.Foundation.Application"
_GUARD = "Illuminate.Contracts.Auth.Guard"
_REQUEST = "Illuminate.Http.Request"
_HELPERS = {"app": _APPLICATION, "auth": _GUARD, "request": _REQUEST}
_KNOW_THE_USER = frozenset(
    {_GUARD, _REQUEST, "Auth", "Illuminate.Support.Facades.Auth", "Illuminate.Support.Facades.Request"}
    | {"Illuminate.Contracts.Auth.StatefulGuard", "Illuminate.Foundation.Http.FormRequest"}
    | {"Illuminate.Foundation.Auth.EmailVerificationRequest"}
)
_MAKES = re.compile(
    rf"app|resolve|(?:{FACADE}App|Illuminate\.(?:Contracts\.)?(?:Foundation\.Application|Container\.Container))"
    r"\.make(?:With)?"
)
_RETURNS_CALLBACKS_RESULT = re.compile(rf"{FACADE}(?:Cache\.(?:remember|rememberForever|flexible)|DB\.transaction)")


def service_member(resolver: Resolver, owners: set[str], name: str) -> Value | None:
    """A member of something that is, or inherits from, these external classes."""
    if name == "$app" and any(owner.endswith(("TestCase", "Support.ServiceProvider")) for owner in owners):
        return one(Instance(External(_APPLICATION)))
    if owner := min(owners & _KNOW_THE_USER, default=None):
        if name == in_space("user", "call"):
            return external_method(owner, spelling(name), _user(resolver))
        if name == in_space("guard", "call"):
            return external_method(owner, spelling(name), one(Instance(External(_GUARD))))
    return None


def external_result(resolver: Resolver, callee: External, arguments: list[Argument]) -> Value | None:
    """The rules pass arguments only to the calls that are named here."""
    if not arguments or callee.name == "auth":
        return one(Instance(External(_HELPERS[callee.name]))) if callee.name in _HELPERS else None
    if _MAKES.fullmatch(callee.name):
        return mapped(arguments[0].value(), lambda atom: one(atom.of) if type(atom) is Type else UNKNOWN)
    if _RETURNS_CALLBACKS_RESULT.fullmatch(callee.name):
        results = [closure.result for argument in arguments for closure in argument.value().of_kind(Closure)]
        return results[-1] if results else None
    if callee.name == "collect":
        return generic(api.BASE_COLLECTION, mapped(arguments[0].value(), _collected))
    return arguments[0].value() if callee.name in ("tap", "optional") else None


def made(resolver: Resolver, key: str, operands: list[Argument]) -> Value:
    """What a callee gives for a string, if the callee is the container."""
    is_container = any(map(_MAKES.fullmatch, external_names(operands[0].value())))
    classes = bindings.bound(resolver, key, []) if is_container else UNKNOWN
    return resolver.types.instances(classes).marked() if classes.is_known else UNKNOWN


def _collected(atom: Atom) -> Value:
    return items_in(atom) if type(atom) is Instance and type(atom.of) is External else UNKNOWN


def _user(resolver: Resolver) -> Value:
    """The models of the providers in `config/auth.php`, or else Laravel's default."""
    configured = resolver.published("laravel user model")
    classes = configured if configured.options else class_named(resolver, "App.Models.User")
    return union([resolver.types.instances(classes)], inferred=True) if classes.options else UNKNOWN
