"""Hand each of the resolver's questions to the part of Laravel that it concerns."""

from __future__ import annotations

from kengraph.code.facts import in_space
from kengraph.code.resolve.conventions import Conventions
from kengraph.code.resolve.evaluation import Argument
from kengraph.code.resolve.resolver import Resolver
from kengraph.code.resolve.values import Atom, External, Value, class_of
from kengraph.frameworks.laravel import (
    api,
    bindings,
    callbacks,
    eloquent,
    factories,
    requests,
    routing,
    services,
    strings,
    views,
)
from kengraph.frameworks.laravel.classes import external_bases


def _missing_member(resolver: Resolver, atom: Atom, name: str) -> Value | None:
    bases, own = {atom.name} if type(atom) is External else external_bases(resolver, atom), class_of(atom)
    if own and not bases.isdisjoint(api.MODELS):
        is_factory = name == in_space("factory", "call")
        return factories.factory_of(resolver, atom) if is_factory else eloquent.model_member(resolver, atom, name)
    if found := requests.client_member(atom, bases, name):
        return found
    if own and own.kind == "trait":
        return eloquent.trait_member(resolver, atom, name)
    if not bases.isdisjoint(api.QUERIES):
        return eloquent.query_member(resolver, atom, name)
    if not bases.isdisjoint(api.COLLECTIONS):
        return eloquent.collection_member(atom, name)
    if api.FACTORY in bases:
        return factories.factory_member(resolver, atom, name)
    if views.LIVEWIRE in bases:
        return views.livewire_member(resolver, atom, name)
    if own and not bases.isdisjoint(bindings.FACADES):
        return bindings.facade_member(resolver, atom, name)
    return services.service_member(resolver, bases, name) if bases else None


def _external_result(resolver: Resolver, callee: External, arguments: list[Argument]) -> Value | None:
    return requests.external_result(callee) or services.external_result(resolver, callee, arguments)


CONVENTIONS = Conventions(
    routing=routing.ROUTING,
    clients=requests.CLIENTS,
    text=lambda tracer, source: requests.text_of_url(tracer, source) or strings.text_of_call(tracer, source),
    specials={
        "laravel-ability": callbacks.ability,
        "laravel-bound": bindings.bound,
        "laravel-callback-parameter": eloquent.callback_parameter,
        "laravel-created": factories.created,
        "laravel-invoked-action": callbacks.invoked_action,
        "laravel-job-handler": callbacks.job_handler,
        "laravel-made": services.made,
        "laravel-mapped": eloquent.mapped_collection,
        "laravel-method-of": callbacks.method_of,
        "laravel-named-relation": eloquent.named_relation,
        "laravel-own-query": eloquent.own_query,
        "laravel-relation": eloquent.relation,
        "laravel-spelled-action": callbacks.spelled_action,
        "laravel-unless-own": views.unless_own,
        "laravel-variable": views.variable,
        "laravel-with-items": eloquent.with_items,
    },
    import_module=views.import_module,
    global_name=views.global_name,
    missing_member=_missing_member,
    external_result=_external_result,
    held=eloquent.held,
)
