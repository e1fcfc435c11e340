"""The members of Eloquent's models, queries and collections.

A query or a collection is an instance whose only type argument is the model.
"""

from __future__ import annotations

from kengraph.code.casing import camel_case, pascal_case, upper_first
from kengraph.code.facts import in_space, spelling
from kengraph.code.resolve.evaluation import Argument
from kengraph.code.resolve.resolver import Resolver
from kengraph.code.resolve.values import (
    UNKNOWN,
    Atom,
    Closure,
    External,
    Function,
    Instance,
    Type,
    Value,
    Variable,
    class_of,
    mapped,
    one,
    types_of,
    union,
)
from kengraph.frameworks.laravel import api
from kengraph.frameworks.laravel.classes import (
    as_property,
    declared_member,
    external_bases,
    external_method,
    generic,
    instance_of,
    methods,
    result_of,
)
from kengraph.frameworks.laravel.flags import LaravelFlag


def model_member(resolver: Resolver, atom: Atom, name: str) -> Value | None:
    model, method = instance_of(atom), spelling(name)
    if name.startswith("$"):
        return None if type(atom) is Type else _attribute(resolver, model, name[1:])
    if name == method:  # a constant
        return None
    if method in api.RETURN_THE_MODEL:
        return external_method(api.MODEL, method, one(model))
    query = _query_of(resolver, model)
    if method in api.START_A_QUERY:
        return external_method(api.MODEL, method, one(query))
    if method == "all":
        return external_method(api.MODEL, method, generic(api.COLLECTION, one(model)))
    return resolver.members.find(query, name)


def trait_member(resolver: Resolver, atom: Atom, name: str) -> Value | None:
    """A trait does not say that it is for models, but its relations do."""
    return as_property(_relations(resolver, atom, name[1:])) if name.startswith("$") else None


def query_member(resolver: Resolver, query: Atom, name: str) -> Value | None:
    method, models = spelling(name), items_in(query)
    if name == method:
        return None
    if scopes := [scope for model in models.options for scope in _scopes(resolver, model, method)]:
        returned = (atom for scope in scopes for atom in result_of(resolver, scope).of_kind(Instance))
        keeps_query = all(not external_bases(resolver, atom).isdisjoint(api.QUERIES) for atom in returned)
        return Value((*scopes, Closure(one(query))) if keeps_query else tuple(scopes), models.inferred)
    owner = _class_name(query) if _class_name(query) in api.ANY_RELATION else api.BUILDER
    if method in api.ADJUST_THE_RELATION and owner != api.BUILDER:
        return external_method(owner, method, one(query))
    if method == "one" and owner in api.TO_MANY:
        return external_method(owner, method, generic(owner.replace("Many", "One"), models))
    if method in api.RETURN_ONE:
        return external_method(owner, method, models)
    if method in api.RETURN_MANY:
        return external_method(owner, method, generic(api.RETURN_MANY[method], models))
    return external_method(api.BUILDER, method, one(query)) if api.NARROW_THE_QUERY.fullmatch(method) else None


def collection_member(collection: Atom, name: str) -> Value | None:
    method, owner = spelling(name), _class_name(collection)
    if name == method or not owner:
        return None
    if method in api.RETURN_AN_ITEM or method == "random":
        return external_method(owner, method, items_in(collection))
    if method in api.KEEP_THE_ITEMS:
        return external_method(owner, method, one(collection))
    if method in api.GROUP_THE_ITEMS:
        return external_method(owner, method, generic(owner, one(collection)))
    if method in ("all", "items"):
        return external_method(owner, method, generic("array", items_in(collection)))
    return None


def held(resolver: Resolver, variable: Variable, value: Value) -> Value | None:
    """What reading a relation or an accessor as a property yields."""
    if variable.declaration.kind != "function":
        return None

    def loaded(atom: Atom) -> Value:
        name = _class_name(atom)
        if name in api.TO_ONE:
            return items_in(atom)
        if name in api.TO_MANY:
            return generic(api.COLLECTION, items_in(atom))
        return UNKNOWN if name == api.ATTRIBUTE or name in api.ANY_RELATION else one(atom)

    return mapped(value, loaded)


def items_in(atom: Atom) -> Value:
    return atom.arguments[0] if type(atom) is Instance and atom.arguments else UNKNOWN


def relation(resolver: Resolver, method: str, operands: list[Argument]) -> Value:
    """The result of `$this->hasMany(Reply::class)`."""
    this, call, related = (operand.value() for operand in operands)
    if not all(_may_be_model(resolver, atom) and not methods(resolver, atom, method) for atom in this.options):
        return call
    name = "MorphToMany" if method == "morphedByMany" else pascal_case(method)
    return generic(f"{api.RELATIONS}.{name}", resolver.types.instances(related))


def with_items(resolver: Resolver, _: str, operands: list[Argument]) -> Value:
    """A declared type such as `HasMany`, with the item type that the function's body or a docblock shows."""
    declared, *sources = operands
    names = [atom.name for atom in declared.value().of_kind(External)]
    if len(names) != 1 or not (names[0] in api.QUERIES or names[0] in api.COLLECTIONS):
        return declared.value()
    found = (union(map(items_in, source.value().of_kind(Instance))) for source in sources)
    items = next((each for each in found if each.is_known), None)
    return types_of(generic(names[0], items.marked())) if items else declared.value()


def mapped_collection(resolver: Resolver, _: str, operands: list[Argument]) -> Value:
    """The result of `$items->map($callback)`."""
    items, call, callback = operands
    if api.COLLECTIONS.isdisjoint(map(_class_name, items.value().options)):
        return call.value()
    results = [closure.result for closure in callback.value().of_kind(Closure)]
    return generic(api.BASE_COLLECTION, union(results) if results else UNKNOWN).marked()


def own_query(resolver: Resolver, _: str, operands: list[Argument]) -> Value:
    """What a scope is given."""
    models = [atom for atom in operands[0].value().options if _may_be_model(resolver, atom)]
    return one(_query_of(resolver, models[0])) if models else operands[1].value()


def named_relation(resolver: Resolver, path: str, operands: list[Argument]) -> Value:
    """The methods along a path such as `replies.author`, starting from a model, a query or a collection."""
    models = _models_behind(resolver, operands[0].value())
    return Value(tuple(step for steps in _along(resolver, models, path) for step in steps), models.inferred)


def callback_parameter(resolver: Resolver, detail: str, operands: list[Argument]) -> Value:
    """What a method of a query or a collection passes to its callback."""
    method, _, path = detail.partition(" ")
    receiver = operands[0].value()
    if method in api.CONSTRAIN_A_RELATION:
        steps = _along(resolver, _models_behind(resolver, receiver), path)
        related = _related(resolver, steps[-1]) if len(steps) == path.count(".") + 1 else UNKNOWN
        found = generic(api.BUILDER, related) if related.is_known else UNKNOWN
    else:
        found = mapped(receiver, lambda atom: _passed_by(resolver, atom, method))
    return found.marked() if found.is_known else operands[1].value()


def _passed_by(resolver: Resolver, receiver: Atom, method: str) -> Value:
    bases = external_bases(resolver, receiver)
    if not bases.isdisjoint(api.COLLECTIONS):
        return items_in(receiver) if method in api.PASS_EACH_ITEM else UNKNOWN
    if not bases.isdisjoint(api.MODELS) and not methods(resolver, receiver, method):
        receiver = _query_of(resolver, instance_of(receiver))
    elif bases.isdisjoint(api.QUERIES):
        return UNKNOWN
    if method in ("each", "eachById"):
        return items_in(receiver)
    if method in ("chunk", "chunkById"):
        return generic(api.COLLECTION, items_in(receiver))
    return one(receiver) if api.NARROW_THE_QUERY.fullmatch(method) else UNKNOWN


def _along(resolver: Resolver, models: Value, path: str) -> list[list[Function]]:
    steps = []
    for name in path.split("."):
        if not (found := [each for model in models.options for each in _relations(resolver, model, name)]):
            break
        steps.append(found)
        models = _related(resolver, found)
    return steps


def _related(resolver: Resolver, relations: list[Function]) -> Value:
    return union(items_in(atom) for each in relations for atom in result_of(resolver, each).of_kind(Instance))


def _models_behind(resolver: Resolver, value: Value) -> Value:
    def models(atom: Atom) -> Value:
        bases = external_bases(resolver, atom)
        if not bases.isdisjoint(api.QUERIES) or not bases.isdisjoint(api.COLLECTIONS):
            return items_in(atom)
        return one(instance_of(atom)) if _may_be_model(resolver, atom) else UNKNOWN

    return mapped(value, models)


def _attribute(resolver: Resolver, model: Atom, name: str) -> Value | None:
    getters = methods(resolver, model, f"get{pascal_case(name)}Attribute") or [
        method
        for method in methods(resolver, model, camel_case(name))
        if api.ATTRIBUTE in map(_class_name, result_of(resolver, method).options)
    ]
    if found := as_property(getters or _relations(resolver, model, name)):
        return found
    cast = resolver.types.instances(declared_member(resolver, model, in_space(name, "cast")))
    return cast.keeping(atom for atom in cast.options if (own := class_of(atom)) and own.kind == "enum")


def _relations(resolver: Resolver, model: Atom, name: str) -> list[Function]:
    return [
        method
        for method in methods(resolver, model, name)
        if not api.ANY_RELATION.isdisjoint(map(_class_name, result_of(resolver, method).options))
    ]


def _scopes(resolver: Resolver, model: Atom, name: str) -> list[Function]:
    marked = [method for method in methods(resolver, model, name) if method.declaration.has(LaravelFlag.QUERY_SCOPE)]
    return marked or methods(resolver, model, f"scope{upper_first(name)}")


def _query_of(resolver: Resolver, model: Atom) -> Instance:
    makers = methods(resolver, model, "newEloquentBuilder")
    custom = (class_of(atom) for maker in makers for atom in result_of(resolver, maker).options)
    return Instance(next(filter(None, custom), None) or External(api.BUILDER), (one(model),))


def _may_be_model(resolver: Resolver, atom: Atom) -> bool:
    own = class_of(atom)
    return own is not None and (own.kind == "trait" or not external_bases(resolver, atom).isdisjoint(api.MODELS))


def _class_name(atom: Atom) -> str:
    return atom.of.name if type(atom) is Instance and type(atom.of) is External else ""
