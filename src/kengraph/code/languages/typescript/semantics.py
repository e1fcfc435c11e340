"""The modules, static members and promises of TypeScript and JavaScript."""

from __future__ import annotations

import re

from kengraph.code.facts import EXPORTS, TOP_LEVEL, in_space
from kengraph.code.languages.typescript.packages import Packages
from kengraph.code.resolve.evaluation import Argument
from kengraph.code.resolve.overloads import DOUBTFUL
from kengraph.code.resolve.resolver import Resolver
from kengraph.code.resolve.semantics import Semantics
from kengraph.code.resolve.values import (
    UNKNOWN,
    Atom,
    External,
    Function,
    Instance,
    Module,
    Type,
    Value,
    Variable,
    class_of,
    one,
    types_of,
    union,
)
from kengraph.code.resolve.workspace import Declaration, Unit
from kengraph.model import paths

# Any other unbound name may well be a global of the project's own scripts, so it stays unresolved.
_GLOBALS = re.compile(
    r"console|window|document|globalThis|process|navigator|location|(local|session)Storage|performance|crypto|fetch"
    r"|(set|clear)(Timeout|Interval|Immediate)|(request|cancel)AnimationFrame|queueMicrotask|structuredClone|alert"
    r"|parse(Int|Float)|is(NaN|Finite)|(en|de)codeURI(Component)?|atob|btoa|Math|JSON|Reflect|Proxy|Intl|Symbol|BigInt"
    r"|Date|Function|Buffer|URL\w*|Headers|Request|Response|Blob|File|FormData|Abort\w+|Text(En|De)coder|WebSocket"
    r"|(Type|Range|Syntax|Reference|Eval|URI|Aggregate)?Error|(Custom)?Event(Target)?|HTML\w*Element|Element|Node"
    r"|ArrayBuffer|DataView|(Big)?(Uint|Int|Float)\d+\w*Array"
    r"|describe|it|test|expect|jest|(before|after)(Each|All)?"
)
_SUFFIX = re.compile(r"(\.d)?\.\w+$")
_DECLARATION_FILE = re.compile(r"\.d\.([cm]?)ts$")


class TypeScriptSemantics(Semantics):
    main_prelude = "globalThis"
    tuple_class = "Array"
    constructor_names = ("constructor",)
    call_method = in_space("call_signature", "operator")
    index_method = in_space("index", "operator")
    element_methods = ("[Symbol.iterator]", "element")
    has_extensions = True

    def __init__(self, resolver: Resolver) -> None:
        super().__init__(resolver)
        self._packages = Packages(self.workspace)

    def module_name(self, unit: Unit) -> str:
        return _SUFFIX.sub("", unit.path).replace("/", ".")

    def import_module(self, unit: Unit, module: str) -> Value:
        if path := self._packages.find(paths.parent(unit.path), module):
            return one(Module(path, self.workspace.unit(path)))
        return (
            UNKNOWN if module.startswith((".", "/", "@/", "~/", "#")) else self.external(module.removeprefix("node:"))
        )

    def global_name(self, unit: Unit, name: str) -> Value:
        if found := self.resolver.in_prelude(self.main_prelude, name):
            return found
        if _GLOBALS.fullmatch(name):
            return self.external(f"{self.main_prelude}.{name}")
        declared = self.resolver.published(f"global {name}")
        return declared if declared.options else UNKNOWN

    def module_member(self, module: Module, name: str) -> Value | None:
        unit = module.unit
        if unit is None or module.scope != TOP_LEVEL:
            return super().module_member(module, name)
        if found := self.resolver.bound(unit, EXPORTS, name):
            return found
        whole = self.resolver.bound(unit, EXPORTS, "=")
        if name == "default":
            return whole
        found = whole and self.resolver.members.find_in(self.resolver.read(whole), name)
        found = found or self.taken_in(unit, EXPORTS, name)
        # A declaration file exports all that it declares, said or not.
        return found or (self.resolver.bound(unit, TOP_LEVEL, name) if _DECLARATION_FILE.search(unit.path) else None)

    def special(self, unit: Unit, what: str, detail: str, operands: list[Argument]) -> Value:
        subject = operands[0].value()
        handle = {
            "await": self._awaited,
            "constructor": self._constructor,
            "default": self._default_export,
            "extended": self._extended,
            "require": self._required,
        }[what]
        return union([handle(atom) for atom in subject.options], subject.inferred) if subject.options else UNKNOWN

    def _awaited(self, atom: Atom) -> Value:
        result = self.resolver.members.find(atom, "awaited") if type(atom) is Instance else None
        is_promise = result and all(variable.declaration.unit.is_prelude for variable in result.of_kind(Variable))
        return self.resolver.read(result) if result and is_promise and result.of_kind(Variable) else one(atom)

    def _constructor(self, atom: Atom) -> Value:
        """What `new` calls."""
        if type(atom) is Function:
            return one(Type(Instance(atom.declaration)))
        if type(atom) is Instance:
            return self.resolver.members.find(atom, in_space("construct_signature", "operator")) or UNKNOWN
        return one(Type(Instance(atom))) if type(atom) is External else one(atom)

    def _extended(self, atom: Atom) -> Value:
        if type(atom) is Instance and (own := class_of(atom)) and own.kind == "object":
            return one(Type(atom))
        return self._constructor(atom) if type(atom) in (Function, Type) else UNKNOWN

    def _default_export(self, atom: Atom) -> Value:
        found = self.resolver.members.find(atom, "default") if type(atom) is Module else None
        return found or one(atom)

    def _required(self, atom: Atom) -> Value:
        if type(atom) is not Module or atom.unit is None:
            return one(atom)
        whole = self.resolver.bound(atom.unit, EXPORTS, "=")
        if whole is None:
            return one(atom)
        return whole if len(atom.unit.names(EXPORTS)) == 1 else union([whole, one(atom)])

    def implementation_of(self, declaration: Declaration) -> Declaration:
        path = declaration.unit.path
        source = self.workspace.unit(_DECLARATION_FILE.sub(r".\1js", path)) if _DECLARATION_FILE.search(path) else None
        twin = source.declaration(declaration.key) if source else None
        return twin if twin and twin.kind == declaration.kind else declaration

    def stub_of(self, declaration: Declaration) -> Declaration | None:
        path = declaration.unit.path
        stub = self.workspace.unit(re.sub(r"\.([cm]?)js$", r".d.\1ts", path)) if path.endswith("js") else None
        return stub.declaration(declaration.key) if stub else None

    def visible_on(self, receiver: Atom, members: Value) -> Value | None:
        """A class may have a static member and an instance member of one name."""
        wanted = [
            atom
            for atom in members.options
            if (type(atom) is Function or type(atom) is Variable)
            and ("static" in atom.declaration.flags) == (type(receiver) is Type)
        ]
        return Value(tuple(wanted), members.inferred) if wanted else members

    def missing_member(self, atom: Atom, name: str) -> Value | None:
        if type(atom) is not Function:
            return None
        if name in ("call", "apply"):
            return one(atom)
        return self.resolver.hierarchy.own_member(atom.declaration, name)

    def returned(self, function: Function, value: Value) -> Value:
        flags = function.declaration.flags
        if "async" in flags and "declared" not in flags and "generator" not in flags:
            return self.resolver.builtin("Promise", union(map(self._awaited, value.options), value.inferred))
        return value

    def index(self, atom: Atom, subscripts: list[Argument], constant: str) -> Value | None:
        if not subscripts:
            return one(atom)
        own = class_of(atom) if type(atom) is Type else None
        if own and own.unit.is_prelude and own.name in ("ReturnType", "InstanceType"):
            return types_of(self.resolver.calls.result(self.resolver.types.instances(subscripts[0].value()), []))
        return UNKNOWN if type(atom) is External and not self.is_type_name(atom.name) else None

    def conversion(self, atom: Atom, wanted: Atom) -> int | None:
        """Types are structural, so only the primitives and arrays rule anything out."""
        classes = [class_of(side) for side in (atom, wanted)]
        is_simple = [
            bool(own and own.unit.is_prelude and own.name in ("String", "Number", "Boolean", "Array"))
            for own in classes
        ]
        return None if all(classes) and any(is_simple) else DOUBTFUL


SEMANTICS = TypeScriptSemantics
