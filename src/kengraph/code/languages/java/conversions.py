"""Subtyping, boxing and promotion. Types outside the project are known only in part, so an answer may be MAYBE."""

from __future__ import annotations

import re

from kengraph.code.languages.java.flags import JavaFlag
from kengraph.code.resolve.members import external_class_name
from kengraph.code.resolve.memo import memoised
from kengraph.code.resolve.overloads import Fit
from kengraph.code.resolve.resolver import Resolver
from kengraph.code.resolve.values import UNKNOWN, Atom, External, Instance, TypeParameter, Value, one, only
from kengraph.code.resolve.workspace import Declaration

OBJECT, STRING, ARRAY = "java.lang.Object", "java.lang.String", "java.lang.Array"
MARKERS = frozenset({OBJECT, "java.lang.Cloneable", "java.io.Serializable"})
NUMBERS = ("byte", "short", "char", "int", "long", "float", "double")  # narrowest first
BOXES = {f"java.lang.{name.title()}": name for name in ("boolean", "byte", "short", "long", "float", "double")}
BOXES |= {"java.lang.Character": "char", "java.lang.Integer": "int"}
PRIMITIVES = {primitive: box for box, primitive in BOXES.items()}
# The classes of the prelude list all their public ancestors but these.
_UNLISTED_ANCESTORS = re.compile(
    r"java\..*\.(Serializable|Cloneable|RandomAccess|Constable|ConstantDesc|Temporal\w*|Watchable|Sequenced\w+"
    r"|Dictionary|BaseStream|Object(In|Out)put|RunnableFuture|RandomGenerator|MatchResult|TypeDescriptor.*)"
)
_PLATFORM = ("java.", "javax.")
_MAX_NESTING = 6  # of arrays and of bounds


def is_same_class(mine: Declaration | External, theirs: Declaration | External) -> bool:
    """An outside class may be known without its package, from a wildcard import."""
    if type(mine) is not External or type(theirs) is not External:
        return mine is theirs
    short, full = sorted((mine.name, theirs.name), key=len)
    return bool(short) and (short == full or (short[0].isupper() and full.endswith(f".{short}")))


def item_of(array: Instance) -> Atom:
    return only(array.arguments[0] if array.arguments else UNKNOWN)


class Conversions:
    def __init__(self, resolver: Resolver) -> None:
        self.memo = resolver.memo
        self._resolver = resolver

    def builtin(self, name: str, *arguments: Atom) -> Atom:
        return only(self._resolver.builtin(name, *map(one, arguments)))

    def is_subtype(self, offered: Atom, wanted: Atom, depth: int = 0) -> Fit:
        """Type arguments are ignored, since overloads cannot differ in them alone. An int counts as a long."""
        have, need = external_class_name(offered), external_class_name(wanted)
        if need == OBJECT:
            return Fit.NO if have in PRIMITIVES else Fit.YES
        if type(offered) is TypeParameter and depth < _MAX_NESTING:
            if type(wanted) is TypeParameter and offered.name == wanted.name:
                return Fit.YES
            return max(
                self.is_subtype(bound, wanted, depth + 1) for bound in offered.bounds or [self.builtin("Object")]
            )
        if type(offered) is Instance and type(wanted) is TypeParameter:
            return Fit.NO
        if type(offered) is not Instance or type(wanted) is not Instance or depth >= _MAX_NESTING:
            return Fit.MAYBE
        if have in PRIMITIVES or need in PRIMITIVES:
            return Fit.YES if have == need or _widens(have, need) else Fit.NO
        if have == need == ARRAY:
            items = item_of(offered), item_of(wanted)
            if all(external_class_name(item) in PRIMITIVES for item in items):
                return Fit.YES if items[0] == items[1] else Fit.NO
            return self.is_subtype(*items, depth + 1)
        if ARRAY in (have, need):
            return Fit.YES if need in MARKERS else Fit.NO
        return self._inherits(offered.of, wanted.of)

    @memoised(Fit.MAYBE)
    def _inherits(self, subclass: Declaration | External, base: Declaration | External) -> Fit:
        lineage = [Instance(subclass), *self._resolver.hierarchy.ancestors(subclass)]
        if any(is_same_class(ancestor.of, base) for ancestor in lineage):
            return Fit.YES
        need = external_class_name(Instance(base))
        if isinstance(base, Declaration) and (not need or base.has(JavaFlag.FINAL)):
            return Fit.NO
        for ancestor in lineage:
            have = external_class_name(ancestor)
            has_unknown_ancestors = type(ancestor.of) is External or (have and _UNLISTED_ANCESTORS.fullmatch(need))
            jdk_extends_library = have.startswith(_PLATFORM) and need[:1].islower() and not need.startswith(_PLATFORM)
            if has_unknown_ancestors and have not in MARKERS and not jdk_extends_library:
                return Fit.MAYBE
        return Fit.NO

    def with_boxing(self, offered: Atom, wanted: Atom) -> Fit:
        """Whether a value fits once it is boxed or unboxed."""
        if box := PRIMITIVES.get(external_class_name(offered)):
            return self.is_subtype(self.builtin(box), wanted)
        names = map(external_class_name, self._resolver.members.instances_behind(offered))
        primitive = next((BOXES[name] for name in names if name in BOXES), None)
        return self.is_subtype(self.builtin(primitive), wanted) if primitive else Fit.NO

    def operator_result(self, operator: str, sides: list[Value]) -> Value:
        names = [BOXES.get(name, name) for name in map(external_class_name, map(only, sides))]
        if operator == "+" and STRING in names:
            return self._resolver.builtin("String")
        if "boolean" in names:
            return self._resolver.builtin("boolean")
        if operator == "+" and not all(name in NUMBERS for name in names):
            return UNKNOWN
        numbers = [name for name in names[: 1 if operator in ("<<", ">>", ">>>") else 2] if name in NUMBERS]
        return self._resolver.builtin(max(["int", *numbers], key=NUMBERS.index)) if numbers else UNKNOWN

    def common_type(self, atoms: list[Atom]) -> Value:
        """The common type of the branches of a conditional, or of the alternatives of a multi-catch."""
        unboxed = {BOXES.get(name, name) for name in map(external_class_name, atoms)}
        if unboxed <= set(NUMBERS) or unboxed == {"boolean"}:
            return self._resolver.builtin(max(unboxed, key=(*NUMBERS, "boolean").index))
        atoms = [self.builtin(PRIMITIVES[name]) if (name := external_class_name(a)) in PRIMITIVES else a for a in atoms]
        instances = self._resolver.members.instances_behind(atoms[0])
        ancestors = [ancestor for instance in instances for ancestor in self._resolver.hierarchy.ancestors_of(instance)]
        is_certain = True
        for candidate in (*atoms, *instances, *ancestors):
            fit = min(self.is_subtype(atom, candidate) for atom in atoms)
            if fit is Fit.YES:
                return one(candidate)
            is_certain &= fit is Fit.NO
        return self._resolver.builtin("Object") if is_certain else UNKNOWN


def _widens(offered: str, wanted: str) -> bool:
    are_numbers = offered in NUMBERS and wanted in NUMBERS and wanted != "char"
    return are_numbers and NUMBERS.index(offered) < NUMBERS.index(wanted)
