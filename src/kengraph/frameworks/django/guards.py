"""Find what runs around a view: the middleware of the settings, and the REST framework's policies."""

from __future__ import annotations

from kengraph.code.resolve.addresses import project_address
from kengraph.code.resolve.entities.routing import Handler
from kengraph.code.resolve.entities.spots import Spot
from kengraph.code.resolve.entities.tracer import Tracer
from kengraph.code.resolve.values import Function, Value, class_of, union
from kengraph.code.resolve.workspace import Declaration
from kengraph.frameworks.django.classes import member_value
from kengraph.model import paths

POLICIES = ("authentication_classes", "permission_classes", "throttle_classes")
_ENTRY_METHODS = (
    "__call__",
    "process_request",
    "process_view",
    "process_response",
    "process_exception",
    "process_template_response",
    "authenticate",
    "authenticate_credentials",
    "allow_request",
    "has_permission",
    "has_object_permission",
)


def handlers_for(value: Value | None, inferred: bool = False) -> list[Handler]:
    """The project's functions and classes among a value's alternatives."""
    atoms = value.options if value else ()
    declarations = (atom.declaration if type(atom) is Function else class_of(atom) for atom in atoms)
    return [Handler(address, inferred) for address in map(project_address, declarations) if address]


def from_settings(tracer: Tracer, setting: str, file: str) -> list[Handler]:
    """What the settings of a file's service list. Those of tests apply only to the routes of tests."""
    entries = tracer.published_in(tracer.service_of(file), f"django setting {setting}")
    own = [(each.unit.path, each) for each in entries if paths.can_affect(each.unit.path, file)]
    listed = (item for entry in paths.nearest(file, own) for item in entry.operands)
    return [handler for item in listed for handler in _entry_points(tracer, tracer.value(item))]


def policies(tracer: Tracer, view: Declaration | None, function: Declaration | None, file: str) -> list[Handler]:
    """Each kind of policy is set by the function's decorators, or else by the class, or else by the settings."""
    found = []
    for policy in POLICIES:
        stated = [tracer.value(each[0]) for each in stated_for(tracer, policy, function)]
        listed = union(stated) if stated else member_value(tracer.resolver, view, policy) if view else None
        if listed is None:
            found += from_settings(tracer, f"DEFAULT_{policy.upper()}", file)
        else:
            found += _entry_points(tracer, tracer.resolver.element(listed))
    return found


def stated_for(tracer: Tracer, what: str, function: Declaration | None) -> list[list[Spot]]:
    """The arguments of a function's decorator, as the rules publish them."""
    entries = tracer.published(f"django {what} {function.name}") if function else ()
    return [each.operands[1:] for each in entries if function and declared_at(each.operands[0]) is function]


def declared_at(definition: Spot) -> Declaration | None:
    return definition.unit.declaration(definition.text)


def _entry_points(tracer: Tracer, listed: Value) -> list[Handler]:
    found = []
    for atom in listed.options:
        own = None if type(atom) is Function else class_of(atom)
        methods = [member_value(tracer.resolver, own, name) for name in _ENTRY_METHODS] if own else []
        found += [each for method in methods for each in handlers_for(method)] or handlers_for(Value((atom,)))
    return found
