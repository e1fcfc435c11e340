"""The functions that the built-in rules may call. docs/adding-a-language.md describes them.

Most build a term: an expression whose operands can still be syntax nodes. Such an operand stands for whatever a rule
stored in that node's `.expr`, so stanzas need not run from the leaves up.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from itertools import pairwise
from operator import attrgetter
from typing import Any, Final, TypeAlias

from tree_sitter import Node

from kengraph.code.facts import Op, in_space
from kengraph.tsg.runtime import regex

Operand: TypeAlias = "Node | Term | None"
Term: TypeAlias = tuple[int, Any, tuple[Any, ...]]  # an operation, its text or the node that has it, and operands

UNKNOWN: Final[Term] = (Op.UNKNOWN, "", ())
NOTHING: Final[Term] = (Op.NOTHING, "", ())
_TYPE = attrgetter("type")


class Form:
    """Operations that only terms have. Lowering replaces them."""

    NAME: Final = -1
    SPACED_NAME: Final = -2  # a name's node and its space, so that the position is kept
    MATCHED: Final = -3
    SELF: Final = -4
    SUPER: Final = -5
    AS_TYPE: Final = -6
    ARGUMENT: Final = -7
    RETURNED: Final = -8
    EACH_IN: Final = -9  # among operands: the children of a node
    IS: Final = -10
    NOT: Final = -11
    ALL: Final = -12
    ANY: Final = -13
    STATED: Final = -14  # the definition that a graph node states
    OWN_TYPE: Final = -15
    OWN_MODULE: Final = -16
    NAME_OR: Final = -18
    QUOTED: Final = -19
    WANTED: Final = -17


def text_of(name: Node | str | Term) -> str:
    if type(name) is Node:
        return (name.text or b"").decode("utf-8", "replace")
    return name if isinstance(name, str) else in_space(text_of(name[1]), name[2][0])


def node_of(name: Node | str | Term | None) -> Node | None:
    """Where a name is written, if a rule took it from the source."""
    if type(name) is tuple:
        name = name[1]
    return name if type(name) is Node else None


def instance(type_: Operand) -> Term:
    return Op.INSTANCE, "", ((Form.AS_TYPE, "", (type_,)),)


def children(node: Node | None) -> list[Node]:
    return [] if node is None else [child for child in node.named_children if not child.is_extra]


def spliced(operands: tuple[Any, ...]) -> list[Any]:
    """Most argument lists and literals are never lowered, so their children are not fetched until they are."""
    if operands and type(operands[-1]) is tuple and operands[-1][0] == Form.EACH_IN:
        return [*operands[:-1], *children(operands[-1][1])]
    return list(operands)


def _listed(items: list[Any] | Node | None) -> tuple[Any, ...]:
    return tuple(items) if isinstance(items, list) else ((Form.EACH_IN, items, ()),)


def _call(callee: Operand, arguments: list[Any] | Node | None) -> Term:
    return Op.CALL, "", (callee, *arguments) if isinstance(arguments, list) else (callee, (Form.EACH_IN, arguments, ()))


def _flat(operands: tuple[Any, ...]) -> tuple[Any, ...]:
    return (*operands[:-1], *operands[-1]) if operands and isinstance(operands[-1], list) else operands


def _item(items: list[Any], position: int) -> Any:
    return items[position] if position < len(items) else None


def _child(node: Node | None, position: int) -> Node | None:
    for child in node.named_children if node is not None else ():
        if not child.is_extra:
            if not position:
                return child
            position -= 1
    return None


def _has_token(node: Node | None, token: str) -> bool:
    return node is not None and token in map(_TYPE, node.children)


def _or_else(*values: Any) -> Any:
    for value in values:
        if value is not None:
            return value
    return None


def _listed_in(node: Node) -> list[Node]:
    """The first child after each opening bracket or comma: unlike `children`, this keeps the place of a `_`."""
    parts = [child for child in node.children if not child.is_extra]
    return [part for before, part in pairwise(parts) if before.type in ("(", "[", ",") and part.type not in (")", "]")]


def _unwrapped(node: Node | None, *wrappers: str) -> Node | None:
    while node is not None and node.type in wrappers:
        node = _child(node, 0)
    return node


def _preceding(node: Node, kind: str) -> list[Node]:
    """The siblings of one type that stand directly before a node, as its attributes do."""
    found, sibling = [], node.prev_named_sibling
    while sibling and (sibling.type == kind or sibling.is_extra):
        found += [sibling] * (sibling.type == kind)
        sibling = sibling.prev_named_sibling
    return found[::-1]


def _around(node: Node, *kinds: str) -> Node | None:
    """Asking for a parent is slow, so this and the next are for stanzas that seldom match."""
    around = node.parent
    while around and around.type not in kinds:
        around = around.parent
    return around


def _assigned_to(value: Node) -> Node | None:
    """The left side of the assignment or declaration whose right side this is."""
    holders = filter(None, [value.parent, value.parent and value.parent.parent])  # a list of values may come between
    targets = (holder.child_by_field_name(field) for holder in holders for field in ("left", "name"))
    return next(filter(None, targets), None)


def _is_assigned(target: Node) -> bool:
    around = target.parent
    return around is not None and "assignment" in around.type and around.child_by_field_name("left") == target


_COMMENT_MARKS = re.compile(r"(?m)\A/\*+!?|\*+/\Z|^[ \t]*(?:\*(?!/)|//[/!]?|#)")


def _comments_before(node: Node) -> str | None:
    """The comments that end on the line above a node, past any attributes or decorators, without their marks."""
    comments, row, sibling = [], node.start_point[0], node.prev_named_sibling
    while sibling and sibling.end_point[0] >= row - 1:
        before = sibling.prev_named_sibling
        if "comment" in sibling.type:
            if before and before.end_point[0] == sibling.start_point[0] and before.end_point[1]:
                break  # it trails the line before
            comments.append(_COMMENT_MARKS.sub("", text_of(sibling).rstrip()))
        elif "attribute" not in sibling.type and "decorator" not in sibling.type:
            break
        row, sibling = sibling.start_point[0], before
    return "\n" + "\n".join(reversed(comments)) if comments else None


FUNCTIONS: dict[str, Callable[..., Any]] = {
    # Reading the syntax tree
    "children": children,
    "listed": _listed_in,
    "child": _child,
    "field": lambda node, name: node and node.child_by_field_name(name),
    "fields": lambda node, name: (
        [child for child in node.children_by_field_name(name) if child.is_named] if node else []
    ),
    "is-a": lambda node, *types: node is not None and node.type in types,
    "is-root": lambda node: node.parent is None,
    "has-token": _has_token,
    "matches": lambda text, pattern: text is not None and regex(pattern).search(text_of(text)) is not None,
    "comments-before": _comments_before,
    "unwrapped": _unwrapped,
    "preceding": _preceding,
    "around": _around,
    "assigned-to": _assigned_to,
    "is-assigned": _is_assigned,
    "text-of": lambda name: text_of(name) if name else "",
    "item": _item,
    "last": lambda items: items[-1] if items else None,
    "or-else": _or_else,
    "in-space": lambda name, space: (Form.SPACED_NAME, name, (space,)),
    # Names
    "name": lambda name: (Form.NAME, name, ()),
    "name-or": lambda name, otherwise: (Form.NAME_OR, name, (otherwise,)),
    "member": lambda owner, name: (Op.MEMBER, name, (owner,)),
    "import": lambda module: (Op.IMPORT, module, ()),
    "namespace": lambda name: (Op.NAMESPACE, name, ()),
    "self": lambda: (Form.SELF, "", ()),
    "own-type": lambda: (Form.OWN_TYPE, "", ()),
    "own-module": lambda: (Form.OWN_MODULE, "", ()),
    "super": lambda: (Form.SUPER, "", ()),
    "super-of": lambda value, after: (Op.SUPER, "", (value, after)),
    # Values
    "unknown": lambda: UNKNOWN,
    "nothing": lambda: NOTHING,
    "text": lambda text: (Op.TEXT, text, ()),
    "joined": lambda parts: (Op.JOINED, "", tuple(parts)),
    "call": _call,
    "invoke": lambda owner, method, *arguments: (Op.CALL, "", ((Op.MEMBER, method, (owner,)), *arguments)),
    "keyword": lambda name, value: (Op.KEYWORD, name, (value,)),
    "spread": lambda value: (Op.SPREAD, "", (value,)),
    "index": lambda owner, subscripts, constant="": (Op.INDEX, constant, (owner, *subscripts)),
    "builtin": lambda name, *arguments: (Op.BUILTIN, name, arguments),
    "tuple": lambda items: (Op.TUPLE, "", _listed(items)),
    "pick": lambda value, position: (Op.PICK, str(position), (value,)),
    "either": lambda options: (Op.UNION, "", _listed(options)),
    "first": lambda *options: (Op.FIRST, "", options),
    "inferred": lambda value: (Op.INFERRED, "", (value,)),
    "narrowed-to": lambda types: (Op.NARROW, "", (UNKNOWN, types)),
    "definition-of": lambda fact: (Form.STATED, fact, ()),
    "matched": lambda pattern: (Form.MATCHED, pattern, ()),
    "special": lambda what, detail, *operands: (Op.SPECIAL, f"{what} {text_of(detail)}", _flat(operands)),
    # Types
    "instance": lambda type_: instance(type_) if type_ else UNKNOWN,
    "as-type": lambda type_: (Form.AS_TYPE, "", (type_,)),
    "quoted-type": lambda text: (Form.QUOTED, text, ()),
    "type-of": lambda value: (Op.TYPE_OF, "", (value,)),
    "type-parameter": lambda name, bounds: (Op.TYPE_PARAMETER, name, tuple(bounds)),
    "callable": lambda result, parameters: (Op.CALLABLE, "", (result, *parameters)),
    "argument-of": lambda call, argument: (Form.ARGUMENT, argument, (call,)),
    "wanted": lambda expression: (Form.WANTED, expression, ()),
    "returned": lambda statement: (Form.RETURNED, statement, ()),
    # What a condition says, for a node's `.test`
    "is": lambda subject, type_: (Form.IS, "", (subject, type_)),
    "negation": lambda condition: (Form.NOT, "", (condition,)),
    "all-of": lambda *conditions: (Form.ALL, "", conditions),
    "any-of": lambda *conditions: (Form.ANY, "", conditions),
}
