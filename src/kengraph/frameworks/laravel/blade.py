"""Write a Blade template out as PHP, with every expression at its own line and column.

There is little room between the expressions, so an operator says what an array or a string stands for, and
php.blade.tsg reads it:

    +['view', DATA]                   @include, @extends and the like
    -['name', $prop[VALUE], $short]   <x-name :prop="VALUE" :$short>
    ~['name']                         <livewire:name> and @livewire
    !['ability', SUBJECT]             @can
    !'method' and ~'property'         wire:click and wire:model
    @[URL, 'POST']                    the action of a form
"""

from __future__ import annotations

import re

from kengraph.code.canvas import Canvas
from kengraph.code.casing import camel_case
from kengraph.frameworks.laravel.forms import form_method

_WIRE = (
    r"wire:(?:model[\w.-]*=[\"'](?P<property>[A-Za-z_]\w*)(?=[.\"'])"
    r"|(?:click|submit|change|input|blur|focus|key(?:down|up)|mouse(?:enter|leave)|poll|init)[\w.-]*"
    r"=[\"'](?P<action>[A-Za-z_]\w*)(?=[(\"']))"
)
_DIRECTIVE = r"\B@(?P<directive>\w+)(?P<parenthesis>[ \t]*\()?"
_START = re.compile(
    rf"@@\w+|(?P<opening>@?\{{\{{(?:--)?|@?\{{!!|<\?(?:php\b|=)|\B@(?:php\b(?![ \t]*\()|verbatim\b))|{_DIRECTIVE}"
    rf"|<(?P<prefix>x[-:]|livewire:|flux:)(?P<tag>[\w:.-]+)|{_WIRE}"
)
_CLOSINGS = {
    **dict.fromkeys(("{{", "@{{"), "}}"),
    **dict.fromkeys(("{{--", "@{{--"), "--}}"),
    **dict.fromkeys(("{!!", "@{!!"), "!!}"),
    **dict.fromkeys(("<?php", "<?="), "?>"),
    "@php": "@endphp",
    "@verbatim": "@endverbatim",
}
_ATTRIBUTE = re.compile(
    rf"\s*(?:(?P<echo>\{{\{{)|(?=@\w+\(){_DIRECTIVE}|:(?P<short>\$\w+)"
    r"|(?P<name>[\w:.@%-]+)(?:=(?P<value>\"[^\"]*\"|'[^']*'|[^\s>]+))?)"
)
_WIRE_ATTRIBUTE = re.compile(_WIRE)
_QUOTED = r"'(?:[^'\\]|\\.)*+'|\"(?:[^\"\\]|\\.)*+\""
_TOKEN = re.compile(rf"{_QUOTED}|/\*.*?(?:\*/|\Z)|(?P<comment>(?://|#(?!\[))[^\n]*)|[()\[\]{{}}]", re.DOTALL)
_IMPORT = re.compile(r"\s*['\"]?(?P<name>[\w\\]+)['\"]?\s*(?:,\s*['\"](?P<alias>\w+)['\"]\s*)?")
_INJECTION = re.compile(r"\s*['\"](?P<variable>\w+)['\"]\s*,\s*['\"]?(?P<name>[\w\\]+)(?:['\"]|::class)\s*")
_LOOKS_LIKE_PHP = re.compile(r"\$\w|\w::\w|\A\s*\w+\(")
_CSS_RULES = frozenset({"container", "import", "layer", "media", "scope", "supports"})
_REACH_AFTER_A_FAULT = 500  # characters. Without it, each unclosed bracket would be followed to the end of the file.

_RENDERS = ("component", "each", "extends", "include", "includeif", "includeunless", "includewhen")
_CHECKS = ("can", "canany", "cannot")
_CONDITIONS = ("auth", "empty", "env", "error", "guest", "hassection", "isset", "production", "sectionmissing")
# What is written before and after the arguments.
_STATEMENTS = {**dict.fromkeys(_RENDERS, ("+[", "];")), "livewire": ("~[", "];"), "php": ("", ";")}
_BLOCKS = {
    **{name: (f"{name}(", "){") for name in ("if", "for", "foreach", "while")},
    **dict.fromkeys(_CONDITIONS, ("if([", "]){")),
    **dict.fromkeys(_CHECKS, ("if(![", "]){")),
    "unless": ("if(!(", ")){"),
    "forelse": ("foreach(", "){"),
}


def as_php(template: str) -> str:
    return _Translation(template).run()


class _Translation:
    def __init__(self, template: str) -> None:
        self._text = template
        self._canvas = Canvas(template)
        self._is_empty = True
        self._blocks: list[str] = []  # for each open one: `if` while it can take an `else`, `foreach`, or another word
        self._last_closing = {closing: template.rfind(closing) for closing in set(_CLOSINGS.values())}
        self._reach = len(template)

    def run(self) -> str:
        position = 0
        while found := _START.search(self._text, position):
            if found["opening"]:
                position = self._enclosed(found["opening"], found.end())
            elif found["directive"]:
                position = self._directive(found)
            elif found["tag"]:
                position = self._tag(found)
            else:
                self._wire(found, "", ";")
                position = found.end()
        self._canvas.add("}" * len(self._blocks))
        return str(self._canvas)

    def _enclosed(self, opening: str, start: int) -> int:
        closing = _CLOSINGS[opening]
        end = self._find(closing, start)
        if end is None and closing != "?>":
            return start
        end = len(self._text) if end is None else end
        if opening in ("{{", "{!!"):
            method = form_method(self._text, start - len(opening), end)
            self._expression(start, end, *(("@[", f",'{method}'];") if method else ("", ";")))
        elif opening in ("<?php", "<?=", "@php"):
            self._code(start, end, "", ";")
        return end + len(closing)

    def _directive(self, found: re.Match[str]) -> int:
        name, start = found["directive"].lower(), found.end()
        end = self._closing_parenthesis(start) if found["parenthesis"] and name not in _CSS_RULES else None
        if name.startswith("end"):
            if name.removeprefix("end") in _BLOCKS and self._blocks:
                self._blocks.pop()
                self._canvas.add("}")
        elif name == "else" or (name == "empty" and end is None):
            if self._blocks[-1:] == ["if" if name == "else" else "foreach"]:
                self._blocks[-1] = "else"
                self._canvas.add("}else{" if name == "else" else "}{")
        elif name in _BLOCKS or (name.removeprefix("else") in _BLOCKS and self._blocks[-1:] == ["if"]):
            self._block(name, start, end)
            return start if end is None else end + 1
        elif end is not None and self._statement(name, start, end):
            return end + 1
        return start

    def _block(self, name: str, start: int, end: int | None) -> None:
        before, after = _BLOCKS[name.removeprefix("else")]
        if name.startswith("else"):
            self._blocks.pop()
            self._canvas.add("}")
            before = f"else{before}"
        if end is not None and self._expression(start, end, before, after):
            self._blocks.append("if" if "if(" in before else before.removesuffix("("))
        else:
            self._is_empty = False
            self._canvas.add("if(1){")
            self._blocks.append("if")

    def _statement(self, name: str, start: int, end: int) -> bool:
        if name == "use" and (found := _IMPORT.fullmatch(self._text, start, end)):
            self._code(*found.span("name"), "use ", f" as {found['alias']};" if found["alias"] else ";")
        elif name == "inject" and (found := _INJECTION.fullmatch(self._text, start, end)):
            self._code(*found.span("name"), f";${found['variable']}=new ", ";")
        elif name in _STATEMENTS or _LOOKS_LIKE_PHP.search(self._text[start:end]):
            self._expression(start, end, *_STATEMENTS.get(name, ("[", "];")))
        else:  # a project can add directives, but text such as `@home (later)` is no code
            return False
        return True

    def _tag(self, found: re.Match[str]) -> int:
        if found["prefix"] == "flux:":  # a package's components, whose attributes are code all the same
            self._canvas.put(found.start("tag"), "-[0")
            self._is_empty = False
        else:
            self._code(*found.span("tag"), "~['" if found["prefix"] == "livewire:" else "-['", "'")
        position = found.end()
        while attribute := _ATTRIBUTE.match(self._text, position):
            position = self._attribute(attribute)
        self._canvas.add("];")
        return position

    def _attribute(self, found: re.Match[str]) -> int:
        if found["echo"] or found["directive"]:
            start = found.end()
            end = self._find("}}", start) if found["echo"] else self._closing_parenthesis(start)
            if end is not None and not self._text.startswith("--", start):
                self._expression(start, end, ",[", "]")
            return start if end is None else end + (2 if found["echo"] else 1)
        if found["short"]:
            self._code(*found.span("short"), ",", "")
        elif found["value"]:
            start, end = found.span("value")
            if re.fullmatch(r":[\w:.@-]+", found["name"]) and not found["name"].startswith("::"):
                is_quoted = found["value"][0] in "'\""
                prop = camel_case(re.sub(r"\W", "-", found["name"]))
                self._expression(start + is_quoted, end - is_quoted, f",${prop if prop[:1].isalpha() else '_'}[", "]")
            else:
                if wire := _WIRE_ATTRIBUTE.match(self._text, found.start("name")):
                    self._wire(wire, ",", "")
                self._echoes_in_attribute(start, end)
        return found.end()

    def _echoes_in_attribute(self, start: int, end: int) -> None:
        while (opening := self._text.find("{{", start, end)) >= 0:
            closing = self._text.find("}}", opening + 2, end)
            if closing < 0:
                return
            if self._text[opening - 1] != "@" and not self._text.startswith("{{--", opening):
                self._expression(opening + 2, closing, ",[", "]")
            start = closing

    def _wire(self, found: re.Match[str], before: str, after: str) -> None:
        for group, operator in (("action", "!"), ("property", "~")):
            if found.groupdict()[group]:
                self._code(*found.span(group), f"{before}{operator}'", f"'{after}")

    def _expression(self, start: int, end: int, before: str, after: str) -> bool:
        """One whose brackets do not match is left out, so that it cannot swallow the rest of the template."""
        tokens = [token[0] for token in _TOKEN.finditer(self._text, start, end)]
        if any(tokens.count(opening) != tokens.count(closing) for opening, closing in ("()", "[]", "{}")):
            return False
        if before == "for(":
            return self._code(start, end, before, after)
        return self._code(start, start + len(self._text[start:end].rstrip("; \t\r\n")), before, after)

    def _code(self, start: int, end: int, before: str, after: str) -> bool:
        for token in _TOKEN.finditer(self._text, start, end):
            if token["comment"] and token.end() == end:  # it would hide the code that is added after it
                end = token.start()
        start = end - len(self._text[start:end].lstrip())
        if start == end:
            return False
        if self._is_empty and not before:  # the rules bind the variables at the first token, so it must be an added one
            self._canvas.add(";")
        self._canvas.keep(start, end, before, after)
        self._is_empty = False
        return True

    def _find(self, closing: str, start: int) -> int | None:
        return self._text.find(closing, start) if start <= self._last_closing[closing] else None

    def _closing_parenthesis(self, start: int) -> int | None:
        depth = 1
        for token in _TOKEN.finditer(self._text, start, start + self._reach):
            depth += (token[0] == "(") - (token[0] == ")")
            if not depth:
                return token.start()
        self._reach = _REACH_AFTER_A_FAULT
        return None
