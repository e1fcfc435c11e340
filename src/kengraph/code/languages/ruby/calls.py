"""Ruby's parameters and arguments, with or without parentheses."""

from __future__ import annotations

import re

from kengraph.code.call_rules import Arguments, CallRules, Declaration, Parameter, Signature, bracketed, flattened

_END_OF_COMMAND = re.compile(r"\s(?:if|unless|while|until|do|and|or|rescue|then|end)\b(?!:)|;|\s*-?%>")  # or a tag
_NO_ARGUMENTS = re.compile(r"\s*$|&?\.\w|\s*[,)\]}{]|\s+(?:&&|\|\||[=!]=|\? )")
_NESTED_COMMAND = re.compile(r"[\w?!]\s+[\w\"@$]|\w\s+:\w")


class Rules(CallRules):
    constructor = "initialize"
    is_dynamic = True
    has_angle_brackets = False
    keyword = r":?(\w+)(?::(?!:)|(?<=\w)\s*=>)"
    spread = r"^\*|^\.\.\.|^(?!:\w+\s*=>).*=>|^\"\":"
    unreadable = r"(?:^|[(,=:~\[>])\s*[/%?]|<<|['`]|\bdo\b"
    expects_error = r"\bArgumentError\b"

    def signature(self, function: Declaration, is_bound: bool) -> Signature | None:
        found = re.match(rf"def (?:\w+\.)?{re.escape(function.node.name)}(?!\w)\s*(.*)", self.masked(function.header))
        inside = found and (bracketed(found[1], 0) if found[1].startswith("(") else found[1])
        # A header without parentheses has lost the colon of a last keyword, so it is read from its line.
        if found and found[1] and not found[1].startswith("("):
            line = self.masked(function.lines[(function.node.line or 1) - 1]).partition(function.node.name)[2]
            inside = None if re.search(r";|,\s*$|^\s*=", line) else line
        items = None if inside is None else self.split(inside, "")
        return None if items is None or "..." in items else self.signature_of(items)

    def signature_of(self, items: list[str]) -> Signature:
        named = [item for item in items if item[0] not in "*&"]
        # Required parameters are filled first, wherever they stand.
        parameters = sorted(map(self.parameter, named), key=lambda parameter: not parameter.is_required)
        more_positions = any(re.match(r"\*(?!\*)", item) for item in items)
        return Signature(tuple(parameters), more_positions, any(item.startswith("**") for item in items))

    def parameter(self, item: str) -> Parameter:
        if keyword := re.fullmatch(r"(?s)(\w+):(.*)", item):
            return Parameter(keyword[1], not keyword[2], by_position=False)
        return Parameter(item.partition("=")[0].strip(), "=" not in item, by_name=False)

    def arguments(self, text: str) -> Arguments | None:
        if text.startswith("("):
            return super().arguments(text)
        line = self.masked(text).partition("\n")[0]
        command = _END_OF_COMMAND.split(line)[0]
        if _NO_ARGUMENTS.match(command) and not text.lstrip(" ").startswith(('"', "'", "<<")):
            return Arguments(0)
        is_whole = (
            re.fullmatch(r" +[\w:\"@].*[\w\")\]}]\s*| +\w\s*", command) and bracketed(f"({command})", 0) == command
        )
        return self.arguments_in(command) if is_whole else None

    def arguments_in(self, inside: str) -> Arguments | None:
        outer = flattened(inside)
        if _NESTED_COMMAND.search(outer):
            return None
        block = re.search(r"(?:^|,)\s*&", outer)
        return super().arguments_in(inside[: block.start()] if block else inside)

    def mismatch(self, signature: Signature, arguments: Arguments) -> str | None:
        """Keywords can be passed as a last positional hash and, before Ruby 3, the other way round."""
        takes_keywords = signature.takes_any_keyword or any(p.by_name for p in signature.parameters)
        if arguments.keywords and not takes_keywords:
            return super().mismatch(signature, Arguments(arguments.positional + 1))
        positions = sum(parameter.by_position for parameter in signature.parameters)
        if takes_keywords and not arguments.keywords and arguments.positional == positions + 1:
            return None
        return super().mismatch(signature, arguments)
