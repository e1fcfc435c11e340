"""How a language describes itself. Every command loads these, so they import nothing heavy."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any


@dataclass(frozen=True, eq=False)
class Language:
    name: str  # as users see it, and their folder under `.kg/rules/`
    package: str  # holds the rule files, `semantics.py` and `prelude/`
    suffixes: tuple[str, ...]
    grammar: str  # `module:function` of its tree-sitter wheel
    declaration_suffixes: tuple[str, ...] = ()  # of files that only repeat what others define
    rule_files: tuple[str, ...] = ("rules.tsg",)
    manifests: str | None = None  # a pattern for the names of other files that resolution reads

    # Leaves are too many to be worth a stanza each.
    name_nodes: frozenset[str] = frozenset({"identifier"})
    literal_nodes: Mapping[str, str | None] = field(default_factory=dict)  # to a prelude class; None for null
    wrapper_nodes: frozenset[str] = frozenset({"parenthesized_expression"})  # mean what their first child means
    # How strings are spelled: a node is a run of `text`, a `quote`, or its children `joined`, as by `+`.
    string_nodes: Mapping[str, str] = field(default_factory=dict)

    indents_blocks: bool = False
    hoists: bool = True  # a definition is visible above the place where it is written
    closures_see_later_locals: bool = True  # and not only those declared above the closure
    later_opens_win: bool = False  # a star import replaces what was bound above it
    class_bodies_run: bool = False  # code directly in a class body sees the members above it as plain names
    locals_hide_members: bool = False  # a local outranks the members of whatever a scope further in has opened
    narrows_on_assignment: bool = False  # a declared variable takes the type of what was last assigned
    generator_class: str | None = None  # the prelude class that a function with `yield` returns

    # A file's text as people see it, where that is not how it is stored. Raises ValueError with the reason to skip it.
    converted: Callable[[str], str] | None = None
    # The code inside a text that is not all code, such as a component. Lines keep their numbers.
    embedded_code: Callable[[str], str] | None = None
    # The source with what the grammar cannot see into, such as macros, spelled so that it can. Columns stay too.
    respelled: Callable[[bytes, Any], bytes] | None = None
    # Functions of its own for its rules, for syntax that nests too freely for a pattern.
    rule_functions: Callable[[], Mapping[str, Callable[..., Any]]] = dict
    # A source with syntax errors, mended so that fewer definitions are lost. Lines and columns stay.
    repaired: Callable[[bytes], bytes] | None = None
    # The term for a literal that stands where a type is expected, from its source text.
    quoted_type: Callable[[str], Any] | None = None

    @property
    def family(self) -> str:
        """Languages that share a folder can refer to one another's definitions."""
        return self.package.rpartition(".")[2]

    @property
    def folder(self) -> Path:
        return Path(__file__).parent / "languages" / self.family

    def stub_files(self) -> list[Path]:
        """Declarations of the standard library's commonest types, written in the language."""
        return sorted(self.folder.glob("prelude/*.stub"))

    def stub_path(self, stub: Path) -> str:
        """The made-up path under which a stub is indexed. A stub is named for its module, with `+` for a slash."""
        return self.prelude_path(stub.stem.replace("+", "/"))

    def prelude_path(self, module: str) -> str:
        return f"/{self.family}/{module}"
