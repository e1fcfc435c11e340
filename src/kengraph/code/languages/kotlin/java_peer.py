"""Java as Kotlin sees it: getters and setters are properties, and the library's classes have Kotlin's names."""

from __future__ import annotations

import re
from collections.abc import Iterator

from kengraph.code.casing import upper_first
from kengraph.code.facts import in_space, spelling
from kengraph.code.flags import Flag
from kengraph.code.languages.java.conversions import ARRAY, BOXES
from kengraph.code.languages.java.flags import JavaFlag
from kengraph.code.languages.java.library_names import JAVA_NAMES
from kengraph.code.resolve.members import external_class_name
from kengraph.code.resolve.memo import memoised
from kengraph.code.resolve.peers import Peer, seen_as
from kengraph.code.resolve.values import (
    NOTHING,
    Atom,
    Function,
    Instance,
    Value,
    Variable,
    declaration_of,
    one,
    only,
)
from kengraph.code.resolve.workspace import Declaration, Unit

# Of `List` and `MutableList` the first is kept, because either can be passed for it.
_KOTLIN_NAMES = {java: kotlin for kotlin, java in reversed(JAVA_NAMES.items())}
_KOTLIN_NAMES |= {box: _KOTLIN_NAMES[primitive] for box, primitive in BOXES.items()}
_PRIMITIVE_ARRAYS = ("kotlin.Byte", "kotlin.Int", "kotlin.Char")  # those that the prelude declares
_IS_NAME = re.compile(r"is[^a-z]")


class JavaPeer(Peer):
    def library_instance(self, name: str, arguments: tuple[Value, ...]) -> Value:
        if name == ARRAY and arguments and (item := external_class_name(only(arguments[0]))) in _PRIMITIVE_ARRAYS:
            return self._resolver.builtin(f"{item}Array")
        return super().library_instance(_KOTLIN_NAMES.get(name, name), arguments)

    @memoised(None)
    def bound(self, unit: Unit, scope: str, name: str) -> Value | None:
        declared = self._declared(unit, scope, name)
        if name != spelling(name) or any(map(_is_open_to_all, declared)):
            return NOTHING.keeping(declared)
        for getter in self._getters(unit, scope, name):
            # A protected or package-private field wins where it is visible.
            return one(Variable(self._property(getter, name))).marked(bool(declared))
        return NOTHING.keeping(declared)

    def setter(self, named: Value) -> Value:
        """What an assignment to a property calls: the overload that takes what the getter returns."""
        for variable in named.of_kind(Variable):
            if variable.declaration.kind == "function" and variable.receiver:
                name = "set" + re.sub("^(get|is)", "", variable.declaration.key.rpartition(".")[2].partition("(")[0])
                found = self._resolver.members.find(variable.receiver, in_space(name, "call")) or NOTHING
                wanted = _classes(self._resolver.read(one(variable)))
                for function in found.of_kind(Function):
                    parameters = self._resolver.calls.parameters(function.declaration, 0)
                    if len(parameters) == 1 and _classes(parameters[0]) in (wanted, []):
                        return one(function).marked(named.inferred)
        return NOTHING

    def abstract_method(self, atom: Atom, interface: Declaration) -> Value | None:
        """The method that a lambda implements."""
        found = self.resolver.semantics.call_operator(Instance(interface)) or NOTHING
        return NOTHING.keeping(Function(method.declaration, atom) for method in found.of_kind(Function))

    def _declared(self, unit: Unit, scope: str, name: str) -> list[Atom]:
        found = self.resolver.bound(unit, scope, name) or NOTHING
        return [atom for atom in found.options if (own := declaration_of(atom)) and not own.has(Flag.PRIVATE)]

    def _getters(self, unit: Unit, scope: str, name: str) -> Iterator[Declaration]:
        for method in _getter_names(name):
            for atom in self._declared(unit, scope, in_space(method, "call")):
                if type(atom) is Function and not atom.declaration.parameters and not atom.declaration.has(Flag.STATIC):
                    yield atom.declaration

    @memoised(None)
    def _property(self, getter: Declaration, name: str) -> Declaration:
        return seen_as(getter, name=name, signatures=(), value=getter.unit.results(getter)[0])


def _getter_names(name: str) -> list[str]:
    """A getter's leading capitals are all lowered, so `urlPath` may be `getUrlPath` or `getURLPath`."""
    word = re.match(r"[a-z]*", name)
    if word is None or name[:1].isupper():
        return []
    names = [f"get{upper_first(name)}", f"get{word[0].upper()}{name[word.end() :]}"]
    return [name, *names] if _IS_NAME.match(name) else names


def _is_open_to_all(atom: Atom) -> bool:
    return type(atom) is not Variable or atom.declaration.has_any(JavaFlag.PUBLIC, Flag.STATIC)


def _classes(value: Value) -> list[object]:
    return [instance.of for instance in value.of_kind(Instance)]
