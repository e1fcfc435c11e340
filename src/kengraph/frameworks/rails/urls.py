"""The route that a helper, a record or an action stands for, and the clients that tests send requests with."""

from __future__ import annotations

import re
from collections.abc import Sequence

from kengraph.code.english import plural_of
from kengraph.code.facts import Op
from kengraph.code.resolve.entities.clients import Client, stated_by_rules
from kengraph.code.resolve.entities.spots import Spot
from kengraph.code.resolve.entities.tracer import Tracer
from kengraph.code.resolve.evaluation import Argument
from kengraph.code.resolve.resolver import Resolver
from kengraph.code.resolve.values import UNKNOWN, Closure, External, Function, Module, Value, Variable, class_of, one
from kengraph.frameworks.rails.application import application_of
from kengraph.frameworks.rails.controllers import action_name
from kengraph.frameworks.rails.flags import RailsFlag
from kengraph.frameworks.rails.inflections import collection_name, underscored
from kengraph.model.endpoints import Manner, named_url

_HELPER = re.compile(r"(send|send-to-self) (\w+)_(?:path|url)")
_HAVE_THE_HELPERS = re.compile(r"send(-to-self)? (url_helpers|main_app|helpers|view_context|h)")
_CLIENTS = {
    "request": "ActionDispatch.Integration.Session.process",
    "follow": "ActionDispatch.Integration.Session.follow_redirect!",
    "visit": "Capybara.Session.visit",
}
# Only rules name these, since the calls themselves resolve to nothing.
CLIENTS = tuple(
    Client(re.escape(name), stated_by_rules, Manner.TEST, kind != "request") for kind, name in _CLIENTS.items()
)


def client(_: Resolver, kind: str, operands: list[Argument]) -> Value:
    """Nothing, if the method that a test calls is the project's own."""
    own = [each for each in operands[0].value().of_kind(Function) if not each.declaration.has(RailsFlag.EXTENDS_CLIENT)]
    return UNKNOWN if own else one(External(_CLIENTS[kind]))


def text_of_url(tracer: Tracer, source: Spot) -> Sequence[str] | None:
    if source.op == Op.CALL:
        return _of_helper(tracer, source)
    if source.op != Op.SPECIAL or not source.text.startswith("rails-url "):
        return None
    _, kind, *details = source.text.split()
    if kind == "helper":  # a variable of such a name has become its value
        call = source.operands[0]
        return _of_helper(tracer, call) if call.op == Op.CALL and call.operands[0].text.endswith(details[0]) else None
    if kind == "action":
        return _of_action(tracer, source.operands[0], *details[:2])
    return _of_records(tracer, source.operands, kind == "many")


def _of_helper(tracer: Tracer, call: Spot) -> list[str] | None:
    callee = call.operands[0]
    if callee.op != Op.SPECIAL or not (helper := _HELPER.fullmatch(callee.text)):
        return None
    if any(type(atom) in (Function, Closure, Variable) for atom in tracer.meaning(callee).options):
        return None
    receiver = callee.operands[0]
    if helper[1] != "send" or _has_helpers(tracer, receiver):
        return [named_url(helper[2])]
    how, _, engine = receiver.operands[0].text.partition(" ") if receiver.op == Op.CALL else ("", "", "")
    is_proxy = how == "send-to-self" and not tracer.meaning(receiver.operands[0]).is_known  # as in `shop.cart_path`
    return [named_url(f"{engine}.{helper[2]}")] if is_proxy else None


def _has_helpers(tracer: Tracer, receiver: Spot) -> bool:
    sources = tracer.sources(receiver)
    if any(source.op == Op.CALL and _HAVE_THE_HELPERS.fullmatch(source.operands[0].text) for source in sources):
        return True
    own = set(filter(None, map(class_of, tracer.value(receiver).options)))
    return bool(own) and not own.isdisjoint(map(class_of, tracer.resolver.published("rails url helpers").options))


def _of_action(tracer: Tracer, holder: Spot, action: str, controller: str = "") -> list[str]:
    """`holder` is a controller, its test class or its template. Another controller is named relative to it."""
    application, found = application_of(tracer.resolver), []
    for atom in tracer.value(holder).options:
        for owner in application.templates.controllers(atom) if type(atom) is Module else [atom]:
            if own := re.match(r"(.*)Controller(Test\b.*)?$", application.ruby.constants.class_name_of(owner) or ""):
                namespace = "".join(own[1].rpartition(".")[:2])
                found.append(namespace + controller if controller else own[1])
    controllers = [controller[1:]] if controller.startswith("/") else found
    return [named_url(action_name(each, action)) for each in dict.fromkeys(controllers)]


def _of_records(tracer: Tracer, parts: list[Spot], is_collection: bool) -> list[str] | None:
    application, names = application_of(tracer.resolver), []
    for part in parts:
        if part.op == Op.TEXT:
            names.append(part.text)
            continue
        classes = {application.ruby.constants.class_name_of(atom) for atom in tracer.value(part).options}
        models = [name for name in classes if name and application.records.is_model(name)]
        if len(models) != 1:
            return None
        names.append(underscored(models[0]))
    if not names or not all(map(str.isidentifier, names)):
        return None
    if is_collection and parts[-1].op != Op.TEXT:
        names[-1] = collection_name(plural_of(names[-1]))
    return [named_url("_".join(names))]
