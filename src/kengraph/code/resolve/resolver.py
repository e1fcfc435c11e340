"""The resolver for one language: evaluates definitions, and holds the helpers for members, types and calls."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from kengraph.code.facts import EXPORTS, TOP_LEVEL, namespace_key
from kengraph.code.flags import Flag
from kengraph.code.framework import Framework
from kengraph.code.language import Language
from kengraph.code.resolve.calls import Calls
from kengraph.code.resolve.conventions import Conventions, Hooks, Special
from kengraph.code.resolve.entities.edges import EntityEdges
from kengraph.code.resolve.evaluation import INTO_FIELD, NOT_FOLLOWING, Argument, Evaluation, Following
from kengraph.code.resolve.hierarchy import Hierarchy
from kengraph.code.resolve.members import Members
from kengraph.code.resolve.memo import memoised
from kengraph.code.resolve.passing import Passing
from kengraph.code.resolve.semantics import Semantics
from kengraph.code.resolve.types import Types, substitute, type_parameters_in
from kengraph.code.resolve.values import (
    NOTHING,
    UNKNOWN,
    Atom,
    External,
    Function,
    Instance,
    Module,
    Row,
    Type,
    Value,
    Variable,
    bounded,
    class_of,
    first_class,
    is_small,
    one,
    union,
)
from kengraph.code.resolve.workspace import Declaration, Unit, Workspace

_PROPERTY = Flag.PROPERTY  # reading a member from its enum is slow in Python 3.11


class Resolver:
    def __init__(
        self,
        workspace: Workspace,
        language: Language,
        semantics: Callable[[Resolver], Semantics],
        frameworks: Sequence[Framework],
        resolver_of: Callable[[Language], Resolver],
    ) -> None:
        self.workspace = workspace
        self.language = language
        self.memo = workspace.memo
        self.frameworks = frameworks
        self.resolver_of = resolver_of
        self._foreign_suffixes = language.peer_language.suffixes if language.peer else ()
        conventions: list[Conventions] = [c for each in frameworks if (c := each.load("conventions", "CONVENTIONS"))]
        self.routings = [each.routing for each in conventions if each.routing]
        self.clients = [client for each in conventions for client in each.clients]
        self.text_hooks = [each.text for each in conventions if each.text]
        self.string_constants = {name: text for each in conventions for name, text in each.string_constants.items()}
        self.framework_globals = {name for each in conventions for name in each.global_names}
        self.import_aliases = [each.import_aliases for each in conventions if each.import_aliases]
        self.hooks = Hooks(conventions)
        self._specials: dict[str, list[Special]] = {}
        for each in conventions:
            for what, special in each.specials.items():
                self._specials.setdefault(what, []).append(special)
        self.semantics = semantics(self)
        self.hierarchy = Hierarchy(self)
        self.members = Members(self)
        self.types: Types = Types(self)
        self.calls = Calls(self)
        self.passing = Passing(self)
        self.entities = EntityEdges(self)

    def is_foreign(self, unit: Unit) -> bool:
        """Whether the file is in this language's peer."""
        return unit.path.endswith(self._foreign_suffixes)

    def home_of(self, unit: Unit) -> Resolver:
        """The resolver of the file's own language."""
        return self.semantics.peer.resolver if self.is_foreign(unit) else self

    def evaluate(self, unit: Unit, expression: int, following: Following = NOT_FOLLOWING) -> Value:
        if self._foreign_suffixes and self.is_foreign(unit):
            return self.semantics.peer.evaluate(unit, expression)
        return Evaluation(self, unit, following).value(expression)

    def special(self, unit: Unit, what: str, detail: str, operands: list[Argument]) -> Value:
        """The value of a `(special ...)` term. Frameworks are asked first, and then the language."""
        for special in self._specials.get(what, ()):
            if (value := special(self, detail, operands)) is not None:
                return value
        return self.semantics.special(unit, what, detail, operands)

    def named(self, declaration: Declaration) -> Value:
        """What a definition's name means."""
        declaration = self.semantics.implementation_of(declaration)
        match declaration.kind:
            case "function":
                return one(Function(declaration))
            case "variable" | "type_alias" | "extension":
                return one(Variable(declaration))
            case "module":
                return one(Module(declaration.unit.path, declaration.unit, declaration.key))
            case "object":
                captures = declaration.symbol.type_parameters
                return one(self.hierarchy.own_instance(declaration) if captures else Instance(declaration))
        return one(Type(Instance(declaration)))

    def bound(self, unit: Unit, scope: str, name: str) -> Value | None:
        """Return what a scope itself binds a name to. Most look-ups miss, and a miss is not worth caching."""
        if self._foreign_suffixes and self.is_foreign(unit):
            return self.semantics.peer.bound(unit, scope, name)
        expression = unit.bound(scope, name)
        return None if expression is None else self._meaning(unit, expression)

    @memoised(None)
    def _meaning(self, unit: Unit, expression: int) -> Value | None:
        meaning = Evaluation(self, unit).meaning(expression)
        return meaning if meaning.options else None

    def publishers(self, key: str) -> list[tuple[Unit, int]]:
        """The files of this language that publish something under a key, each with its expression for that."""
        return self.workspace.published(self.language.family, key)

    @memoised(NOTHING)
    def published(self, key: str, on_any_platform: bool = False) -> Value:
        """What the files of this language published under a key. Other platforms' files count only if no other did."""
        found = self.publishers(key)
        if (prelude := self.prelude(self.semantics.main_prelude)) and prelude.publishes(key):
            found = [(prelude, prelude.published(key)), *found]
        found = [(unit, at) for unit, at in found if on_any_platform or self.semantics.is_active(unit)] or found
        # Evaluate each entry separately: all of them are valid, so the limit on the size of a union must not apply.
        entries = [(unit, entry) for unit, at in found for entry in unit.alternatives(at)]
        meanings = [Evaluation(self, unit).meaning(entry) for unit, entry in entries]
        return Value(tuple({atom: None for meaning in meanings for atom in meaning.options}))

    @memoised(False)
    def has_namespace(self, name: str) -> bool:
        families = filter(None, (self.language.family, self.language.peer))
        return any(self.workspace.is_published(family, namespace_key(name)) for family in families)

    @memoised(UNKNOWN)
    def imported(self, unit: Unit, module: str) -> Value:
        return self.hooks.import_module(self, unit, module) or self.semantics.import_module(unit, module)

    @memoised(())
    def listed_files(self, unit: Unit) -> tuple[Unit, ...]:
        """Return the files that a file's rules export as `*`, such as the files that it includes."""
        modules = [module for at in unit.opened(EXPORTS) for module in self.evaluate(unit, at).of_kind(Module)]
        return tuple(module.unit for module in modules if module.unit)

    @memoised(UNKNOWN)
    def global_name(self, unit: Unit, name: str) -> Value:
        return self.hooks.global_name(self, unit, name) or self.semantics.global_name(unit, name)

    @memoised(None)
    def prelude(self, module: str) -> Unit | None:
        return self.workspace.prelude(self.language, module)

    def in_prelude(self, module: str, name: str) -> Value | None:
        unit = self.prelude(module)
        return self.bound(unit, TOP_LEVEL, name) if unit else None

    def builtin(self, name: str, *arguments: Value) -> Value:
        """An instance of a prelude class, named `Class` in the language's main prelude or else `module.Class`."""
        module, _, short = name.rpartition(".")
        found = self.in_prelude(module or self.semantics.main_prelude, short)
        own = class_of(found.options[0]) if found and found.options else None
        instance = one(Instance(own or External(name), arguments))
        return bounded(instance) if arguments else instance

    def builtin_class(self, name: str) -> Declaration | None:
        return first_class(self.builtin(name))

    @memoised(NOTHING)
    def result(self, declaration: Declaration, signature: int) -> Value:
        """What a function returns or a variable holds, before its type parameters are filled in."""
        stub = None if declaration.has(Flag.DECLARED) else self.semantics.stub_of(declaration)
        if stub and stub.has(Flag.DECLARED):
            return self.result(stub, 0)
        owner = declaration.owner if declaration.kind == "variable" else None
        following = INTO_FIELD if owner and owner.kind != "object" else NOT_FOLLOWING
        value = self.evaluate(declaration.unit, declaration.unit.results(declaration)[signature], following)
        return value if is_small(value) else UNKNOWN

    @memoised(NOTHING)
    def decorated(self, function: Declaration) -> Value:
        """What a function's decorators turn it into."""
        return self.evaluate(function.unit, function.unit.results(function)[-1])

    def read(self, meaning: Value) -> Value:
        """Replace variables by what they hold, and properties by what they return."""
        for atom in meaning.options:
            if type(atom) is Variable or (type(atom) is Function and is_read(atom)):
                return union([self._read(atom) for atom in meaning.options], meaning.inferred)
        return meaning

    def _read(self, atom: Atom) -> Value:
        if type(atom) is Variable:
            held = self.semantics.held(atom, self.result(atom.declaration, 0))
            held = self.hooks.held(self, atom, held) or held
            return held if atom.receiver is None else substitute(held, self.types.known_from_receiver(atom))
        if is_read(atom):
            return self.calls.result(one(atom), [])
        return one(atom)

    def index(self, meaning: Value, subject: Value, subscripts: list[Argument], constant: str) -> Value:
        """`subject[subscripts]`: an item of a container, or a generic type with its arguments."""
        aliases = [v.declaration for v in meaning.of_kind(Variable) if v.declaration.symbol.type_parameters]
        names = self.hierarchy.type_parameters(aliases[0]) if aliases else None
        if names is None and bool(subject.of_kind(Type)) and bool(meaning.of_kind(Variable)):
            names = type_parameters_in(subject) or None
        if names is not None:
            arguments = self.type_arguments(subscripts)
            return substitute(subject, {name.name: value for name, value in zip(names, arguments, strict=False)})
        return union([self._index(atom, subscripts, constant) for atom in subject.options], subject.inferred)

    def _index(self, atom: Atom, subscripts: list[Argument], constant: str) -> Value:
        if (special := self.semantics.index(atom, subscripts, constant)) is not None:
            return special
        match atom:
            case Type(Instance(of)):
                return bounded(one(Type(Instance(of, self.type_arguments(subscripts)))))
            case External():
                return bounded(one(Type(Instance(atom.as_type(), self.type_arguments(subscripts)))))
            case Row(items) if constant.lstrip("-").isdecimal() and -len(items) <= int(constant) < len(items):
                return items[int(constant)]
            case Function(declaration, receiver):
                return bounded(one(Function(declaration, receiver, self.type_arguments(subscripts))))
        return self.invoke(one(atom), self.semantics.index_method, subscripts)

    def type_arguments(self, subscripts: list[Argument]) -> tuple[Value, ...]:
        return tuple(self.types.instances(subscript.value()) for subscript in subscripts)

    def invoke(self, subject: Value, method: str, arguments: list[Argument]) -> Value:
        return self.calls.result(self.read(self.members.of(subject, method)), arguments)

    def element(self, iterable: Value) -> Value:
        for method in self.semantics.element_methods:
            iterable = self.invoke(iterable, method, [])
        return iterable

    def pick(self, whole: Value, position: int) -> Value:
        def item(atom: Atom) -> Value:
            if type(atom) is Row:
                return atom.items[position] if position < len(atom.items) else NOTHING
            return self.semantics.pick(atom, position)

        return union([item(atom) for atom in whole.options], whole.inferred)


def is_read(atom: Atom) -> bool:
    """Whether using its name yields another value, as for a variable or a property of an instance."""
    if type(atom) is Function:
        return (
            atom.receiver is not None and type(atom.receiver) is not Type and _PROPERTY in atom.declaration.symbol.flags
        )
    return type(atom) is Variable
