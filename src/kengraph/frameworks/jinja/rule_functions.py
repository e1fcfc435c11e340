"""Rule functions that read a rendering call: the names of its templates, and the variables that it gives them."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from typing import Any

from tree_sitter import Node

from kengraph.code.extract.nodes import field, field_text
from kengraph.code.extract.syntax import around
from kengraph.code.extract.terms import Term, arguments_of, children, text_of
from kengraph.code.facts import Op
from kengraph.code.languages.python.syntax import literal_text, string_content
from kengraph.frameworks.jinja.names import library_name

_TEMPLATE_NAME = re.compile(r"(?i)[\w./-]+\.(html?|jinja2?|j2|djhtml)")
_CONTEXT_KEYWORDS = ("context", "dictionary", "extra_context")
_MAX_STEPS = 3  # from one local variable to another


def _statements(body: Node | None) -> Iterator[Node]:
    """The assignments, calls and returns of one function, in the order written."""
    pending = children(body)[::-1]
    while pending:
        node = pending.pop()
        if node.type in ("assignment", "call", "return_statement"):
            yield node
        elif node.type.endswith(("_statement", "_clause", "block")):
            pending += children(node)[::-1]


def _before(name: Node) -> list[Node]:
    body = field(around(name, "function_definition"), "body")
    return [statement for statement in _statements(body) if statement.end_byte <= name.start_byte]


def _assigned(name: Node) -> list[Node]:
    """What may reach a local name. An assignment in a block around the name replaces those above it."""
    values: list[Node] = []
    for statement in _before(name):
        if (value := field(statement, "right")) and field_text(statement, "left") == text_of(name):
            block = around(statement, "block")
            values = [value] if block and block.end_byte >= name.end_byte else [*values, value]
    return values


def _template_strings(value: Node | None, follows_names: bool = False) -> list[Node]:
    """The strings in an argument that look like the names of templates."""
    if value is None:
        return []
    if content := string_content(value):
        return [content] if _TEMPLATE_NAME.fullmatch(text_of(content)) else []
    if value.type == "identifier" and follows_names:
        return [found for assigned in _assigned(value) for found in _template_strings(assigned)]
    if value.type in ("argument_list", "keyword_argument", "list", "tuple", "conditional_expression"):
        parts = [field(value, "value")] if value.type == "keyword_argument" else [*children(value)]
        return [found for part in parts for found in _template_strings(part, follows_names)]
    return []


def _keyword(name: str, value: Node | None) -> list[Term]:
    return [(Op.KEYWORD, name, (value,))] if name and value else []


def _entries(value: Node | None, steps: int = _MAX_STEPS) -> list[Term]:
    """The entries of a dictionary that is written here, or built above in the same function."""
    if value is None or not steps:
        return []
    match value.type:
        case "pair":
            return _keyword(literal_text(field(value, "key")), field(value, "value"))
        case "keyword_argument" if (name := field_text(value, "name")) not in _CONTEXT_KEYWORDS:
            return _keyword(name, field(value, "value"))
        case "keyword_argument":
            return _entries(field(value, "value"), steps)
        case "dictionary" | "dictionary_splat" | "argument_list" | "parenthesized_expression" | "binary_operator":
            return [entry for part in children(value) for entry in _entries(part, steps)]
        case "call" if re.search(r"^dict$|\bget_context_data$", field_text(value, "function")):
            return _entries(field(value, "arguments"), steps)
        case "identifier":
            written = [entry for assigned in _assigned(value) for entry in _entries(assigned, steps - 1)]
            filling = [statement for statement in _before(value) if text_of(_filled(statement) or "") == text_of(value)]
            return written + [entry for statement in filling for entry in _entries_added(statement, steps - 1)]
    return []


def _filled(statement: Node) -> Node | None:
    """The dictionary in `dictionary["key"] = value` or `dictionary.update(...)`."""
    target, callee = field(statement, "left"), field(statement, "function")
    if target and target.type == "subscript":
        return field(target, "value")
    return field(callee, "object") if field_text(callee, "attribute") == "update" else None


def _entries_added(statement: Node, steps: int = _MAX_STEPS) -> list[Term]:
    if _filled(statement) is None:
        return []
    key = literal_text(field(field(statement, "left"), "subscript"))
    return _keyword(key, field(statement, "right")) + _entries(field(statement, "arguments"), steps)


def _registered_key(method: Node, entry: Term) -> str:
    spelled = text_of(method)
    kind = "filter" if "filter" in spelled else "tag" if spelled.endswith("tag") else "global"
    return f"template registered {kind} {entry[1]}"


def _given_by_call(call: Node) -> list[Term]:
    """With those of the `render` in `get_template(name).render(...)`."""
    method = call.parent
    chained = method.parent if method and field_text(method, "attribute") == "render" else None
    return _entries(field(call, "arguments")) + _entries(field(chained, "arguments"))


def _returned_entries(function: Node | None) -> list[Term]:
    returns = (each for each in _statements(field(function, "body")) if each.type == "return_statement")
    return [entry for statement in returns for value in children(statement) for entry in _entries(value)]


def _in_class(body: Node, name: str) -> Node | None:
    """The method of that name, or the value assigned to it."""
    for statement in children(body):
        inner = field(statement, "definition") or statement
        inner = inner.children[0] if inner.type == "expression_statement" else inner
        if (field_text(inner, "name") or field_text(inner, "left")) == name:
            return field(inner, "right") or inner
    return None


def _passes_parameter(call: Node) -> bool:
    """Whether one of the arguments that can name a template is a parameter of the function around."""
    parameters = children(field(around(call, "function_definition"), "parameters"))
    names = {re.split(r"\W", text_of(parameter))[0] for parameter in parameters} - {"request", "self"}
    return any(text_of(field(argument, "value") or argument) in names for argument in arguments_of(call)[:2])


FUNCTIONS: dict[str, Callable[..., Any]] = {
    "template-strings": _template_strings,
    "string-content": string_content,
    "dictionary-entries": _entries,
    "entries-added": _entries_added,
    "registered-key": _registered_key,
    "given-by-call": _given_by_call,
    "returned-entries": _returned_entries,
    "in-class": _in_class,
    "passes-parameter": _passes_parameter,
    "library-name": library_name,
    "variable-for": lambda model: text_of(model).rpartition(".")[2].lower(),
}
