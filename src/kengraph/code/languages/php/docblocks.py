"""Parse the PHPDoc types of `@param`, `@var` and `@return` into terms."""

from __future__ import annotations

import re

from kengraph.code.extract.terms import NOTHING, UNKNOWN, Form, Term
from kengraph.code.facts import Op, in_space

_MAX_LENGTH = 300
_EMPTY_TYPES = frozenset({"null", "void", "never", "false"})
_ARRAYS = frozenset({"array", "list", "iterable", "non-empty-array", "non-empty-list"})
_ITERATORS = frozenset({"Generator", "Iterator", "Traversable", "IteratorAggregate", "ArrayIterator"})
_CLASS_NAME = re.compile(r"\\?(\w+\\)*[A-Z]\w*|\\(\w+\\)*\w+|(\w+\\)+\w+")
_TEMPLATE_NAME = re.compile(r"[A-Z]|T[A-Z][a-z]\w*")  # by convention


def documented_type(text: str) -> Term | None:
    """The type that a tag's text starts with."""
    written = _split_outside_brackets(text.strip(), " \t\n")[0]
    return _parse_type(written) if 0 < len(written) <= _MAX_LENGTH else None


def _parse_type(text: str) -> Term:
    text = text.strip().removeprefix("?")
    if len(options := _split_outside_brackets(text, "|&")) > 1:
        return Op.UNION, "", tuple(map(_parse_type, options))
    if text.endswith("[]"):
        return _collection("array", _parse_type(text[:-2]))
    if text.startswith("(") and text.endswith(")"):
        return _parse_type(text[1:-1])
    name, _, arguments = text.removesuffix(">").partition("<")
    if arguments and (name in _ARRAYS or name.lstrip("\\") in _ITERATORS):
        item = _parse_type(_split_outside_brackets(arguments, ",")[:2][-1])
        return _collection("array" if name in _ARRAYS else name.lstrip("\\"), item)
    return _named_type(name)


def _named_type(name: str) -> Term:
    if name.lower() in _EMPTY_TYPES:
        return NOTHING
    if name == "self":
        return Form.OWN_TYPE, "", ()
    if name in ("static", "$this"):
        return Op.TYPE_OF, "", ((Form.SELF, "", ()),)
    if not _CLASS_NAME.fullmatch(name) or _TEMPLATE_NAME.fullmatch(name):
        return UNKNOWN
    *prefix, last = name.split("\\")
    if not prefix:
        return Form.NAME, last, ()
    owner: Term = (Form.NAME, in_space(prefix[0], "namespace"), ()) if prefix[0] else (Op.NAMESPACE, "", ())
    for part in prefix[1:]:
        owner = Op.MEMBER, in_space(part, "namespace"), (owner,)
    return Op.MEMBER, last, (owner,)


def _collection(name: str, item: Term) -> Term:
    return Op.TYPE_OF, "", ((Op.BUILTIN, name, ((Op.INSTANCE, "", (item,)),)),)


def _split_outside_brackets(text: str, separators: str) -> list[str]:
    parts, depth = [""], 0
    for character in text:
        depth += (character in "<({") - (character in ">)}")
        if character in separators and depth == 0:
            parts.append("")
        else:
            parts[-1] += character
    return parts
