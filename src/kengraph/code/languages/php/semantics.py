"""PHP's namespaces and included files, `self` and `parent`, and the items of arrays."""

from __future__ import annotations

from kengraph.code.facts import EXPORTS, in_space, namespace_key, spelling
from kengraph.code.languages.php.flags import PhpFlag
from kengraph.code.resolve.evaluation import Argument
from kengraph.code.resolve.keywords import promoted_field
from kengraph.code.resolve.semantics import Semantics
from kengraph.code.resolve.values import (
    UNKNOWN,
    Atom,
    Closure,
    External,
    Function,
    Instance,
    Module,
    Namespace,
    Super,
    Text,
    Value,
    class_of,
    declaration_of,
    first_class,
    mapped,
    methods_on,
    one,
    union,
)
from kengraph.code.resolve.workspace import Unit
from kengraph.model import paths

_ARRAY = External("array")
_RETURN_AN_ITEM = frozenset({"array_pop", "array_shift", "current", "end", "reset"})
_PRESERVE_ITEM_TYPE = frozenset({"array_filter", "array_reverse", "array_slice", "array_unique", "array_values"})
_BUILTIN_INTERFACES = frozenset(
    {"ArrayAccess", "Countable", "Iterator", "IteratorAggregate", "JsonSerializable", "Serializable", "Stringable"}
    | {"Throwable", "Traversable"}
)


class PhpSemantics(Semantics):
    constructor_names = (in_space("__construct", "call"),)
    call_method = in_space("__invoke", "call")
    index_method = in_space("offsetGet", "call")
    catch_all_methods = (in_space("__call", "call"), in_space("__callStatic", "call"))

    # Files and names

    def module_name(self, unit: Unit) -> str:
        namespace = self.resolver.bound(unit, EXPORTS, "namespace")
        return namespace.texts[0] if namespace else ""

    def import_module(self, unit: Unit, module: str) -> Value:
        """A plain relative path is tried beside the file, and then from the root."""
        if module.startswith("/"):
            return UNKNOWN
        beside = paths.within(paths.parent(unit.path), module)
        for path in [beside] if module.startswith(".") else [beside, module]:
            if found := self.workspace.unit(path):
                return one(Module(path, found))
        return UNKNOWN

    def namespace_member(self, namespace: Namespace, name: str) -> Value | None:
        """A class and a namespace often share a name, so the rules mark the names that must be namespaces."""
        if name == in_space(spelling(name), "namespace"):
            return one(Namespace(".".join(filter(None, (namespace.name, spelling(name))))))
        found = self.resolver.published(namespace_key(namespace.name, name))
        return found.marked(len(found.options) > 1) if found.options else None

    def opened_member(self, unit: Unit, container: Value, name: str) -> Value | None:
        """Look a name up in an enclosing function or namespace.

        A function hides outer variables; the rules mark its scope by opening a Text. A class name never falls back to
        the global namespace.
        """
        if name.startswith("$") or not container.of_kind(Namespace):
            return UNKNOWN if name.startswith("$") and container.of_kind(Text) else None
        found = self.resolver.members.find_in(container, name)
        if found is None:
            return self.resolver.members.of(container, name) if name == spelling(name) else None
        own = tuple(atom for atom in found.options if (declared := declaration_of(atom)) and declared.unit is unit)
        return Value(own, len(own) > 1) if own else found

    def global_name(self, unit: Unit, name: str) -> Value:
        return UNKNOWN if name.startswith("$") else self.resolver.members.of(one(Namespace("")), name)

    def special(self, unit: Unit, what: str, detail: str, operands: list[Argument]) -> Value:
        subject = operands[0].value()
        match what:
            case "source":  # of an import: a package outside the project is known by its namespace
                return Value(tuple(External(e.name.rpartition(".")[0] or e.name) for e in subject.of_kind(External)))
            case "item":
                return self._items(subject)
            case "with-item":
                return self._with_item(subject, operands[1].value())
            case "own-method":
                return self._self_method(subject, in_space(detail, "call"), operands[1].value())
            case "inherited":
                return self._parent_receiver(subject, operands[1].value())
        return self._parent_class(subject)

    # Classes

    def _parent_class(self, own_type: Value) -> Value:
        own = first_class(own_type)
        return (own and self.resolver.bound(own.unit, own.key, in_space("parent", "base"))) or UNKNOWN

    def _parent_receiver(self, own_type: Value, this: Value) -> Value:
        """`parent::` skips the class's own traits, and keeps the receiver."""
        parent, own = self._parent_class(own_type), first_class(own_type)
        base = first_class(parent)
        lineage = self.resolver.hierarchy.lineage(own) if own else []
        before = lineage[lineage.index(base) - 1] if base in lineage[1:] else None
        if base is None or before is None or isinstance(before, External):
            return parent
        return Value(tuple(Super(receiver, before) for receiver in this.options))

    def _self_method(self, own_type: Value, name: str, this: Value) -> Value:
        """`self::` calls the method without virtual dispatch, but keeps the late static binding."""
        found, own = self.resolver.members.of(own_type, name), first_class(own_type)
        if own is None or not this.options or not found.of_kind(Function):
            return found
        return Value(tuple(methods_on(Super(this.options[0], own), found)))

    def linearize(self, lines: list[list[Instance]]) -> list[Instance]:
        """A method of a trait or a parent class takes priority over an interface's declaration."""
        return sorted(super().linearize(lines), key=lambda ancestor: ancestor.of.kind == "interface")

    def keyword_field(self, callee: Atom, keyword: str) -> Value | None:
        return promoted_field(self.resolver, callee, keyword, PhpFlag.PROMOTED)

    def missing_member(self, atom: Atom, name: str) -> Value | None:
        """The methods of PHP's own interfaces, and those that every enum has."""
        if type(atom) is Instance and type(atom.of) is External and self.is_marker(atom.of.name):
            return self.external(f"{atom.of.name}.{spelling(name)}")
        own = class_of(atom)
        if own is None or own.kind != "enum":
            return None
        if name == in_space("cases", "call"):
            return one(Closure(self.resolver.builtin("array", one(Instance(own)))))
        is_conversion = name in (in_space("from", "call"), in_space("tryFrom", "call"))
        return one(Closure(one(Instance(own)))) if is_conversion else None

    def is_marker(self, name: str) -> bool:
        return name in _BUILTIN_INTERFACES

    def is_type_name(self, name: str) -> bool:
        last = name.rpartition(".")[2]
        return last[:1].isupper() or last == "stdClass"

    # Arrays

    def index(self, atom: Atom, subscripts: list[Argument], constant: str) -> Value | None:
        if type(atom) is Instance and type(atom.of) is External:  # an array, or a collection whose items are known
            return self._item(atom)
        return None if type(atom) is Instance and class_of(atom) else UNKNOWN

    def external_result(self, callee: External, arguments: list[Argument]) -> Value:
        if arguments and callee.name in _RETURN_AN_ITEM:
            return self._items(arguments[0].value())
        if arguments and (callee.name in _PRESERVE_ITEM_TYPE or callee.name == "array_merge"):
            arrays = arguments if callee.name == "array_merge" else arguments[:1]
            return self.resolver.builtin("array", union([self._items(array.value()) for array in arrays]))
        return UNKNOWN  # only `new` makes an instance, and that is handled elsewhere

    def _items(self, collection: Value) -> Value:
        return mapped(collection, self._item)

    def _item(self, atom: Atom, is_iterator: bool = False) -> Value:
        """The type of the items that `foreach` yields."""
        if type(atom) is Instance and type(atom.of) is External:
            return atom.arguments[0] if atom.arguments and atom.arguments[0].options else UNKNOWN
        if is_iterator or class_of(atom) is None:
            return UNKNOWN
        if self.resolver.members.find(atom, in_space("getIterator", "call")):
            iterator = self.resolver.invoke(one(atom), in_space("getIterator", "call"), [])
            return mapped(iterator, lambda inner: self._item(inner, is_iterator=True))
        has_current = self.resolver.types.is_a(atom, External("Iterator"))
        return self.resolver.invoke(one(atom), in_space("current", "call"), []) if has_current else UNKNOWN

    def _with_item(self, before: Value, item: Value) -> Value:
        """The type of a variable after `$variable[...] = $item`."""
        arrays = [atom for atom in before.of_kind(Instance) if atom.of == _ARRAY]
        others = Value(tuple(atom for atom in before.options if atom not in arrays))
        if not arrays and others.options:
            return before
        items = union([item, *(array.arguments[0] if array.arguments else UNKNOWN for array in arrays)])
        return union([self.resolver.builtin("array", items), others])


SEMANTICS = PhpSemantics
