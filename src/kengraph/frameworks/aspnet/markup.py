"""Find the code in a Razor template's markup: after an `@`, and in the attributes of tag helpers and components."""

from __future__ import annotations

import re
from abc import abstractmethod
from typing import NamedTuple

from kengraph.code.markup import VOID_ELEMENTS
from kengraph.frameworks.aspnet.link_tags import written_link
from kengraph.frameworks.aspnet.transitions import NAME, CodeWriter

_INTERESTING = re.compile(r"@|<!--|<(/?)!?(?!(?i:doctype))([A-Za-z_][\w.:-]*)")
_IN_TAG = re.compile(r"""(?P<name>@?[\w:.-]+)\s*=\s*(?P<quote>["']?)|@|/?>|<|[\w:.-]+""")
_RAW_TEXT = {name: re.compile(rf"(?i)</{name}") for name in ("script", "style")}
_IN_VALUE = {'"': re.compile('[@"]'), "'": re.compile("[@']"), "": re.compile(r"[@\s>]|/>")}
_PLAIN_TEXT = re.compile(r"""[^@"'\\\n]+(?=["'])""")
_PATH = re.compile(rf"""{NAME}(?=[.\["'])""")
_LAMBDA = re.compile(rf"\(?(?:async\s*)?(?:\([\w\s,<>?.]*\)|{NAME})\s*=>")
_KEYWORDS = "bool|s?byte|char|decimal|double|float|u?(?:int|long|short)|object|string|new|checked|fixed|ref|await"
_OPERAND = re.compile(rf"""!?(?!(?:{_KEYWORDS})\b[^.]){NAME}(?:[?!]?\.{NAME})*+(?:!?["']|\()""")
_COMPONENT = re.compile(rf"(?:{NAME}\.)*_?[A-Z]\w*")
_PARAMETER = re.compile(r"(?:@bind-)?([A-Z]\w*)")
_CODE_DIRECTIVE = re.compile(r"@(?:on[\w:]+|ref|key|attributes|bind(?:-\w+)?(?::(?:get|set|after|culture))?)")


class Attribute(NamedTuple):
    name: str
    start: int
    value_start: int
    quote: str


class MarkupWriter(CodeWriter):
    def markup(self, at: int, end: int) -> int:
        return self._content(at, end, is_one_element=False)

    def element(self, at: int) -> int:
        return self._content(at, len(self.text), is_one_element=True)

    def _content(self, at: int, end: int, is_one_element: bool) -> int:
        opened: list[str] = []
        while found := _INTERESTING.search(self.text, at, end):
            at, name = found.end(), found[2]
            if found[0] == "@":
                at = at if self.is_literal(found.start()) else self.transition(found.start())
            elif not name:
                at = self._raw_text(at, self.after("-->", at))
            elif found[1]:
                at = self.after(">", at)
                _close(opened, name)
            else:
                at = self.start_tag(name, found.start(2), opened[-1] if opened else "")
                if link := written_link(name, self.text[found.end() : at]):
                    self.canvas.put(found.start(), f'_link:("{link}");')
                if name not in VOID_ELEMENTS and not self.text.endswith("/>", 0, at):
                    opened.append(name)
                    if name in _RAW_TEXT and (closer := _RAW_TEXT[name].search(self.text, at)):
                        at = self._raw_text(at, closer.start())
            if is_one_element and not opened:
                return at
        return max(at, end)

    def _raw_text(self, at: int, end: int) -> int:
        """Text in which `<` starts no tag."""
        while (found := self.text.find("@", at, end)) >= 0:
            at = found + 1 if self.is_literal(found) else self.transition(found)
        return max(at, end)

    def start_tag(self, tag: str, start: int, parent: str) -> int:
        at = start + len(tag)
        while found := _IN_TAG.search(self.text, at):
            at = found.end()
            if found["name"]:
                at = self.attribute(tag, Attribute(found["name"], found.start(), at, found["quote"]))
            elif found[0] == "@":
                at = self.inside_tag(found.start())
            elif found[0][-1] in "<>":
                return found.start() if found[0] == "<" else at
        return len(self.text)

    @abstractmethod
    def attribute(self, tag: str, attribute: Attribute) -> int: ...

    def inside_tag(self, at: int) -> int:
        return self.transition(at)

    def text_value(self, at: int, quote: str) -> int:
        while found := _IN_VALUE[quote].search(self.text, at):
            if found[0] != "@":
                return found.end() if quote else found.start()
            at = found.end() if self.is_literal(found.start()) else self.inside_tag(found.start())
        return len(self.text)

    def code_value(self, attribute: Attribute, before: str, after: str) -> int:
        """A value that is C# whether or not it starts with `@`."""
        at = attribute.value_start
        if not attribute.quote or self.text.startswith(attribute.quote, at):
            return self.text_value(at, attribute.quote)
        if self.text.startswith("@", at):
            at += 1
        self.canvas.put(at, "", before)
        end = self.code(at, stop=attribute.quote)
        self.canvas.add(after)
        return end + 1


def _close(opened: list[str], name: str) -> None:
    """An end tag also closes the elements that were left open inside its own."""
    positions = [at for at, each in enumerate(opened) if each.lower() == name.lower()]
    if positions:
        del opened[positions[-1] :]


class ViewWriter(MarkupWriter):
    typed_directives = frozenset({"model", "inherits", "implements"})
    inert_directives = frozenset({"addTagHelper", "removeTagHelper", "tagHelperPrefix", "section"})
    member_blocks = frozenset({"functions"})

    def start_tag(self, tag: str, start: int, parent: str) -> int:
        if tag.startswith("vc:"):
            self.canvas.put(start, "".join(map(str.capitalize, tag[3:].split("-"))), '_component:("', '");')
        return super().start_tag(tag, start, parent)

    def attribute(self, tag: str, attribute: Attribute) -> int:
        name, at = attribute.name, attribute.value_start
        helper = (tag, name)
        if name.startswith("@"):
            return self.transition(attribute.start)
        if name in ("asp-for", "asp-validation-for") or helper == ("partial", "for"):
            return self.code_value(attribute, "_=Model." if _PATH.match(self.text, at) else "_=", ";")
        if name in ("asp-items", "asp-all-route-data") or helper in (("partial", "model"), ("partial", "view-data")):
            return self.code_value(attribute, "_=", ";")
        if helper == ("partial", "name") and (plain := _PLAIN_TEXT.match(self.text, at)):
            self.canvas.keep(*plain.span(), '_partial:("', '");')
        return self.text_value(at, attribute.quote)


class ComponentWriter(MarkupWriter):
    """A component's tag becomes `+new Tag{Parameter=code,Parameter|=codeOrText,otherCode,"ParentTag"};`."""

    typed_directives = frozenset({"inherits", "implements", "layout"})
    inert_directives = frozenset({"rendermode", "preservewhitespace"})
    member_blocks = frozenset({"code", "functions"})
    _around = ("_=", ";")  # what goes around an expression in the current tag

    def start_tag(self, tag: str, start: int, parent: str) -> int:
        outer, is_component = self._around, _COMPONENT.fullmatch(tag)
        self._around = ("", ",") if is_component else ComponentWriter._around
        if is_component:
            self.canvas.keep(start, start + len(tag), "+new ", "{")
        end = super().start_tag(tag, start, parent)
        if is_component:
            self.canvas.add(f'"{parent}"}};' if _COMPONENT.fullmatch(parent) else "};")
        self._around = outer
        return end

    def inside_tag(self, at: int) -> int:
        flag = _CODE_DIRECTIVE.match(self.text, at)
        return flag.end() if flag and ":" in flag[0] else self.expression(at, *self._around)

    def attribute(self, tag: str, attribute: Attribute) -> int:
        text, at = self.text, attribute.value_start
        is_code = _CODE_DIRECTIVE.fullmatch(attribute.name) or _LAMBDA.match(text, at)
        parameter = _PARAMETER.fullmatch(attribute.name) if _COMPONENT.fullmatch(tag) else None
        if not parameter:
            if is_code and attribute.name.startswith("@"):
                return self.code_value(attribute, *self._around)
            return self.text_value(at, attribute.quote)
        self.canvas.put(attribute.start + parameter.start(1), parameter[1])
        if attribute.quote and not text.startswith(attribute.quote, at) and (is_code or _OPERAND.match(text, at)):
            return self.code_value(attribute, "=" if is_code else "|=", ",")
        if re.match(rf"@(?:\(|{NAME})", text[at : at + 2]):
            at = self.expression(at, "=", ",")
        else:
            self.canvas.add("=0,")
        return self.text_value(at, attribute.quote)
