"""The functions that only these rules call: for declarators, qualified names, and the context of a declaration."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

from tree_sitter import Node

from kengraph.code.extract.syntax import comments_before, outwards
from kengraph.code.extract.terms import Form, Term, children, text_of
from kengraph.code.facts import Op, namespace_key
from kengraph.code.languages.cpp import declarators, keys
from kengraph.model import paths

_TEMPLATES = frozenset({"template_type", "template_function", "template_method"})
_NAMESPACE_HOLDERS = frozenset({"namespace_definition", "linkage_specification"})
_PLACES = {"compound_statement": "block", "for_statement": "block", "condition_clause": "block"}
_PLACES |= {"init_statement": "block", "field_declaration_list": "class", "friend_declaration": "friend"}
_PLACES |= {"declaration_list": "namespace", "translation_unit": "namespace"}


def _place_of(node: Node) -> str:
    if node.type == "declaration" and node.parent and node.parent.type == "function_definition":
        return "block"  # it gives a parameter its type, in K&R style
    return next((_PLACES[around.type] for around in outwards(node) if around.type in _PLACES), "namespace")


def _file_of(node: Node) -> Node:
    return [node, *outwards(node)][-1]


def _namespaces_around(node: Node) -> list[Node | None]:
    """Their names, outermost first; None for an anonymous one."""
    found = [around for around in outwards(node) if around.type == "namespace_definition"]
    return [namespace.child_by_field_name("name") for namespace in reversed(found)]


def _dotted(name: Node) -> str:
    return declarators.compact(text_of(name).replace("inline ", "")).replace("::", ".")


def _namespace_at(node: Node) -> str:
    return ".".join(_dotted(name) for name in _namespaces_around(node) if name)


def _namespace_blocks(holder: Node, outer: str, seen: set[str]) -> Iterator[list[Node | bool]]:
    """Each named namespace block, and whether an earlier block has opened the same namespace."""
    for part in holder.named_children:
        body = part.child_by_field_name("body") if part.type in _NAMESPACE_HOLDERS else None
        name = part.child_by_field_name("name") if body else None
        inner = f"{outer}.{_dotted(name)}" if name else outer
        if name:
            yield [part, inner in seen]
            seen.add(inner)
        if body or part.is_error:
            yield from _namespace_blocks(body or part, inner, seen)


def _undefined_macros(holder: Node) -> Iterator[list[Any]]:
    """Each macro that an `#undef` at its own level ends, with its uses up to there."""
    parts = holder.named_children if b"undef" in (holder.text or b"") else []
    defined_at: dict[bytes | None, int] = {}
    for position, part in enumerate(parts):
        if part.type == "preproc_function_def":
            defined_at[part.named_children[0].text] = position
        elif part.type != "preproc_call":
            yield from _undefined_macros(part)
        elif (name := (part.named_children[-1].text or b"").strip()) in defined_at:
            start = defined_at.pop(name)
            yield [parts[start], list(_uses(name, parts[start + 1 : position]))]


def _uses(name: bytes, nodes: list[Node]) -> Iterator[Node]:
    for node in nodes:
        if node.type == "preproc_function_def" and node.named_children[0].text == name:
            return  # the macro is redefined here
        if node.type == "identifier" and node.text == name:
            yield node
        elif name in (node.text or b""):
            yield from _uses(name, node.named_children)


def _name_parts(name: Node | None) -> list[Node]:
    """`a`, `B<T>` and `c` of `a::B<T>::c`."""
    parts = []
    while name is not None and name.type == "qualified_identifier":
        parts.append(name.child_by_field_name("scope"))
        name = name.child_by_field_name("name")
    if name is not None and name.type == "nested_namespace_specifier":
        return [inner for part in children(name) for inner in _name_parts(part)]
    return [children(part)[0] if part.type == "dependent_name" else part for part in (*parts, name) if part]


def _without_template_arguments(part: Node | None) -> Node | None:
    """A part of a name, without its template arguments."""
    return part.child_by_field_name("name") if part is not None and part.type in _TEMPLATES else part


def _spelled(part: Node | None) -> str:
    part = _without_template_arguments(part)
    if part is not None and part.type == "operator_cast":
        return declarators.compact(text_of(part).partition("(")[0]).replace("::", ".")
    return declarators.compact(text_of(part)) if part else ""


def _meanings(name: Node, owner: Any = None) -> list[tuple[Node, Term, Term]]:
    """For each part of a name: where it is written, what it names, and that with its template arguments."""
    found = []
    if name.text and name.text.startswith(b"::"):
        owner = Op.SPECIAL, "root ", ()
    parts = _name_parts(name)
    for part in parts:
        written = _without_template_arguments(part) or part
        word = _spelled(part) if "operator" in written.type else written
        named: Term = (Op.MEMBER, word, (owner,)) if owner else (Form.NAME, word, ())
        arguments = children(part.child_by_field_name("arguments")) if part.type in _TEMPLATES else None
        whole: Term = named if arguments is None else (Op.INDEX, "template", (named, *arguments))
        found.append((written, named, whole))
        is_namespace_like = owner is None and part is not parts[-1] and text_of(written).islower()
        owner = (Op.FIRST, "", (whole, (Op.SPECIAL, f"outside {text_of(written)}", ()))) if is_namespace_like else whole
    return found


def _is_inner_name(node: Node) -> bool:
    """Whether it is an inner part of a longer name, which gives it its meaning."""
    around = node.parent
    if around is not None and around.type == "dependent_name":
        around = around.parent
    return around is not None and around.type == "qualified_identifier"


def _with_template_header(declaration: Node) -> Node:
    """The declaration with the `template <...>` or `friend` before it."""
    while (around := declaration.parent) and around.type in ("template_declaration", "friend_declaration"):
        declaration = around
    return declaration


def _is_forward_declaration(specifier: Node) -> bool:
    """As in `struct node;`."""
    after = specifier.next_sibling
    return after is not None and after.type == ";" and _place_of(specifier) != "friend"


def _template_parameters(declaration: Node) -> list[Node]:
    """Their names, outermost template first."""
    names: list[Node | None] = []
    while (around := declaration.parent) and around.type in ("template_declaration", "friend_declaration"):
        names[:0] = map(_template_parameter, children(around.child_by_field_name("parameters")))
        declaration = around
    return [name for name in names if name]


def _template_parameter(parameter: Node) -> Node | None:
    if parameter.type == "template_template_parameter_declaration":
        parameter = children(parameter)[-1]
    if "type_parameter" in parameter.type:
        name = parameter.child_by_field_name("name") or next(iter(children(parameter)), None)
        return name if name and name != parameter.child_by_field_name("default_type") else parameter
    return declarators.declared_name(parameter.child_by_field_name("declarator")) or parameter


def _has_specifier(declaration: Node, *words: str) -> bool:
    return any(
        part.type in ("storage_class_specifier", "virtual", "virtual_specifier") and text_of(part) in words
        for part in declaration.children
    )


def _documentation(declaration: Node) -> str | None:
    """The comment above, or else one that trails a member's line."""
    after = declaration.next_sibling
    after = after.next_sibling if after and after.type == "," else after
    above = comments_before(declaration)
    if above or not (after and after.type == "comment" and after.start_point[0] == declaration.start_point[0]):
        return above or None
    return text_of(after).lstrip("/*!<").removesuffix("*/")


FUNCTIONS: dict[str, Callable[..., Any]] = {
    # Declarators
    "declared-name": declarators.declared_name,
    "declared-type": declarators.declared_type,
    "function-part": declarators.function_part,
    "parameters": declarators.parameters,
    "signature": declarators.signature,
    "spelled-type": declarators.spelled_type,
    # Names
    "name-parts": _name_parts,
    "plain": _without_template_arguments,
    "spelled": _spelled,
    "dotted": _dotted,
    "compact": lambda node: declarators.compact(text_of(node)),
    "meanings": lambda name, owner=None: [list(meaning) for meaning in _meanings(name, owner)],
    "is-inner-name": _is_inner_name,
    "but-last": lambda items: items[:-1],
    # The context of a declaration
    "parent": lambda node: node.parent,
    "file-of": _file_of,
    "place-of": _place_of,
    "namespace-at": _namespace_at,
    "in-anonymous-namespace": lambda node: None in _namespaces_around(node),
    "namespace-blocks": lambda file: [] if file.parent else list(_namespace_blocks(file, "", set())),
    "short-lived-macros": lambda file: [] if file.parent else list(_undefined_macros(file)),
    "whole": _with_template_header,
    "stands-alone": _is_forward_declaration,
    "template-parameters": _template_parameters,
    "has-word": _has_specifier,
    "documentation": _documentation,
    # The keys that declarations are published under
    "member-key": lambda node, name: namespace_key(_namespace_at(node), text_of(name)),
    "outside-key": keys.outside_key,
    "using-key": lambda node: keys.using_key(_namespace_at(node)),
    "includes-key": lambda path: keys.includes_key(paths.base_name(path)),
    "specialised-key": keys.specialised_key,
}
