"""Active Record: which class a name stands for, and what finders, relations and their arrays yield."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import accumulate

from kengraph.code.languages.ruby.semantics import RubySemantics
from kengraph.code.resolve.memo import memoised
from kengraph.code.resolve.values import (
    NOTHING,
    UNKNOWN,
    Atom,
    Closure,
    External,
    Instance,
    Type,
    Value,
    Variable,
    bounded,
    mapped,
    one,
    types_of,
)
from kengraph.frameworks.rails.flags import RailsFlag
from kengraph.frameworks.rails.inflections import class_name, singulars

RELATION = "ActiveRecord.Relation"
ARRAY = "Enumerable"  # loaded records. Not `Array`, whose methods the language answers for.
_MODEL_BASES = frozenset({"ActiveRecord.Base", "ApplicationRecord"})


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_QUERIES = _words("""
    all and annotate create_with distinct eager_load except excluding extending from group having in_order_of includes
    invert_where joins left_joins left_outer_joins limit lock merge none offset only optimizer_hints or order preload
    readonly references regroup reorder reselect reverse_order rewhere select strict_loading unscope unscoped where with
    without page paginate
""")
_RELATION_QUERIES = _words("associated load load_async missing not per reload reset")
_FINDERS = _words("""
    build create create! create_or_find_by create_or_find_by! find find_by find_by! find_or_create_by find_or_create_by!
    find_or_initialize_by find_signed find_signed! find_sole_by first first! first_or_create first_or_create!
    first_or_initialize last last! new second second! sole take take! third third!
""")
_GIVE_AN_ITEM = _words("[] at detect fetch find first last max max_by min min_by pop sample shift")
_GIVE_AN_ARRAY = _words("""
    compact drop drop_while each filter find_all find_each records reject reverse select shuffle sort sort_by take
    take_while to_a to_ary uniq
""")
_YIELD_AN_ITEM = _words("""
    all? any? collect count detect drop_while each each_with_index each_with_object filter filter_map find find_all
    find_each find_index flat_map group_by index_by index_with map max_by min_by none? one? partition reject reject!
    reverse_each select select! sort_by sort_by! sum take_while to_h uniq
""")
_YIELD_A_NEW_RECORD = _words("build create create! find_or_create_by find_or_create_by! find_or_initialize_by new")
_ASSOCIATION_PREFIXES = ("build_", "create_", "reload_")
TYPED_METHODS = frozenset(
    {f"{RELATION}.{name}" for name in (*_QUERIES, *_RELATION_QUERIES, *_FINDERS, "find_by_sql")}
    | {f"{ARRAY}.{name}" for name in (*_GIVE_AN_ITEM, *_GIVE_AN_ARRAY, "flatten")}
)


def outside_method(name: str, result: Value) -> Value:
    """A method of Rails whose result is known: the name gets the edge, and the closure gives the result."""
    return Value((External(name), Closure(result)))


def collection(kind: str, items: Value) -> Value:
    return bounded(one(Instance(External(kind), (items,)))) if items.is_known else UNKNOWN


def items_in(atom: Atom) -> Value | None:
    """The records of a relation or an array."""
    is_collection = type(atom) is Instance and type(atom.of) is External and atom.of.name in (RELATION, ARRAY)
    return atom.arguments[0] if is_collection and type(atom) is Instance and atom.arguments else None


class Records:
    def __init__(self, ruby: RubySemantics) -> None:
        self.memo = ruby.memo
        self._ruby = ruby
        self._constants = ruby.constants

    @memoised(False)
    def is_model(self, name: str) -> bool:
        return not _MODEL_BASES.isdisjoint(self._constants.ancestors(name))

    def model(self, names: Iterable[str], owner: Value) -> Value:
        """An instance of the first model with one of these names. Rails looks inside the owner, then further out."""
        parts = next(iter(self._constants.classes_in(owner)), "").split(".")
        namespaces = [*reversed([f"{outer}." for outer in accumulate(parts, "{}.{}".format) if outer]), ""]
        for name in names:
            dotted = name.replace("::", ".")
            for full in [dotted[1:]] if dotted.startswith(".") else [outer + dotted for outer in namespaces]:
                if self.is_model(full) and (openings := self._constants.openings(full)):
                    return one(Instance(openings[0]))
        return UNKNOWN

    def model_for_many(self, plural: str, owner: Value) -> Value:
        return self.model(map(class_name, singulars(plural)), owner)

    def through(self, source: str, joined: Value) -> Value:
        """The records of an association that the joined records have, under its plural or its singular name."""
        resolver = self._ruby.resolver

        def of_record(record: Atom) -> Value:
            found = next(filter(None, (self._association(record, name) for name in (source, *singulars(source)))), None)
            return _records(resolver.calls.result(resolver.read(found), [])) if found else UNKNOWN

        return mapped(_records(joined), of_record)

    def array_of(self, items: Value) -> Value:
        """An array literal, if it lists records."""
        classes = (self._constants.class_name_of(item) for item in items.options if type(item) is not Type)
        return collection(ARRAY, items) if any(name and self.is_model(name) for name in classes) else UNKNOWN

    def _association(self, record: Atom, name: str) -> Value | None:
        found = self._ruby.declared_method(record, name) or NOTHING
        return found.keeping(v for v in found.of_kind(Variable) if v.declaration.has(RailsFlag.ASSOCIATION))

    def method_of_model(self, receiver: Atom, name: str) -> Value | None:
        if type(receiver) is Type:
            return None if name in ("build", "new") else _query(name, one(receiver.of))
        prefix = next((prefix for prefix in _ASSOCIATION_PREFIXES if name.startswith(prefix)), "")
        association = name.removeprefix(prefix).rstrip("!") if prefix else name.removesuffix("=")
        if name == "reload":
            return outside_method(f"{RELATION}.reload", one(receiver))
        return self._association(receiver, association) if association != name else None

    def method_of_collection(self, receiver: Instance, name: str) -> Value:
        items, is_relation = receiver.arguments[0], receiver.of == External(RELATION)
        if is_relation and name in _RELATION_QUERIES:
            return outside_method(f"{RELATION}.{name}", one(receiver))
        if is_relation:
            # A relation passes its other calls to its model, which is how scopes are chained.
            own = mapped(types_of(items), lambda model: self._ruby.declared_method(model, name) or UNKNOWN)
            is_own = own.is_known and name not in _QUERIES and name not in _YIELD_AN_ITEM
            if found := own if is_own else _query(name, items):
                return found
        if name == "flatten":
            return outside_method(f"{ARRAY}.flatten", collection(ARRAY, _records(items)))
        if name in _GIVE_AN_ITEM or name in _GIVE_AN_ARRAY:
            return outside_method(f"{ARRAY}.{name}", items if name in _GIVE_AN_ITEM else collection(ARRAY, items))
        return UNKNOWN

    def yielded(self, receiver: Atom, method: str) -> Value:
        """What a method passes to its block."""
        if items := items_in(receiver):
            return items if method in _YIELD_AN_ITEM or method in _YIELD_A_NEW_RECORD else UNKNOWN
        if type(receiver) is Type and (method == "find_each" or method in _YIELD_A_NEW_RECORD):
            return one(receiver.of) if self.is_model(self._constants.class_name_of(receiver) or "") else UNKNOWN
        return UNKNOWN


def _query(name: str, records: Value) -> Value | None:
    if name in _QUERIES or name == "find_by_sql":
        return outside_method(f"{RELATION}.{name}", collection(RELATION if name in _QUERIES else ARRAY, records))
    if name in _FINDERS or name.startswith("find_by_"):
        return outside_method(f"{RELATION}.{name if name in _FINDERS else 'find_by'}", records)
    return None


def _records(value: Value) -> Value:
    return mapped(value, lambda atom: items_in(atom) or one(atom))
