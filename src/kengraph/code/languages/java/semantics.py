"""Java's imports, its root classes, its functional interfaces, and the conversions that decide among overloads."""

from __future__ import annotations

import re
from collections.abc import Iterable

from kengraph.code.facts import EXPORTS, in_space
from kengraph.code.languages.java.conversions import BOXES, FINAL, NUMBERS, PRIMITIVES, primitive_cost
from kengraph.code.resolve.evaluation import Argument
from kengraph.code.resolve.members import external_name
from kengraph.code.resolve.memo import memoised
from kengraph.code.resolve.overloads import DOUBTFUL
from kengraph.code.resolve.semantics import Semantics
from kengraph.code.resolve.values import (
    NOTHING,
    UNKNOWN,
    Atom,
    Closure,
    External,
    Function,
    Instance,
    Module,
    Namespace,
    Type,
    Value,
    class_of,
    one,
)
from kengraph.code.resolve.workspace import Declaration, Unit

_MORE_OF_JAVA_LANG = re.compile(
    r"\w+(Exception|Error)|Runtime|Process\w*|Void|Record|Cloneable|AutoCloseable|ClassLoader|StringBuffer|Package"
    r"|StackTraceElement|Override|Deprecated|SuppressWarnings|FunctionalInterface|SafeVarargs"
)
_ROOTS = ("java.lang.Object", "java.lang.Enum")


class JavaSemantics(Semantics):
    main_prelude = "java.lang"
    constructor_names = ("<init>",)
    inherits_constructors = False
    index_method = in_space("item_", "call")
    element_methods = (in_space("iterator", "call"), in_space("next", "call"))
    has_overloads = True
    inherits_overloads = True

    def module_name(self, unit: Unit) -> str:
        package = self.resolver.bound(unit, EXPORTS, "package")
        return package.of_kind(Namespace)[0].name if package else ""

    def import_module(self, unit: Unit, module: str) -> Value:
        if unit.is_prelude:
            return self.external(module)
        found = one(Namespace(""))
        for part in module.split("."):
            found = self.resolver.members.of(found, part.strip())
        return found

    def external(self, name: str) -> Value:
        if prelude := self.resolver.prelude(name):
            return one(Module(prelude.path, prelude, name=name))
        package, _, last = name.rpartition(".")
        return self.resolver.in_prelude(package, last) or one(External(name))

    def module_member(self, module: Module, name: str) -> Value | None:
        """What a prelude imports is no member of its package."""
        found = super().module_member(module, name)
        return (
            found if found and all(getattr(class_of(a), "unit", None) is module.unit for a in found.options) else None
        )

    def opened_member(self, unit: Unit, container: Value, name: str) -> Value | None:
        if unit.is_prelude and container.of_kind(Namespace):
            return self.resolver.bound(unit, "", name)
        return super().opened_member(unit, container, name)

    def global_name(self, unit: Unit, name: str) -> Value:
        if found := self.resolver.in_prelude(self.main_prelude, name):
            return found
        if _MORE_OF_JAVA_LANG.fullmatch(name):
            return one(External(f"java.lang.{name}"))
        if name in ("java", "javax", "org", "com", "net", "io") or self.resolver.has_namespace(name):
            return self.resolver.members.of(one(Namespace("")), name)
        return UNKNOWN

    def special(self, unit: Unit, what: str, detail: str, operands: list[Argument]) -> Value:
        subject = operands[0].value()
        if what == "operator":
            return self._of_operator(detail, [subject, operands[1].value()])
        if what == "static":  # it imports the field and the methods of that name, whichever there are
            is_ours = any(own and not own.unit.is_prelude for own in map(class_of, subject.options))
            return self.resolver.members.find_in(subject, detail) or (
                NOTHING if is_ours else self.resolver.members.of(subject, detail)
            )
        own = next(filter(None, map(class_of, subject.options)), None)
        bases = self.resolver.hierarchy.bases(own) if own else ()
        made = subject.of_kind(Type) if detail == "this" else [Type(base) for base in bases[:1]]
        constructors = [function for type_ in made for function in self.resolver.calls.constructors(type_)]
        return Value(tuple(constructors)) if constructors else Value(tuple(made))

    def _of_operator(self, operator: str, sides: list[Value]) -> Value:
        names = [
            BOXES.get(name, name) for side in sides for name in [_name_of(side.options[0]) if side.options else ""]
        ]
        if operator == "+" and "java.lang.String" in names:
            return self.resolver.builtin("String")
        if "boolean" in names:
            return self.resolver.builtin("boolean")
        if operator == "+" and not all(name in NUMBERS for name in names):
            return UNKNOWN
        numbers = [name for name in names[: 1 if operator in ("<<", ">>", ">>>") else 2] if name in NUMBERS]
        return self.resolver.builtin(max(["int", *numbers], key=NUMBERS.index)) if numbers else UNKNOWN

    def is_marker(self, name: str) -> bool:
        return name in ("java.lang.Object", "java.lang.Cloneable", "java.io.Serializable")

    def is_top_type(self, of: Declaration | External) -> bool:
        return _name_of(Instance(of)) == "java.lang.Object"

    def implicit_bases(self, of: Declaration | External) -> Iterable[Instance]:
        is_enum = type(of) is Declaration and of.kind == "enum"
        return self.resolver.builtin("Enum", one(Instance(of))).of_kind(Instance) if is_enum else ()

    def linearize(self, lines: list[list[Instance]]) -> list[Instance]:
        """A superclass's method wins over an interface's."""
        return sorted(super().linearize(lines), key=lambda ancestor: getattr(ancestor.of, "kind", "") == "interface")

    def missing_member(self, atom: Atom, name: str) -> Value | None:
        """Every object has Object's methods, and every enum Enum's."""
        own = class_of(atom)
        if not self.resolver.members.instances_behind(atom) or _name_of(atom) in _ROOTS:
            return None
        root = (
            self.resolver.builtin("Enum", one(Instance(own)))
            if own and own.kind == "enum"
            else self.resolver.builtin("Object")
        )
        return self.resolver.members.find_in(root, name)

    def call_operator(self, atom: Atom) -> Value | None:
        own = class_of(atom)
        name = self._only_abstract_method(own) if own and own.kind == "interface" else None
        found = self.resolver.members.find(atom, name) if name else None
        return (
            Value(tuple(f for f in found.of_kind(Function) if "abstract" in f.declaration.flags)[:1]) if found else None
        )

    @memoised(None)
    def _only_abstract_method(self, interface: Declaration) -> str | None:
        is_abstract: dict[str, bool] = {}
        for of in (interface, *(ancestor.of for ancestor in self.resolver.hierarchy.ancestors(interface))):
            for name in of.unit.names(of.key) if isinstance(of, Declaration) else ():
                functions = (self.resolver.hierarchy.own_member(of, name) or NOTHING).of_kind(Function)
                is_abstract.setdefault(name, any("abstract" in f.declaration.flags for f in functions))
        names = [name for name, abstract in is_abstract.items() if abstract and name != in_space("equals", "call")]
        return names[0] if len(names) == 1 else None

    def index(self, atom: Atom, subscripts: list[Argument], constant: str) -> Value | None:
        return None if subscripts else one(atom)

    def is_array(self, value: Value) -> bool:
        return any(_name_of(atom) == "java.lang.Array" for atom in value.options)

    def conversion(self, atom: Atom, wanted: Atom) -> int | None:
        instances = self.resolver.members.instances_behind(atom)
        if not instances:
            return DOUBTFUL
        offered, needed = _name_of(instances[0]), _name_of(wanted)
        if offered in PRIMITIVES or needed in PRIMITIVES:
            return primitive_cost(offered, needed)
        if not needed or offered in FINAL or needed in FINAL:
            return None
        # It can only be through an ancestor that lies outside the project, of which not all is known.
        lineage = [
            found for instance in instances for found in (instance, *self.resolver.hierarchy.ancestors(instance.of))
        ]
        is_listed = class_of(wanted) is not None
        unsure = [a for a in lineage if type(a.of) is External or (_name_of(a) and not is_listed)]
        return DOUBTFUL if any(not self.is_marker(_name_of(ancestor)) for ancestor in unsure) else None

    def may_be_the_same(self, offered: Instance, wanted: Instance) -> bool:
        """An array of a primitive is no other array, however its items convert."""
        if PRIMITIVES.intersection(map(_name_of, (offered, wanted))):
            return BOXES.get(_name_of(offered), _name_of(offered)) == BOXES.get(_name_of(wanted), _name_of(wanted))
        return super().may_be_the_same(offered, wanted) or super().may_be_the_same(wanted, offered)

    def null_cost(self, wanted: Value) -> int | None:
        names = [_name_of(atom) for atom in wanted.options]
        return None if PRIMITIVES.intersection(names) else int("java.lang.Object" in names)

    def callback_cost(self, offered: Closure, needed: Closure) -> int | None:
        if offered.parameters and len(offered.parameters) != len(needed.parameters):
            return None
        return int(len(offered.parameters) != len(needed.parameters)) * 2 + (
            bool(offered.result.options) != bool(needed.result.options)
        )


def _name_of(atom: Atom) -> str:
    """Of an instance's class, if that lies outside the project."""
    if type(atom) is not Instance or (isinstance(atom.of, Declaration) and not atom.of.unit.is_prelude):
        return ""
    return external_name(atom.of)


SEMANTICS = JavaSemantics
