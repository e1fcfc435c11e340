"""Read the text of a rule file. Query patterns are kept as text, for tree-sitter to read."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Callable
from typing import TypeVar

from kengraph.tsg import syntax as s

T = TypeVar("T")

_BLANK = re.compile(r"(?:\s+|;[^\n]*)*+")
_NAME = re.compile(r"[^\W\d][\w-]*?(?=->|[^\w-]|\Z)")
_NUMBER = re.compile(r"[0-9]{1,10}")
_STRING = re.compile(r'"((?:[^"\\]|\\.)*+)"', re.DOTALL)
_QUERY_PART = re.compile(
    r"""(?sx) "(?:[^"\\]|\\.)*+" | ;[^\n]* | @(?P<capture>[\w.-]+)
            | (?P<predicate> \#[\w.?!-]* | \.[^\W_][\w.-]*+[?!] )
            | [^"{;@\#.()\[\]]+ | [^"{]"""
)
_REGEX_PREDICATE = re.compile(r"[#.](any-)?(not-)?match\?")
_OTHER_PREDICATE = re.compile(r"[#.]((any-)?(not-)?eq\?|(not-)?any-of\?)")
_ESCAPES = {"0": "\0", "n": "\n", "r": "\r", "t": "\t"}
_LITERALS = {"true": True, "false": False, "null": None}
_STATEMENTS = "let, var, set, node, edge, attr, if, for, scan or print"
MAX_NAME = 200
MAX_QUERY = 10_000  # characters
MAX_QUERY_NESTING = 32  # tree-sitter reads a query by recursion in C


def parse(name: str, text: str) -> s.RuleFile:
    return _Parser(name, text).file()


class _Parser:
    def __init__(self, name: str, text: str) -> None:
        self._name = name
        self._text = text
        self._line_starts = [0, *(match.end() for match in re.finditer("\n", text))]
        self._nesting = 0
        self._offset = 0
        self._advance(0)

    def file(self) -> s.RuleFile:
        file = s.RuleFile([], set(), {}, [])
        while self._offset < len(self._text):
            if self._keyword("global"):
                file.globals.append(self._global())
            elif self._keyword("inherit"):
                self._expect(".")
                file.inherited.add(self._identifier("a variable's name"))
            elif self._keyword("attribute"):
                name = self._identifier("the shorthand's name")
                self._expect("=")
                variable = self._variable()
                self._expect("=>")
                file.shorthands[name] = s.Shorthand(variable, self._attributes())
            else:
                file.stanzas.append(self._stanza())
        return file

    def _global(self) -> s.Global:
        at, name = self._here(), self._identifier("the global's name")
        optional = self._accept("?")
        if not optional and not self._accept("*"):
            self._accept("+")
        return s.Global(at, name, optional, self._string() if self._accept("=") else None)

    def _stanza(self) -> s.Stanza:
        at, start, depth = self._here(), self._offset, 0
        captures: dict[str, None] = {}
        regex_predicates = []
        while part := _QUERY_PART.match(self._text, self._offset):
            if part[0] in "([":
                depth += 1
            elif part[0] in ")]":
                depth -= 1
            self._check_query_part(part, depth, part.end() - start)
            if part["capture"]:
                captures[part["capture"]] = None
            elif part["predicate"] and _REGEX_PREDICATE.fullmatch(part[0]):
                regex_predicates.append(part.end() - start)
            self._offset = part.end()
        if self._offset == start:
            raise self._unexpected("a query pattern")
        if not self._text.startswith("{", self._offset):
            raise s.TsgError(at, "this query has no block. Close its strings and follow it with `{ ... }`.")
        if depth:
            raise self._unexpected("the query's closing bracket")
        return s.Stanza(at, self._text[start : self._offset], list(captures), regex_predicates, self._block())

    def _check_query_part(self, part: re.Match[str], depth: int, length: int) -> None:
        if depth < 0:
            problem = "this bracket closes nothing. Remove it."
        elif depth > MAX_QUERY_NESTING:
            problem = f"the query is nested over {MAX_QUERY_NESTING} deep. Start it further down the tree."
        elif length > MAX_QUERY:
            problem = f"the query has over {MAX_QUERY:,} characters. Split it among stanzas."
        elif part["predicate"] and not (_REGEX_PREDICATE.fullmatch(part[0]) or _OTHER_PREDICATE.fullmatch(part[0])):
            problem = f"`{part[0]}` is not a predicate. Use #eq?, #match? or #any-of?, or one of them with `not-`."
        else:
            return
        raise s.TsgError(self._here(), problem)

    def _block(self) -> list[s.Statement]:
        self._expect("{")
        statements = []
        while not self._accept("}"):
            statements.append(self._nested(self._statement))
        return statements

    def _statement(self) -> s.Statement:
        at = self._here()
        match keyword := self._identifier(f"`}}` or a statement ({_STATEMENTS})"):
            case "let" | "var" | "set":
                target = self._target()
                self._expect("=")
                return s.Assign(at, keyword, target, self._expression())
            case "node":
                return s.Assign(at, "let", self._target(), s.Call(at, "node", []))
            case "edge":
                source = self._expression()
                self._expect("->")
                return s.CreateEdge(at, source, self._expression())
            case "attr":
                self._expect("(")
                source = self._expression()
                sink = self._expression() if self._accept("->") else None
                self._expect(")")
                return s.Annotate(at, source, sink, self._attributes())
            case "if":
                return self._if(at)
            case "for":
                return s.For(at, *self._iteration(), self._block())
            case "scan":
                return self._scan(at)
            case "print":
                return s.Print(at, self._separated(self._expression))
        raise s.TsgError(at, f"`{keyword}` is not a statement. Use {_STATEMENTS}.")

    def _if(self, at: s.Location) -> s.If:
        arms = [(self._separated(self._condition), self._block())]
        while self._keyword("elif"):
            arms.append((self._separated(self._condition), self._block()))
        if self._keyword("else"):
            arms.append(([], self._block()))
        return s.If(at, arms)

    def _condition(self) -> s.Condition:
        test = "some" if self._keyword("some") else "none" if self._keyword("none") else "true"
        return s.Condition(test, self._expression())

    def _iteration(self) -> tuple[s.Variable, s.Expression]:
        variable = self._variable()
        if not self._keyword("in"):
            raise self._unexpected("`in`")
        return variable, self._expression()

    def _scan(self, at: s.Location) -> s.Scan:
        subject, arms = self._expression(), []
        self._expect("{")
        while not self._accept("}"):
            arms.append(s.ScanArm(self._here(), self._string(), self._block()))
        return s.Scan(at, subject, arms)

    def _attributes(self) -> s.Attributes:
        def attribute() -> tuple[str, s.Expression]:
            name = self._identifier("an attribute's name")
            return name, self._expression() if self._accept("=") else s.Constant(True)

        return self._separated(attribute)

    def _target(self) -> s.Variable | s.ScopedVariable:
        at, target = self._here(), self._expression()
        if not isinstance(target, s.Variable | s.ScopedVariable):
            raise s.TsgError(at, "expected a variable, such as `name` or `@capture.name`.")
        return target

    def _expression(self) -> s.Expression:
        at, value = self._here(), self._nested(self._operand)
        for _ in range(s.MAX_NESTING):
            if not self._accept("."):
                break
            value = s.ScopedVariable(at, value, self._identifier("a variable's name"))
        return value

    def _operand(self) -> s.Expression:
        at = self._here()
        if self._text.startswith('"', self._offset):
            return s.Constant(self._string())
        if number := self._match(_NUMBER):
            return s.Constant(int(number[0]))
        if self._accept("@"):
            return s.Capture(at, self._identifier("a capture's name"))
        if self._accept("#"):
            literal = self._identifier("true, false or null")
            if literal not in _LITERALS:
                raise s.TsgError(at, f"`#{literal}` is not a literal. Use #true, #false or #null.")
            return s.Constant(_LITERALS[literal])
        if self._accept("$"):
            if not (number := self._match(_NUMBER)):
                raise self._unexpected("a group's number")
            return s.RegexGroup(at, int(number[0]))
        if self._accept("("):
            function, arguments = self._identifier("a function's name"), []
            while not self._accept(")"):
                arguments.append(self._expression())
            return s.Call(at, function, arguments)
        if self._accept("["):
            return self._collection("]")
        if self._accept("{"):
            return self._collection("}")
        return s.Variable(at, self._identifier("a value"))

    def _collection(self, closer: str) -> s.Expression:
        items: list[s.Expression] = []
        while not self._accept(closer):
            items.append(self._expression())
            if len(items) == 1 and self._keyword("for"):
                comprehension = s.Comprehension(closer == "}", items[0], *self._iteration())
                self._expect(closer)
                return comprehension
            if not self._accept(","):
                self._expect(closer)
                break
        return s.Collection(closer == "}", items)

    def _variable(self) -> s.Variable:
        return s.Variable(self._here(), self._identifier("a variable's name"))

    def _string(self) -> str:
        if not (string := self._match(_STRING)):
            raise self._unexpected("a string with opening and closing double quotes")
        return re.sub(r"(?s)\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[1]), string[1])

    def _identifier(self, wanted: str) -> str:
        if not (name := _NAME.match(self._text, self._offset)):
            raise self._unexpected(wanted)
        if len(name[0]) > MAX_NAME:
            raise s.TsgError(self._here(), f"this name has over {MAX_NAME} characters. Shorten it.")
        self._advance(name.end())
        return name[0]

    def _separated(self, item: Callable[[], T]) -> list[T]:
        items = [item()]
        while self._accept(","):
            items.append(item())
        return items

    def _nested(self, item: Callable[[], T]) -> T:
        if self._nesting == s.MAX_NESTING:
            raise s.TsgError(self._here(), f"nested over {s.MAX_NESTING} deep. Name the inner part with `let`.")
        self._nesting += 1
        result = item()
        self._nesting -= 1
        return result

    def _keyword(self, word: str) -> bool:
        name = _NAME.match(self._text, self._offset)
        return name is not None and name[0] == word and self._accept(word)

    def _accept(self, token: str) -> bool:
        found = self._text.startswith(token, self._offset)
        if found:
            self._advance(self._offset + len(token))
        return found

    def _expect(self, token: str) -> None:
        if not self._accept(token):
            raise self._unexpected(f"`{token}`")

    def _match(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if match := pattern.match(self._text, self._offset):
            self._advance(match.end())
        return match

    def _advance(self, offset: int) -> None:
        blank = _BLANK.match(self._text, offset)
        self._offset = blank.end() if blank else offset

    def _here(self) -> s.Location:
        line = bisect_right(self._line_starts, self._offset)
        return s.Location(self._name, line, self._offset - self._line_starts[line - 1] + 1)

    def _unexpected(self, wanted: str) -> s.TsgError:
        rest = self._text[self._offset : self._offset + 20].split()
        return s.TsgError(
            self._here(), f"expected {wanted}, found {f'`{rest[0]}`' if rest else 'the end of the file'}."
        )
