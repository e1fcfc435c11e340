"""Read parameter lists and argument lists from text, and tell whether they fit. A question loads no parser.

Invariant: whatever is in doubt is None, and nothing is concluded from None. Each language's `calls.py` adjusts these
rules to its syntax.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from kengraph.code.lexicon import Lexicon
from kengraph.model.graph import Node

_BRACKETS = re.compile(r"[()\[\]{}]")
_ARROW = re.compile(r"[=-]>")
_TYPE_ARGUMENTS = r"(?<=[\w:.])<[^<>]*>"
_STARTS_WITH_QUOTE = re.compile(r'\s*\w?"')
_NOTHING = "(?!)"


class Parameter(NamedTuple):
    name: str
    is_required: bool = True
    by_position: bool = True
    by_name: bool = True


class Signature(NamedTuple):
    parameters: tuple[Parameter, ...]
    takes_more_positions: bool = False
    takes_any_keyword: bool = False


class Arguments(NamedTuple):
    positional: int
    keywords: tuple[str, ...] = ()
    has_block: bool = False  # after the parentheses


class Declaration(NamedTuple):
    """A function or a type, with the text that the rules read."""

    node: Node
    lines: Sequence[str]  # of its file
    first_line: int  # decorators included
    owner: Node | None  # what it is defined in

    @property
    def header(self) -> str:
        return str(self.node.attrs.get("signature", ""))

    @property
    def decorators(self) -> str:
        return "\n".join(self.lines[self.first_line - 1 : (self.node.line or 1) - 1])


class CallRules:
    """How a language writes parameters and arguments. The strings are regular expressions, except `constructor`."""

    constructor: str | None = None  # the name of every constructor, unless each has the name of its class
    has_overloads = False
    resolves_by_arguments = False  # even without overloads, a call that does not fit has no edge
    has_extensions = False  # a function outside a type can be called as its method
    is_dynamic = False  # a call needs to fit only the override that it runs
    has_angle_brackets = True
    keyword = _NOTHING  # matches the start of a named argument, and captures the name
    spread = _NOTHING  # is found in an argument that stands for any number of them
    unreadable = _NOTHING  # is found in a list whose commas cannot be told apart
    own_commas = _NOTHING  # matches syntax whose commas do not separate arguments
    variadic = r"\.\.\."  # is found in a parameter that takes any number of arguments
    parameter_name = r"(\w+)\W*$"  # is found in a parameter without its default value
    expects_error = _NOTHING  # is found near a call that is meant to fail
    inherited_names: frozenset[str] = frozenset()  # of the methods that every object has

    def __init__(self, lexicon: Lexicon) -> None:
        self._literal = re.compile(f"({lexicon.comments})|{lexicon.strings}")
        self._interpolation = re.compile(lexicon.interpolation, re.DOTALL)

    def applies_to(self, language: str) -> bool:
        return True

    def signature(self, function: Declaration, is_bound: bool) -> Signature | None:
        """`is_bound` is whether the call has an object before the name, as opposed to a type."""
        items = self.parameter_list(function)
        return None if items is None else self.signature_of(items)

    def implicit_constructors(self, lineage: Sequence[Declaration | None]) -> list[Signature | None]:
        """List the constructors that a type has without defining them. An ancestor outside the project is None."""
        return []

    def is_extension(self, function: Declaration) -> bool:
        return False

    def signature_of(self, items: list[str]) -> Signature | None:
        fixed = [item for item in items if not re.search(self.variadic, item)]
        return Signature(tuple(map(self.parameter, fixed)), len(fixed) < len(items))

    def parameter(self, item: str) -> Parameter:
        declared, has_default, _ = item.partition("=")
        name = re.search(self.parameter_name, declared)
        return Parameter(name[1] if name else "", not has_default)

    def parameter_list(self, function: Declaration) -> list[str] | None:
        """Return the parameters as written, with whatever is nested in them blanked."""
        header = self.masked(function.header)
        outer = self._without_type_arguments(flattened(header), "")
        found = re.search(self.before_parameters(re.escape(function.node.name)) + r"\s*\(", outer)
        inside = bracketed(header, found.end() - 1) if found else None
        return None if inside is None else self.split(inside, "")

    def before_parameters(self, name: str) -> str:
        return rf"(?:^|(?<![\w@]){name})"

    def arguments(self, text: str) -> Arguments | None:
        """Read the arguments from the text that follows the name of what is called."""
        text = self.masked(text)
        start = re.match(r"[ \t]*(?:::|\?\.)?(?:<[^(){};]*>)?\(", text)
        inside = bracketed(text, start.end() - 1) if start else None
        if start is None or inside is None or (arguments := self.arguments_in(inside)) is None:
            return None
        return arguments._replace(has_block=bool(re.match(r"\s*(?:\w+@\s*)?\{", text[start.end() + len(inside) + 1 :])))

    def arguments_in(self, inside: str) -> Arguments | None:
        # In `a<b, c>d`, the brackets are comparisons.
        items = None if re.search(self.unreadable, inside) else self.split(inside, r"(?!\s*[\w\"$-])")
        if items is None or any(re.search(self.spread, item) for item in items):
            return None
        keywords = tuple(found[1] for item in items if (found := re.match(self.keyword, item)))
        return Arguments(len(items) - len(keywords), keywords)

    def mismatch(self, signature: Signature, arguments: Arguments) -> str | None:
        """Say why the arguments do not fit, as the end of a sentence about the function. None if they do."""
        by_position = [parameter for parameter in signature.parameters if parameter.by_position]
        by_name = {parameter.name for parameter in signature.parameters if parameter.by_name}
        unknown = [keyword for keyword in arguments.keywords if keyword not in by_name]
        if unknown and not signature.takes_any_keyword:
            return f"takes no argument named `{unknown[0]}`"
        if arguments.positional > len(by_position) and not signature.takes_more_positions:
            noun = "argument" if len(by_position) == 1 else "arguments"
            return f"takes at most {len(by_position)} positional {noun}, not {arguments.positional}"
        unfilled = [*by_position[arguments.positional :], *(p for p in signature.parameters if not p.by_position)]
        missing = [p.name for p in unfilled if p.is_required and not (p.by_name and p.name in arguments.keywords)]
        if missing:
            return "needs " + ", ".join(f"`{name}`" if name else "another argument" for name in missing)
        return None

    def masked(self, text: str) -> str:
        """Blank the comments and the insides of strings. A string with quotes nested in it ends the text."""
        parts, end = [], 0
        for found in self._literal.finditer(text):
            parts.append(text[end : found.start()])
            # The lexicon takes a string that starts its line for a docstring, but here it can be an argument.
            is_string = found[1] is None or bool(_STARTS_WITH_QUOTE.match(found[1]))
            if is_string and self._interpolation.fullmatch(found[0][:-1]) and "{" in found[0]:
                return "".join(parts)
            parts.append(re.sub(r"(?s)\S.*", '""', found[0]) if is_string else " ")
            end = found.end()
        return "".join(parts) + text[end:]

    def split(self, inside: str, after_type_arguments: str) -> list[str] | None:
        outer = re.sub(self.own_commas, "_ ", flattened(inside))
        outer = self._without_type_arguments(outer, after_type_arguments)
        if self.has_angle_brackets and re.search(r"(?s)<.*,.*>", outer):
            return None
        return [item.strip() for item in outer.split(",") if item.strip()]

    def _without_type_arguments(self, text: str, followed_by: str) -> str:
        if not self.has_angle_brackets:
            return text
        text, count = _ARROW.sub("~~", text), 1
        while count:
            text, count = re.subn(_TYPE_ARGUMENTS + followed_by, lambda found: " " * len(found[0]), text)
        return text


def bracketed(text: str, start: int) -> str | None:
    """Return what is between the bracket at `start` and its partner. None if they or those inside do not pair up."""
    expected = []
    for found in _BRACKETS.finditer(text, start):
        if found[0] in "([{":
            expected.append(")]}"["([{".index(found[0])])
        elif found[0] != expected.pop():
            return None
        elif not expected:
            inside = text[start + 1 : found.start()]
            return None if '"' in inside.replace('""', "") else inside
    return None


def flattened(text: str) -> str:
    """Blank whatever is inside brackets. Offsets are kept."""
    parts, depth, end = [], 0, 0
    for found in _BRACKETS.finditer(text):
        depth += 1 if found[0] in "([{" else -1
        if depth == 1 and found[0] in "([{":
            parts.append(text[end : found.end()])
            end = found.end()
        elif depth == 0:
            parts.append(" " * (found.start() - end))
            end = found.start()
    return "".join(parts) + ("" if depth > 0 else text[end:])
