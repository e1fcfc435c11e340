"""How Fastify routes a request."""

from __future__ import annotations

from collections.abc import Iterator

from kengraph.code.facts import Op
from kengraph.code.languages.typescript.web.options import is_object, option, option_texts
from kengraph.code.languages.typescript.web.usage import presumed_method
from kengraph.code.resolve.conventions import Conventions
from kengraph.code.resolve.entities.clients import Client
from kengraph.code.resolve.entities.endpoints import by_method
from kengraph.code.resolve.entities.handlers import Handlers
from kengraph.code.resolve.entities.routing import Route, Routing, StatedRoute
from kengraph.code.resolve.entities.shapes import colons
from kengraph.code.resolve.evaluation import Argument
from kengraph.code.resolve.resolver import Resolver
from kengraph.code.resolve.values import External, Value
from kengraph.frameworks.fastify.plugins import PLUGIN_WRAPPERS, contexts_of, hooks_by_scope
from kengraph.model.endpoints import UNKNOWN_TEXT
from kengraph.model.urls import nested_path

_HOOKS = ("onRequest", "preParsing", "preValidation", "preHandler", "preSerialization", "onSend", "onResponse")
_METHOD = "fastify.method"  # what the rules' requests are made by


def _routes(handlers: Handlers, stated: StatedRoute) -> Iterator[Route]:
    tracer, (instance, options) = handlers.tracer, stated.on.operands
    for context in contexts_of(tracer, instance):
        given = option(tracer, options, "handler") or ([] if is_object(stated.handler) else [stated.handler])
        found = [handler for each in given for handler in handlers.of(each, _ROUTING)]
        hooks = [hook for scope in context.scopes for hook in hooks_by_scope(tracer).get(scope, ())]
        hooks += option(tracer, options, *_HOOKS)
        middleware = tuple(each for hook in hooks for each in handlers.middleware(hook, _ROUTING))
        listed = option_texts(tracer, options, "method") if stated.methods.op == Op.NOTHING else [stated.methods.text]
        for path in (each for each in tracer.texts(stated.path) if each != UNKNOWN_TEXT):
            whole = nested_path(context.prefix, path)
            for method, matching in by_method(list(map(str.upper, listed)), found, _ROUTING):
                yield Route(method, whole, tuple(matching), (), middleware)


def _wrapped_plugin(_: Resolver, callee: External, arguments: list[Argument]) -> Value | None:
    return arguments[0].value() if arguments and callee.name in PLUGIN_WRAPPERS else None


_ROUTING = Routing(declarers="fastify", expanded=_routes, syntax=colons)
CONVENTIONS = Conventions(
    routing=_ROUTING,
    clients=(Client(_METHOD),),
    specials={"fastify-method": presumed_method(_METHOD, "fastify", "@nestjs/platform-fastify")},
    external_result=_wrapped_plugin,
)
