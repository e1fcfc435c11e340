"""What an expression can evaluate to. A `Value` is a set of alternatives, each of which is an atom."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from enum import IntEnum
from typing import ClassVar, Final, TypeAlias, TypeVar

from msgspec import Struct

from kengraph.code.facts import TOP_LEVEL
from kengraph.code.resolve.workspace import Declaration, Unit

MAX_ALTERNATIVES = 24  # a value with more alternatives is treated as unknown
MAX_TYPE_SIZE = 48  # atoms in a nested type; `x = (x, x)` would otherwise double it with every line
MAX_VALUE_SIZE = 2_000  # the same, counting also the bounds, receivers and type arguments that its atoms carry

A = TypeVar("A")


class _Frozen(Struct, frozen=True, cache_hash=True):
    """Must not use `gc=False`: a value, its declaration and the memo form a cycle that the collector has to free."""


class Value(_Frozen, frozen=True):
    options: tuple[Atom, ...]
    inferred: bool = False  # some step on the way to it had no declared type

    @property
    def is_known(self) -> bool:
        return any(type(atom) is not Unknown for atom in self.options)

    def of_kind(self, kind: type[A]) -> list[A]:
        return [atom for atom in self.options if type(atom) is kind]

    @property
    def texts(self) -> list[str]:
        return [atom.text for atom in self.of_kind(Text)]

    def keeping(self, atoms: Iterable[Atom]) -> Value | None:
        """Return a copy with these alternatives, or None if there are none."""
        options = tuple(atoms)
        return Value(options, self.inferred) if options else None

    def marked(self, inferred: bool = True) -> Value:
        return Value(self.options, True) if inferred and not self.inferred else self


class Unknown(_Frozen, frozen=True):
    pass


class Text(_Frozen, frozen=True):
    text: str


class Role(IntEnum):
    """What an external name is known to be, which decides whether a member of it can be named too."""

    CONTAINER = 0  # a module, a namespace or a type
    EXPORT = 1  # a member of a module, which may be a module or an object: `path` in `os.path`
    EXPORT_MEMBER = 2  # a member of that. It is taken for a module only to name a class in it.
    VALUE = 3  # a member of an object or of a type. It exists, but we cannot see its type.
    GUESS = 4  # a member of a value whose type we cannot see, so it may well be the project's own


class External(_Frozen, frozen=True):
    """Something outside the project, known only by its dotted name.

    A guess never gets an edge. It keeps its name only because routes and settings are recognised by such names.
    """

    name: str
    role: Role = Role.CONTAINER
    # Shared with `Declaration`, so that callers can treat the two alike.
    kind: ClassVar[str] = ""
    is_external: ClassVar[bool] = True

    @property
    def is_guess(self) -> bool:
        return self.role is Role.GUESS

    def as_type(self) -> External:
        """A name that is used as a type is one, and is the same type however it was reached."""
        return External(self.name) if self.role else self


class Module(_Frozen, frozen=True):
    """A file, a module inside a file, or (with no unit) a folder or a file that we could not read."""

    path: str
    unit: Unit | None
    scope: str = TOP_LEVEL
    name: str = ""  # as it was imported, where the language needs that later


class Namespace(_Frozen, frozen=True):
    name: str


class Instance(_Frozen, frozen=True):
    of: Declaration | External
    arguments: tuple[Value, ...] = ()
    is_guess: bool = False  # the value may be of another type, so a member that we cannot see is a guess too


class Row(_Frozen, frozen=True):
    """A tuple of known length."""

    items: tuple[Value, ...]


class TypeParameter(_Frozen, frozen=True):
    """A value of a type that is not known yet."""

    name: str
    bounds: tuple[Atom, ...] = ()


class Type(_Frozen, frozen=True):
    """The type whose instances are `of`. A class is `Type(Instance(its declaration))`."""

    of: Atom


class Function(_Frozen, frozen=True):
    declaration: Declaration
    receiver: Atom | None = None
    arguments: tuple[Value, ...] = ()  # for its type parameters, where the call spells them out


class Variable(_Frozen, frozen=True):
    """A variable or a type alias that has not been read yet."""

    declaration: Declaration
    receiver: Atom | None = None


class Closure(_Frozen, frozen=True):
    """Something callable that has no definition to point to."""

    result: Value
    parameters: tuple[Value, ...] = ()


class Super(_Frozen, frozen=True):
    receiver: Atom
    after: Declaration


Atom: TypeAlias = (
    Unknown
    | Text
    | External
    | Module
    | Namespace
    | Instance
    | Row
    | TypeParameter
    | Type
    | Function
    | Variable
    | Closure
    | Super
)

UNKNOWN: Final = Value((Unknown(),))
NOTHING: Final = Value(())


def one(atom: Atom) -> Value:
    return Value((atom,))


def only(value: Value) -> Atom:
    """Its single alternative. Unknown if it has none or several."""
    return (value if len(value.options) == 1 else UNKNOWN).options[0]


def union(values: Iterable[Value], inferred: bool = False) -> Value:
    found = values if type(values) is list else list(values)
    if len(found) == 1:
        return found[0].marked() if inferred else found[0]
    options = tuple({atom: None for value in found for atom in value.options})
    if len(options) > MAX_ALTERNATIVES and any(type(atom) is not Function for atom in options):
        return UNKNOWN  # overloads count as one
    return Value(options, inferred or any(value.inferred for value in found))


def mapped(value: Value, change: Callable[[Atom], Value]) -> Value:
    """Apply `change` to each alternative, and return the union. Return unknown if there are no alternatives."""
    return union([change(atom) for atom in value.options], value.inferred) if value.options else UNKNOWN


def items_of(tuples: Value) -> list[Value]:
    return [item for row in tuples.of_kind(Row) for item in row.items]


def methods_on(receiver: Atom | None, members: Value | None) -> list[Function]:
    return [Function(function.declaration, receiver) for function in members.of_kind(Function)] if members else []


def types_of(value: Value) -> Value:
    return Value(tuple(atom if type(atom) is Unknown else Type(atom) for atom in value.options), value.inferred)


def parts(value: Value) -> list[Atom]:
    """Its atoms, each followed by all the atoms inside it."""
    found: list[Atom] = []
    for atom in value.options:
        found.append(atom)
        if type(atom) is Instance:
            inner = atom.arguments
        elif type(atom) is Row:
            inner = atom.items
        elif type(atom) is Type:
            inner = (Value((atom.of,)),)
        else:
            inner = (atom.result, *atom.parameters) if type(atom) is Closure else ()
        for item in inner:
            found += parts(item)
    return found


def bounded(value: Value) -> Value:
    """Return a newly built value, or unknown if it is too large."""
    return value if is_small(value) and len(parts(value)) <= MAX_TYPE_SIZE else UNKNOWN


def is_small(value: Value) -> bool:
    """Values share their parts, so a few lines can make one that is too large to walk, compare or hash."""
    atoms = list(value.options)
    for atom in atoms:
        if type(atom) is Instance or type(atom) is Function:
            for argument in atom.arguments:
                atoms += argument.options
            if type(atom) is Function and atom.receiver:
                atoms.append(atom.receiver)
        elif type(atom) is Type:
            atoms.append(atom.of)
        elif type(atom) is TypeParameter:
            atoms += atom.bounds
        elif type(atom) is Row:
            atoms += [inner for item in atom.items for inner in item.options]
        elif type(atom) is Closure:
            atoms += [inner for item in (atom.result, *atom.parameters) for inner in item.options]
        elif (type(atom) is Variable or type(atom) is Super) and atom.receiver:
            atoms.append(atom.receiver)
        if len(atoms) > MAX_VALUE_SIZE:
            return False
    return True


def class_of(atom: Atom | None) -> Declaration | None:
    """The class behind an instance, a type, or a type parameter's first bound."""
    while True:
        if type(atom) is Instance:
            return atom.of if type(atom.of) is Declaration else None
        if type(atom) is Type:
            atom = atom.of
        elif type(atom) is TypeParameter and atom.bounds:
            atom = atom.bounds[0]
        else:
            return None


def first_class(value: Value) -> Declaration | None:
    return next(filter(None, map(class_of, value.options)), None)


def declaration_of(atom: Atom) -> Declaration | None:
    """The function or the variable, or else the class behind it."""
    return atom.declaration if type(atom) is Function or type(atom) is Variable else class_of(atom)


def is_builtin(declaration: Declaration | None, *names: str) -> bool:
    """Whether it is a prelude's, and has one of these names."""
    return declaration is not None and declaration.is_external and declaration.name in names
