"""The methods that Laravel calls for the project: actions, the handlers of jobs, and the abilities of policies."""

from __future__ import annotations

import re

from kengraph.code.casing import camel_case
from kengraph.code.resolve.evaluation import Argument
from kengraph.code.resolve.resolver import Resolver
from kengraph.code.resolve.values import NOTHING, Function, Row, Type, Value, class_of, first_class, union
from kengraph.code.resolve.workspace import Declaration
from kengraph.frameworks.laravel.classes import class_named, external_bases, external_names, full_name, methods
from kengraph.frameworks.laravel.services import FACADE

_DISPATCHES = re.compile(rf"dispatch(?:_sync|_now)?|(?:{FACADE}Bus|Illuminate\.(?:Contracts\.)?Bus\.Dispatcher)\.\w+")
_DISPATCHES_JOBS = "Illuminate.Foundation.Bus.DispatchesJobs"
_DISPATCHABLE = frozenset({"Illuminate.Foundation.Bus.Dispatchable", "Illuminate.Foundation.Queue.Queueable"})
_ROUTER = re.compile(rf"(?:{FACADE}Route|Illuminate\.Routing\.Router)\.\w+")


def method_of(resolver: Resolver, name: str, operands: list[Argument]) -> Value:
    """`[Invoices::class, 'show']`"""
    owners = operands[0].value()
    return Value(tuple(found for atom in owners.options for found in methods(resolver, atom, name)), owners.inferred)


def invoked_action(resolver: Resolver, _: str, operands: list[Argument]) -> Value:
    """A class that is given to a route."""
    is_route = any(map(_ROUTER.fullmatch, external_names(operands[0].value())))
    return method_of(resolver, "__invoke", operands[1:]) if is_route else NOTHING


def spelled_action(resolver: Resolver, text: str, _: list[Argument]) -> Value:
    """`'Invoices@show'`, with a full name or one relative to the controllers' namespace."""
    written, _at, method = text.partition("@")
    name = re.sub(r"\\+", ".", written).lstrip(".")
    owners = (class_named(resolver, each) for each in (name, f"App.Http.Controllers.{name}"))
    return Value(tuple(found for each in owners for atom in each.options for found in methods(resolver, atom, method)))


def job_handler(resolver: Resolver, _: str, operands: list[Argument]) -> Value:
    """What runs for `Job::dispatch()`, `dispatch($job)` or `$this->dispatch($job)`."""
    callee, receiver = operands[0].value(), operands[1].value()
    if callee.of_kind(Function):
        return NOTHING
    classes = [atom for atom in receiver.of_kind(Type) if not external_bases(resolver, atom).isdisjoint(_DISPATCHABLE)]
    if classes:
        jobs = Value(tuple(classes), receiver.inferred)
    elif any(map(_DISPATCHES.fullmatch, external_names(callee))) or any(
        _DISPATCHES_JOBS in external_bases(resolver, atom) for atom in receiver.options
    ):
        jobs = operands[2].value()
    else:
        return NOTHING
    found = [methods(resolver, job, "handle") or methods(resolver, job, "__invoke") for job in jobs.options]
    found += [methods(resolver, job, "__construct") for job in classes]
    return Value(tuple(method for each in found for method in each), jobs.inferred)


def ability(resolver: Resolver, name: str, operands: list[Argument]) -> Value:
    """The method of a model's policy, for `authorize('update', $post)`."""
    if operands[0].value().of_kind(Function):
        return NOTHING
    subjects = operands[1].value()
    policies = union(_policy_of(resolver, model) for model in filter(None, map(class_of, subjects.options)))
    method = camel_case(name) if "-" in name else name
    found = (each for policy in policies.options for each in methods(resolver, policy, method))
    return Value(tuple(found), subjects.inferred)


def _policy_of(resolver: Resolver, model: Declaration) -> Value:
    for registered in resolver.published("laravel policies").of_kind(Row):
        if first_class(registered.items[0]) is model:
            return registered.items[1]
    namespaces = full_name(resolver, model).split(".")[:-1]
    for length in range(len(namespaces), 0, -1):
        found = class_named(resolver, ".".join([*namespaces[:length], "Policies", f"{model.name}Policy"]))
        if found.options:
            return found
    return NOTHING
