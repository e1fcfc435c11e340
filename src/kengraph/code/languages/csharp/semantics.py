"""Where C# differs from the resolver's defaults. The larger topics have modules of their own."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property
from itertools import takewhile
from typing import TYPE_CHECKING

from kengraph.code.facts import EXPORTS, in_space
from kengraph.code.flags import Flag
from kengraph.code.languages.csharp.conversions import TUPLE, Conversions, known_type, prelude_class_name
from kengraph.code.languages.csharp.flags import CSharpFlag
from kengraph.code.languages.csharp.inheritance import Inheritance
from kengraph.code.languages.csharp.overloads import CSharpOverloads
from kengraph.code.languages.csharp.scopes import Scopes
from kengraph.code.languages.csharp.specials import Specials
from kengraph.code.resolve.evaluation import Argument
from kengraph.code.resolve.keywords import promoted_field
from kengraph.code.resolve.semantics import Semantics
from kengraph.code.resolve.values import (
    NOTHING,
    Atom,
    External,
    Function,
    Instance,
    Namespace,
    Type,
    TypeParameter,
    Value,
    class_of,
    one,
)
from kengraph.code.resolve.workspace import Declaration, Unit

if TYPE_CHECKING:
    from kengraph.code.resolve.resolver import Resolver

_TYPE_SPACE = in_space("", "type")


class CSharpSemantics(Semantics):
    main_prelude = "System"
    constructor_names = ("<init>",)
    inherits_constructors = False
    has_overloads = True
    inherits_overloads = True

    def __init__(self, resolver: Resolver) -> None:
        super().__init__(resolver)
        self.scopes = Scopes(resolver)
        self.conversions = Conversions(resolver)

    # These need parts of the resolver that are made after its semantics.

    @cached_property
    def _overloads(self) -> CSharpOverloads:
        return CSharpOverloads(self.resolver, self.conversions)

    @cached_property
    def _inheritance(self) -> Inheritance:
        return Inheritance(self.resolver, self._overloads)

    @cached_property
    def _specials(self) -> Specials:
        return Specials(self)

    # Files and names

    def module_name(self, unit: Unit) -> str:
        """The namespace of its types; if they differ, the innermost one that contains them all."""
        namespaces = (self.resolver.bound(unit, EXPORTS, "namespace") or NOTHING).of_kind(Namespace)
        levels = map(set, zip(*(namespace.name.split(".") for namespace in namespaces), strict=False))
        return ".".join(names.pop() for names in takewhile(lambda names: len(names) == 1, levels))

    def import_module(self, unit: Unit, module: str) -> Value:
        around, _, written = module.partition(" ")
        found = self.scopes.imported(around or self.scopes.surroundings.namespace(unit), written)
        # A dependency's namespace is still a module outside the project, even if a stub describes it.
        is_standard = self.resolver.language.ecosystem.is_standard
        stubbed = [
            n.name for n in found.of_kind(Namespace) if not (is_standard(n.name) or self.scopes.is_declared(n.name))
        ]
        return Value((*found.options, *map(External, stubbed)), found.inferred)

    def global_name(self, unit: Unit, name: str) -> Value:
        return self.scopes.outside(unit, name.removesuffix(_TYPE_SPACE))

    def namespace_member(self, namespace: Namespace, name: str) -> Value | None:
        return self.scopes.member_of(namespace.name, name, None)

    def opened_member(self, unit: Unit, container: Value, name: str) -> Value | None:
        """The container is a namespace or the enclosing type."""
        plain = name.removesuffix(_TYPE_SPACE)
        if namespaces := container.of_kind(Namespace):
            return self.scopes.find(unit, namespaces[0].name, plain, plain != name)
        own = class_of(known_type(container))
        if plain != name:
            found = self.resolver.hierarchy.member(own, plain, None) if own else None
            return found if found and found.of_kind(Type) else None
        found = self.resolver.members.find_in(container, name)
        return found or (self.resolver.hierarchy.own_member(own, in_space(name, "captured")) if own else None)

    def implementation_of(self, declaration: Declaration) -> Declaration:
        return self.scopes.parts(declaration)[0] if self._has_parts(declaration) else declaration

    def other_parts(self, declaration: Declaration) -> Iterable[Declaration]:
        parts = self.scopes.parts(declaration) if self._has_parts(declaration) else ()
        return [part for part in parts if part is not declaration]

    def _has_parts(self, declaration: Declaration) -> bool:
        return declaration.has(CSharpFlag.PARTIAL) and bool(self.scopes.parts(declaration))

    def special(self, unit: Unit, what: str, detail: str, operands: list[Argument]) -> Value:
        return self._specials.value(unit, what, detail, operands)

    # What lies outside the project

    def is_type_name(self, name: str) -> bool:
        """Capitals do not mark a type, as methods have them too. A name after `new` is already known to be a type."""
        return False

    def is_marker(self, name: str) -> bool:
        return name == "System.Object"

    # Types and members

    def implicit_bases(self, of: Declaration | External) -> Iterable[Instance]:
        is_delegate = type(of) is Declaration and of.has(CSharpFlag.DELEGATE)
        name = "Enum" if of.kind == "enum" else "Delegate" if is_delegate else ""
        return self.resolver.builtin(name).of_kind(Instance) if name else ()

    def linearize(self, lines: list[list[Instance]]) -> list[Instance]:
        """Classes come before interfaces, and everything is an Object."""
        root = self.resolver.builtin("Object").of_kind(Instance)
        ancestors = super().linearize([*lines, root])
        return sorted(ancestors, key=lambda a: (a in root, a.of.kind == "interface"))

    def visible_on(self, receiver: Atom, members: Value) -> Value | None:
        return self._inheritance.visible(receiver, members) if members.of_kind(Function) else members

    def keyword_field(self, callee: Atom, keyword: str) -> Value | None:
        """The rules flag as fields only the properties that a record's parameters declare."""
        return promoted_field(self.resolver, callee, keyword, Flag.FIELD)

    def missing_member(self, atom: Atom, name: str) -> Value | None:
        if type(atom) is TypeParameter and not atom.bounds:
            return self.resolver.members.find_in(self.resolver.builtin("Object"), name)
        if type(atom) is not Instance or atom.of != TUPLE or not atom.arguments:
            return None
        *items, listed = atom.arguments
        names = "".join(listed.texts).split(",")
        pairs = enumerate(zip(names, items, strict=False), 1)
        return next((item for number, (own, item) in pairs if name in (own, f"Item{number}")), None)

    def index(self, atom: Atom, subscripts: list[Argument], constant: str) -> Value | None:
        return one(atom) if constant == "method" and type(atom) is not Function else None

    def call_operator(self, atom: Atom) -> Value | None:
        """A lambda for an `Expression<D>` gets the same types as one for a `D`."""
        if type(atom) is Instance and prelude_class_name(atom) == "Expression" and atom.arguments:
            atom = known_type(atom.arguments[0]) or atom
        own = class_of(atom)
        return self.resolver.members.find(atom, "Invoke") if own and own.has(CSharpFlag.DELEGATE) else None

    def overridden(self, method: Declaration) -> Iterable[Declaration]:
        return self._inheritance.overridden(method)

    def overloads(self) -> CSharpOverloads:
        return self._overloads


SEMANTICS = CSharpSemantics
