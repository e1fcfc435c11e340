"""Evaluate the special terms of the rules, and supply the methods that Rails generates."""

from __future__ import annotations

from kengraph.code.resolve.conventions import Conventions, Special
from kengraph.code.resolve.evaluation import Argument
from kengraph.code.resolve.memo import memoised
from kengraph.code.resolve.resolver import Resolver
from kengraph.code.resolve.values import NOTHING, UNKNOWN, Atom, External, Instance, Value, mapped, only, union
from kengraph.frameworks.rails import routing, urls
from kengraph.frameworks.rails.application import TYPED_METHODS, application_of
from kengraph.frameworks.rails.inflections import class_name
from kengraph.frameworks.rails.records import ARRAY, RELATION, collection

_FORM_BUILDER = "ActionView.Helpers.FormBuilder"
_COUNTED_FINDERS = (f"{RELATION}.first", f"{RELATION}.last", f"{RELATION}.take", f"{ARRAY}.first", f"{ARRAY}.last")


def _model(resolver: Resolver, name: str, operands: list[Argument]) -> Value:
    return application_of(resolver).records.model([name], operands[0].value())


def _model_for(resolver: Resolver, name: str, operands: list[Argument]) -> Value:
    return _model(resolver, class_name(name), operands)


def _model_for_many(resolver: Resolver, name: str, operands: list[Argument]) -> Value:
    return application_of(resolver).records.model_for_many(name, operands[0].value())


def _through(resolver: Resolver, source: str, operands: list[Argument]) -> Value:
    return application_of(resolver).records.through(source, operands[0].value())


def _collection(kind: str) -> Special:
    return lambda _, __, operands: collection(kind, operands[0].value())


def _listed_records(resolver: Resolver, _: str, operands: list[Argument]) -> Value:
    return application_of(resolver).records.array_of(operands[0].value())


def _several(resolver: Resolver, _: str, operands: list[Argument]) -> Value:
    """An array of the records that a finder would give one of."""
    finder = operands[0].value()
    if not any(method.name in _COUNTED_FINDERS for method in finder.of_kind(External)):
        return UNKNOWN
    return collection(ARRAY, resolver.calls.result(finder, []))


def _form_record(_: Resolver, __: str, operands: list[Argument]) -> Value:
    builders = operands[0].value()
    records = [
        each.arguments[0]
        for each in builders.of_kind(Instance)
        if each.of == External(_FORM_BUILDER) and each.arguments
    ]
    return union(records or [UNKNOWN], builders.inferred)


def _yielded(resolver: Resolver, method: str, operands: list[Argument]) -> Value | None:
    records = application_of(resolver).records
    found = mapped(operands[0].value(), lambda receiver: records.yielded(receiver, method))
    return found if found.is_known else None


def _callback_receiver(resolver: Resolver, macro: str, operands: list[Argument]) -> Value:
    """An instance of the class, unless the macro is the project's own, which may do anything with a symbol."""
    own = operands[0].value()
    is_own_macro = application_of(resolver).ruby.declared_method(only(own), macro)
    return UNKNOWN if is_own_macro else resolver.types.instances(own)


def _template(is_partial: bool) -> Special:
    def named(resolver: Resolver, name: str, operands: list[Argument]) -> Value:
        templates = application_of(resolver).templates
        return mapped(operands[0].value(), lambda renderer: templates.named(renderer, name, is_partial))

    return named


def _partial_of(resolver: Resolver, _: str, operands: list[Argument]) -> Value:
    templates, renderer = application_of(resolver).templates, only(operands[1].value())
    return mapped(operands[0].value(), lambda records: templates.partial_of(records, renderer))


@memoised(UNKNOWN)
def _built_by(resolver: Resolver, factory: str) -> Value:
    found = resolver.published(f"factory {factory}")
    return found.marked() if found.options else UNKNOWN


def _missing_member(resolver: Resolver, receiver: Atom, name: str) -> Value | None:
    return application_of(resolver).member(receiver, name)


def _external_result(_: Resolver, callee: External, __: list[Argument]) -> Value | None:
    """The closure that comes with such a name gives the result: see `outside_method`."""
    return NOTHING if callee.name in TYPED_METHODS else None


CONVENTIONS = Conventions(
    routing=routing.ROUTING,
    clients=urls.CLIENTS,
    text=urls.text_of_url,
    specials={
        "rails-client": urls.client,
        "rails-url": lambda *_: UNKNOWN,
        "model": _model,
        "model-for": _model_for,
        "model-for-many": _model_for_many,
        "through": _through,
        "relation": _collection(RELATION),
        "array": _collection(ARRAY),
        "listed-records": _listed_records,
        "several": _several,
        "yielded": _yielded,
        "callback-receiver": _callback_receiver,
        "template": _template(is_partial=False),
        "partial": _template(is_partial=True),
        "partial-of": _partial_of,
        "form": _collection(_FORM_BUILDER),
        "form-record": _form_record,
        "factory": lambda resolver, name, _: _built_by(resolver, name),
    },
    missing_member=_missing_member,
    external_result=_external_result,
)
