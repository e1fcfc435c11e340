"""Resolve a route's handler argument to the definition that handles its requests."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from kengraph.code.facts import Op
from kengraph.code.resolve.addresses import project_address
from kengraph.code.resolve.entities.clients import VERBS
from kengraph.code.resolve.entities.routing import NO_NAME, Handler, Routing
from kengraph.code.resolve.entities.spots import Spot
from kengraph.code.resolve.entities.tracer import Tracer
from kengraph.code.resolve.memo import memoised
from kengraph.code.resolve.values import Atom, Closure, External, Function, Instance, Type, Value, Variable, class_of
from kengraph.model.endpoints import UNKNOWN_TEXT
from kengraph.model.graph import fileless_id

if TYPE_CHECKING:
    from kengraph.code.resolve.resolver import Resolver


class Handlers:
    def __init__(self, resolver: Resolver, tracer: Tracer) -> None:
        self.memo = resolver.memo
        self.resolver = resolver
        self.tracer = tracer

    def of(self, spot: Spot, routing: Routing) -> list[Handler]:
        """Return the named function, or else the variable that holds it, or else the factory that makes it."""
        found = [*self._named(spot, routing)]
        if any(handler.address for handler in found):
            return found
        meaning = self.tracer.meaning(spot)
        externals = [Handler((None, fileless_id("function", atom.name))) for atom in meaning.of_kind(External)]
        held = _declared([*meaning.of_kind(Variable)], False) or externals or found
        return held or [factory for source in self.tracer.sources(spot) for factory in self._factories(source)]

    @memoised(())
    def middleware(self, spot: Spot, routing: Routing) -> tuple[Handler, ...]:
        """Return the project's own functions and classes among some middleware, which may be listed or wrapped."""
        sources, found = self.tracer.sources(spot), list[Handler]()
        for item in (item for source in sources for item in source.items):
            found += self.middleware(item, routing)
        if len(sources) > 1 and spot.op == Op.UNION:
            found += [handler for option in spot.operands for handler in self.middleware(option, routing)]
        elif not any(source.items for source in sources):
            found += self._of_middleware_class(spot, routing) or self.of(spot, routing) or self._holders(spot)
        return tuple(dict.fromkeys(handler for handler in found if handler.address and handler.address[0]))

    def _holders(self, member: Spot) -> list[Handler]:
        """An object literal's member has no node unless it is a function, so the object's variable stands for it."""
        owners = member.operands[:1] if member.op == Op.MEMBER else []
        literals = (each for each in owners if self.tracer.value(each).options and self.tracer.is_written_out(each))
        return _declared([atom for each in literals for atom in self.tracer.meaning(each).of_kind(Variable)], True)

    def _of_middleware_class(self, spot: Spot, routing: Routing) -> list[Handler]:
        found = []
        for atom in self.tracer.value(spot).options:
            if (own := class_of(atom)) and own.kind != "object" and not own.is_external:
                methods = (self.resolver.members.find(Instance(own), name) for name in routing.middleware_methods)
                functions = [function for method in methods if method for function in method.of_kind(Function)]
                found += _declared([*functions], False) or [Handler(project_address(own))]
        return found

    @memoised(())
    def _named(self, spot: Spot, routing: Routing) -> tuple[Handler, ...]:
        found = []
        for source in self.tracer.sources(spot):
            if source.op == Op.CALLABLE:
                found.append(Handler(None, True))
            elif (called := source.method_called) and called.name == routing.view_maker:
                found += [
                    h for view in self.tracer.value(called.receiver).options for h in self._of_view(view, routing)
                ]
            else:
                value = self.tracer.value(source)
                functions = value.of_kind(Function) or self._handler_methods(value, routing)
                found += _declared([*functions], value.inferred) or self._wrapped(source, routing)
        return tuple(dict.fromkeys(found))

    def _handler_methods(self, value: Value, routing: Routing) -> list[Function]:
        objects = Value(tuple(value.of_kind(Instance)))
        found = routing.handler_method and self.resolver.members.find_in(objects, routing.handler_method)
        return found.of_kind(Function) if found else []

    def _wrapped(self, call: Spot, routing: Routing) -> list[Handler]:
        """Find the handler inside a wrapper call, such as `view` in `login_required(view)`."""
        arguments = call.arguments[::-1] if call.op == Op.CALL else []
        if len(arguments) > 1 and routing.handler_parameters != NO_NAME:
            arguments.sort(key=lambda argument: not self._takes(argument, routing.handler_parameters))
        for argument in arguments:
            found = [*self._named(argument, routing)]
            for source in () if found else self.tracer.sources(argument):
                is_closure = self.tracer.value(source).of_kind(Closure)
                if is_closure or self.tracer.is_named(source, routing.handler_types):
                    found += self._factories(source)
            if found:
                return [handler._replace(inferred=True) for handler in found]
        return []

    def _takes(self, function: Spot, types: str) -> bool:
        closures = filter(None, map(self.resolver.calls.as_closure, self.tracer.value(function).options))
        given = (atom for closure in closures for parameter in closure.parameters for atom in parameter.options)
        return any(re.fullmatch(types, name) for atom in given for name in self.tracer.names_of(atom))

    def _factories(self, call: Spot) -> list[Handler]:
        return _declared([*self.tracer.value(call.operands[0]).of_kind(Function)], True) if call.op == Op.CALL else []

    def _of_view(self, view: Atom, routing: Routing) -> list[Handler]:
        """Return a handler for each verb that a view defines, and the class itself for verbs of external bases."""
        if type(view) is External:
            return [Handler((None, fileless_id("class", view.name)))]
        own = class_of(view)
        if type(view) is not Type or own is None:
            return []
        found = [h._replace(method=verb.upper()) for verb in VERBS for h in self._method(view, verb, routing)]
        external_bases = [base.of.name for base in self.resolver.hierarchy.ancestors(own) if type(base.of) is External]
        if found and all(re.fullmatch(routing.plain_views, name) for name in external_bases):
            return found
        general = self._method(view, routing.handler_method or "", routing) or [Handler(project_address(own))]
        listed = [text for spot in self.tracer.member(view, "methods") for text in self.tracer.texts(spot)]
        methods = [text.upper() for text in listed if UNKNOWN_TEXT not in text]
        return found + ([h._replace(method=method) for h in general for method in methods] or general)

    def _method(self, view: Type, name: str, routing: Routing) -> list[Handler]:
        found = self.resolver.members.find(view.of, name)
        functions = self.resolver.read(found).of_kind(Function) if found else []
        owners = [self.tracer.full_name(f.declaration.owner or f.declaration) for f in functions]
        is_plain = any(re.fullmatch(routing.plain_views, owner) for owner in owners)
        return [] if is_plain else _declared([*functions], False)


def _declared(atoms: list[Function | Variable], inferred: bool) -> list[Handler]:
    return [Handler(address, inferred) for atom in atoms if (address := project_address(atom.declaration))]
