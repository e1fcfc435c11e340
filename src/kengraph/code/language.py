"""How a language describes itself. Every command loads these, so they import nothing heavy."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from kengraph.code.call_rules import CallRules
    from kengraph.code.origin import Ecosystem

from kengraph.code.lexicon import Lexicon


@dataclass(frozen=True, eq=False)
class Language:
    name: str  # as users see it, and their folder under `.kg/rules/`
    package: str  # holds the rule files, `semantics.py`, `ecosystem.py` and `prelude/`
    suffixes: tuple[str, ...]
    grammar: str  # `module:function` of its tree-sitter wheel
    # Where other kinds of file have the same suffix, as with `.html`: whether a path and content are in this language.
    claims: Callable[[str, bytes], bool] | None = None
    declaration_suffixes: tuple[str, ...] = ()  # of files that only repeat what others define
    rule_files: tuple[str, ...] = ("rules.tsg",)
    manifests: str | None = None  # a pattern for the names of other files that resolution reads
    peer: str = ""  # the family of another language whose definitions it can use: see `resolve/peers.py`

    # Leaf nodes are listed here, because matching each with a stanza would be slow.
    name_nodes: frozenset[str] = frozenset({"identifier"})
    literal_nodes: Mapping[str, str | None] = field(default_factory=dict)  # to a prelude class; None for null
    wrapper_nodes: frozenset[str] = frozenset({"parenthesized_expression"})  # mean what their first child means
    # The node types that make up strings. Each is a run of `text`, a `quote`, or its children `joined`, as by `+`.
    string_nodes: Mapping[str, str] = field(default_factory=dict)
    unwrapping_specials: frozenset[str] = frozenset()  # special terms that tracing follows to their first operand

    lexicon: Lexicon = Lexicon()
    variable_sigil: str | None = None  # starts the name of every variable
    has_shorthand_keys: bool = False  # `{ name }` stands for `{ name: name }`

    indents_blocks: bool = False
    hoists: bool = True  # a definition is visible above the place where it is written
    closures_see_later_locals: bool = True  # not only the locals declared above the closure
    later_opens_win: bool = False  # a star import replaces what was bound above it
    class_bodies_run: bool = False  # code directly in a class body sees the members above it as plain names
    locals_hide_members: bool = False  # a local hides the members that an inner scope has opened
    narrows_on_assignment: bool = False  # a declared variable takes the type of what was last assigned
    types_from_callers: bool = False  # an untyped parameter takes its type from the arguments that calls pass
    constructor_spellings: frozenset[str] = frozenset()  # that define or call a constructor without naming its class
    generator_class: str | None = None  # the prelude class that a function with `yield` returns

    # Converts a stored format, such as a notebook, to source text. Raises ValueError with the reason to skip it.
    converted: Callable[[str], str] | None = None
    # Extracts the code from a mixed file, such as a component. Line numbers are kept.
    embedded_code: Callable[[str], str] | None = None
    # For a mixed file that is valid in another language too: records hold the fingerprint that it has there.
    fingerprinted_as: Language | None = None
    # Rewrites syntax that the grammar cannot parse, such as macros, so that it can. Lines and columns are kept.
    respelled: Callable[[bytes, Any], bytes] | None = None
    # What version 1 of the fingerprints parsed, errors and all. It may return None if `respelled` gives the same.
    respelled_for_version_1: Callable[[bytes, Any], bytes | None] = lambda source, parser: None
    # Extra functions for its rules, for syntax that nests too freely for a pattern.
    rule_functions: Callable[[], Mapping[str, Callable[..., Any]]] = dict
    # Repairs a source with syntax errors, so that fewer definitions are lost. Lines and columns are kept.
    repaired: Callable[[bytes], bytes] | None = None
    # Makes a term from the text of a literal that is used as a type.
    quoted_type: Callable[[str], Any] | None = None

    @property
    def family(self) -> str:
        """Languages that share a folder can refer to one another's definitions."""
        return self.package.rpartition(".")[2]

    @property
    def platform(self) -> str:
        """Equal for languages that can use each other's names: those of one family, and peers."""
        return min(self.family, self.peer or self.family)

    @property
    def peer_language(self) -> Language:
        found: Language = import_module(f"{self.package.rpartition('.')[0]}.{self.peer}").LANGUAGES[0]
        return found

    @property
    def folder(self) -> Path:
        return Path(__file__).parent / "languages" / self.family

    @cached_property
    def ecosystem(self) -> Ecosystem:
        found: Ecosystem = import_module(f"{self.package}.ecosystem").ECOSYSTEM
        return found

    @cached_property
    def call_rules(self) -> CallRules | None:
        """How to tell that a call does not fit. None if the language has no `calls.py`, or accepts any call."""
        if not (self.folder / "calls.py").exists():
            return None
        # Arguments start inside code, whereas a template's own lexicon starts in markup.
        lexicon = import_module(self.package).LANGUAGES[0].lexicon if self.embedded_code else self.lexicon
        rules: CallRules = import_module(f"{self.package}.calls").Rules(lexicon)
        return rules if rules.applies_to(self.name) else None

    def stub_files(self) -> list[Path]:
        """Declarations of the standard library's commonest types, written in the language."""
        return sorted(self.folder.glob("prelude/*.stub"))

    def stub_path(self, stub: Path) -> str:
        """The made-up path under which a stub is indexed. A stub is named for its module, with `+` for a slash."""
        return self.prelude_path(stub.stem.replace("+", "/"))

    def prelude_path(self, module: str) -> str:
        """The key under which a prelude is extracted and stored. No file of a project can have this path."""
        return f"/{self.family}/{module}"
