"""The syntax tree of a rule file."""

from __future__ import annotations

from typing import NamedTuple, TypeAlias

from tree_sitter import Node

MAX_NESTING = 16  # Python, which rules compile to, allows 20 nested loops
Matches: TypeAlias = list[dict[str, list[Node]]]  # of one stanza, each with its captures


class Location(NamedTuple):
    file: str
    line: int
    column: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}"


class TsgError(Exception):
    """An error in a rule file, found while parsing or running it."""

    def __init__(self, at: Location, problem: str) -> None:
        super().__init__(f"{at}: {problem}")
        self.at = at


class Constant(NamedTuple):
    value: str | int | bool | None


class Capture(NamedTuple):
    at: Location
    name: str


class RegexGroup(NamedTuple):
    at: Location
    number: int


class Variable(NamedTuple):
    at: Location
    name: str


class ScopedVariable(NamedTuple):
    at: Location
    owner: Expression
    name: str


class Call(NamedTuple):
    at: Location
    function: str
    arguments: list[Expression]


class Collection(NamedTuple):
    is_set: bool
    items: list[Expression]


class Comprehension(NamedTuple):
    is_set: bool
    element: Expression
    variable: Variable
    source: Expression


Expression: TypeAlias = Constant | Capture | RegexGroup | Variable | ScopedVariable | Call | Collection | Comprehension
Attributes: TypeAlias = list[tuple[str, Expression]]


class Assign(NamedTuple):
    at: Location
    keyword: str  # let, var or set
    target: Variable | ScopedVariable
    value: Expression


class CreateEdge(NamedTuple):
    at: Location
    source: Expression
    sink: Expression


class Annotate(NamedTuple):
    at: Location
    source: Expression
    sink: Expression | None  # given when the attributes are an edge's
    attributes: Attributes


class Condition(NamedTuple):
    test: str  # some, none or true
    value: Expression


class If(NamedTuple):
    at: Location
    arms: list[tuple[list[Condition], list[Statement]]]  # `else` has no conditions


class For(NamedTuple):
    at: Location
    variable: Variable
    source: Expression
    body: list[Statement]


class ScanArm(NamedTuple):
    at: Location
    pattern: str
    body: list[Statement]


class Scan(NamedTuple):
    at: Location
    subject: Expression
    arms: list[ScanArm]


class Print(NamedTuple):
    at: Location
    values: list[Expression]


Statement: TypeAlias = Assign | CreateEdge | Annotate | If | For | Scan | Print


class Stanza(NamedTuple):
    at: Location
    query: str
    captures: list[str]
    regex_predicates: list[int]  # the offset in the query where the name of each ends
    body: list[Statement]


class Global(NamedTuple):
    at: Location
    name: str
    optional: bool
    default: str | None


class Shorthand(NamedTuple):
    variable: Variable
    attributes: Attributes


class RuleFile(NamedTuple):
    globals: list[Global]
    inherited: set[str]
    shorthands: dict[str, Shorthand]
    stanzas: list[Stanza]
