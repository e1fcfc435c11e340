"""Turn chains of calls on the router into terms, which links.py reads.

A chain is a tuple of links. A link is a tuple of a call's arguments, whose text is the method's name. Strings become
texts and arrays become tuples, so that they keep their content where they are published.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from tree_sitter import Node

from kengraph.code.extract.nodes import field_text
from kengraph.code.extract.syntax import outwards
from kengraph.code.extract.terms import UNKNOWN, Operand, Term, children, text_of
from kengraph.code.facts import Op
from kengraph.code.languages.php.syntax import (
    CALLS,
    arguments,
    called_name,
    calls_from,
    entries,
    literal,
    named_argument,
)
from kengraph.frameworks.laravel.links import RESOURCES, VERBS
from kengraph.frameworks.laravel.loops import unrolled
from kengraph.model import paths
from kengraph.model.urls import joined_segments

_CLOSURES = ("anonymous_function", "arrow_function")
_ROUTER = re.compile(r"(.*\\)?Route|\$router")
_INSIDE_AN_APPLICATION = re.compile(r"/(app|bootstrap|routes)/")
_MAX_NESTING = 4  # of arrays. No option that we read is deeper.


def chain(first: Node) -> Term:
    return _tuple(*map(_link, calls_from(first)))


def route_statement(first: Node) -> list[Any] | None:
    """Its chain for each turn of a loop, the call that adds the route, its last argument, and an inline title."""
    calls = calls_from(first)
    adding = next((call for call in calls if called_name(call) in (*VERBS, *RESOURCES)), None)
    if adding is None or not (given := arguments(adding)):
        return None
    links = [*_groups_around(first), *map(_link, calls)]
    return [unrolled(_tuple(*links), first), adding, given[-1], _title(links, adding)]


def loaded_routes(loader: Node, path: str) -> list[list[Any]]:
    """Each file that a `group`, a `require` or the like loads, with the links that its routes are under."""
    if called_name(loader) == "withRouting":
        return list(_of_application(loader, path))
    if loader.type.startswith(("require", "include")):
        links, given = _groups_around(loader), children(loader)
        if not links and "/routes/" not in f"/{path}":
            return []
    elif called_name(loader) == "loadRoutesFrom":
        links, given = _groups_around(loader), arguments(loader)
    else:
        links, given = [*_groups_around(loader), *_group(loader)], arguments(loader)[-1:] if _group(loader) else []
    return [[file, _tuple(*links)] for each in given for file in _files(each, path)]


def _of_application(call: Node, path: str) -> Iterator[list[Any]]:
    prefix = named_argument(call, "apiPrefix")
    for kind, under in (("web", _text("")), ("api", _term(prefix) if prefix else _text("api"))):
        links = _tuple((Op.TUPLE, "middleware", (_text(kind),)), (Op.TUPLE, "prefix", (under,)))
        yield from ([file, links] for file in _files(named_argument(call, kind), path))


def _files(node: Node | None, path: str) -> list[str]:
    if node is None:
        return []
    if node.type in ("array_creation_expression", "parenthesized_expression"):
        return [file for each in children(node) for file in _files(each, path)]
    if node.type == "array_element_initializer":
        return _files(children(node)[-1], path)
    start, written = field_text(node, "left"), node.child_by_field_name("right") or node
    folders = {
        "": paths.parent(path),
        "__DIR__": paths.parent(path),
        "dirname(__DIR__)": paths.parent(paths.parent(path)),
    }
    if field_text(node, "function") == "base_path" and arguments(node):
        inside = _INSIDE_AN_APPLICATION.search(f"/{path}")
        folders[""], written = path[: max(inside.start() - 1, 0)] if inside else "", arguments(node)[0]
    name = literal(written)
    return [paths.within(folders[start], text_of(name).lstrip("/"))] if name and start in folders else []


def listed_middleware(returned: Node) -> list[Term]:
    """A chain for each item that a controller's static `middleware()` returns."""
    found = []
    for _, item in entries(returned):
        calls = []
        while item and item.type in ("member_call_expression", "parenthesized_expression"):
            if item.type in CALLS:
                calls.append(item)
            item = children(item)[0]
        if item and item.type == "object_creation_expression":
            given = zip(_arguments(item), ("", "only", "except"), strict=False)
            named = [(Op.KEYWORD, name, (term,)) if name and not _is_keyword(term) else term for term, name in given]
            found.append(_tuple((Op.TUPLE, "middleware", tuple(named)), *map(_link, calls)))
        elif item:
            found.append(_tuple((Op.TUPLE, "middleware", (_term(item),))))
    return found


def kernel_setting(name: Node, value: Node) -> Term:
    """A property of the HTTP kernel, as the calls that set it in `bootstrap/app.php`."""
    if text_of(name) == "$middlewareGroups":
        return _tuple(*((Op.TUPLE, "group", (_term(key), _term(listed))) for key, listed in entries(value)))
    return _tuple((Op.TUPLE, "use" if text_of(name) == "$middleware" else "alias", (_term(value),)))


def _groups_around(node: Node) -> list[Term]:
    closures = (outer for outer in outwards(node) if outer.type in _CLOSURES)
    calls = [each.parent.parent.parent for each in closures if each.parent and each.parent.parent]
    return [link for call in reversed(calls) if call for link in _group(call)]


def _group(last: Node) -> list[Term]:
    """The links of a chain on the router that ends in `group`."""
    calls = [last]
    while (inner := calls[-1].child_by_field_name("object")) and inner.type in CALLS:
        calls.append(inner)
    root = calls[-1].child_by_field_name("object") or calls[-1].child_by_field_name("scope")
    is_group = called_name(last) == "group" and root and _ROUTER.fullmatch(text_of(root))
    return [_link(call) for call in reversed(calls)] if is_group else []


def _title(links: list[Term], adding: Node) -> str:
    """Of an inline handler, as far as its own file tells."""
    name, given = called_name(adding), _arguments(adding)
    options = [each for link in links if link[1] == "group" for array in link[2] for each in _operands(array)]
    stated = [each for each in (*options, *links) if type(each) is tuple and each[1] == "prefix"]
    own_path = given[1:2] if name == "match" else given[:1]
    pieces = [*(piece for each in stated for piece in _operands(each)[:1]), *own_path]
    texts = (piece[1] for piece in pieces if type(piece) is tuple and piece[0] == Op.TEXT)
    return f"{VERBS.get(name) or 'ANY'} /{joined_segments(*texts)}"


def _link(call: Node) -> Term:
    return Op.TUPLE, called_name(call), tuple(_arguments(call))


def _arguments(call: Node) -> list[Operand]:
    given = ((field_text(value.parent, "name"), _term(value)) for value in arguments(call))
    return [(Op.KEYWORD, label, (term,)) if label else term for label, term in given]


def _term(node: Node | None, depth: int = 0) -> Operand:
    if node is None or node.type in _CLOSURES or depth > _MAX_NESTING:
        return UNKNOWN
    if node.type == "array_creation_expression":
        items = ((literal(key), _term(value, depth + 1)) for key, value in entries(node))
        return _tuple(*((Op.KEYWORD, text_of(key), (value,)) if key else value for key, value in items))
    if node.type == "string":
        return _text("".join(map(text_of, children(node))))
    if content := literal(node):
        return _text(text_of(content))
    left = node.child_by_field_name("left")
    return left if left and text_of(left).endswith("::class") else node  # `Limit::class . ':10'`


def _operands(term: Operand) -> tuple[Any, ...]:
    return term[2] if type(term) is tuple else ()


def _is_keyword(term: Operand) -> bool:
    return type(term) is tuple and term[0] == Op.KEYWORD


def _tuple(*items: Operand) -> Term:
    return Op.TUPLE, "", items


def _text(text: str) -> Term:
    return Op.TEXT, text, ()
