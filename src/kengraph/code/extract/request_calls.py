"""Pick out the calls that may send a request. Tracing all calls would double the facts of a project.

This goes by spelling, so it only limits what linking examines: a call counts there by what its callee resolves to.
"""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any

from tree_sitter import Node

from kengraph.code.extract.references import References
from kengraph.code.extract.terms import Form, Term, node_of, spliced
from kengraph.code.facts import Op

URL_HOLDER = re.compile(r"(?i)ur[li]|endpoint|route|href|client|api|http|axios")  # in a variable's or function's name
_BASE_NAME = re.compile(rb"(?i)ur[li](?![a-z])|host|addr|endpoint")
_VERB = re.compile(
    rb"(?i)_?(get|post|put|patch|del(ete)?|head|options|open|send|call|json|path|exchange|execute|generic|stream|ws)"
    rb"(_?(for|json|async|from|as|string|stream|byte|form|data)\w*)?"
)
_SENDER = re.compile(
    rb"(?i)request|fetch|http|api|redirect|reverse|route|ur[li]|visit|ajax|axios|client|swr|^(ky|got|instance|service)$"
)
_CLIENT = re.compile(
    rb"(?i)(client|http|api|axios|agent|request|rest|browser|page|app|ky|got|service|instance|(?<!request\.)session)"
    rb"\w*(\([^()]*\))?\W*$"
)
_BARE_OR_OWN = re.compile(rb"(^|[\s(=,]|\b(self|this)(\.|->)|[\s)]->)$")
_URL_NAME = re.compile(rb"(?i)ur[li]|endpoint|_path\b|reverse|route")
_PATH_TEXT = re.compile(rb"""/(?:(?<=["'`}]/)|(?<=%[sv]/)|(?<=:/)/)""")
_QUERY_START = re.compile(rb"""\}\?[\w$#{]|\+ ?["']\?\w*=?["'] ?\+""")
_URL_MEMBER = re.compile(rb"\{(?:[^{}]*,)?\s*(?:url|path|endpoint)\s*[:,}]")
_OWN = (b"self.", b"this.", b"this->")
_RECEIVER_BYTES = 40
_ARGUMENT_BYTES = 200


def possible_requests(
    terms: Iterable[Any], references: References, source: bytes, has_own_url: bool
) -> Iterator[tuple[Term, Node]]:
    """Yield each such call, with the place of its callee's name.

    If a class has a URL of its own, any method that it inherits may request that.
    """
    slashes = [found.start() for found in _PATH_TEXT.finditer(source)]
    for written in terms:
        is_wrapped = type(written) is tuple and written[0] == Op.SPECIAL and len(written[2]) == 1
        term = written[2][0] if is_wrapped else written  # a rule may put a call inside `await`
        if type(term) is tuple and term[0] == Op.CALL and (span := _span_of_arguments(term)):
            start, end = span[0], min(span[1], span[0] + _ARGUMENT_BYTES)
            has_path = bisect_left(slashes, start) < bisect_left(slashes, end)
            at = node_of(term[1]) or references.name_in(callee := term[2][0])
            at = at or references.call_sites.get(id(callee)) or _name_inside(callee, references)
            if at and (_may_send(at, source, start, end, has_path, term) or (has_own_url and _is_own(at, source))):
                yield term, at


def has_path_text(node: Node) -> bool:
    return is_short(node) and bool(_PATH_TEXT.search(node.text or b""))


def is_short(node: Node) -> bool:
    return node.end_byte - node.start_byte < _ARGUMENT_BYTES


def names_a_base(node: Node) -> bool:
    """As `settings.KILNS_URL` and `getenv("KILNS_HOST")` do."""
    return is_short(node) and bool(_BASE_NAME.search(node.text or b""))


def appends_a_query(node: Node) -> bool:
    return is_short(node) and bool(_QUERY_START.search(node.text or b""))


def _name_inside(callee: Any, references: References) -> Node | None:
    """For a callee that its language wraps in a special term, as a constructor is."""
    is_wrapped = type(callee) is tuple and callee[0] == Op.SPECIAL
    inner = callee[2] if is_wrapped else ()
    return next(filter(None, (references.name_in(each) or references.call_sites.get(id(each)) for each in inner)), None)


def _span_of_arguments(call: Term) -> tuple[int, int] | None:
    last = call[2][-1]
    if type(last) is tuple and last[0] == Form.EACH_IN:
        return last[1].byte_range if last[1] else None
    written = [argument for argument in call[2][1:] if type(argument) is Node]
    return (written[0].start_byte, written[-1].end_byte) if written else None


def _may_send(at: Node, source: bytes, start: int, end: int, has_path: bool, call: Term) -> bool:
    position, stop = at.byte_range
    is_verb, is_sender = _kind_of_name(source[position:stop])
    if is_sender:
        return True
    if is_verb:
        before = source[max(0, position - _RECEIVER_BYTES) : position]
        if has_path or _CLIENT.search(before) or _BARE_OR_OWN.search(before[-8:]):
            return True
    if not (has_path or _URL_NAME.search(source, start, end)):
        return False
    return any(type(argument) is Node and _may_be_url(argument, is_verb) for argument in spliced(call[2])[1:3])


def _is_own(name: Node, source: bytes) -> bool:
    position = name.start_byte
    return source.endswith(_OWN, 0, position) and not source.startswith(b"assert", position)


def _may_be_url(argument: Node, is_given_to_verb: bool) -> bool:
    written = (argument.text or b"")[:_ARGUMENT_BYTES]
    if _URL_MEMBER.match(written):
        return True
    text = written.partition(b"\n")[0]
    if is_given_to_verb:
        return bool(_URL_NAME.search(text))
    head = text.partition(b"(")[0]  # a call inside it is examined on its own
    return bool(_PATH_TEXT.search(head) or (_URL_NAME.search(head) and b" " not in head))


@lru_cache(maxsize=8192)
def _kind_of_name(name: bytes) -> tuple[bool, bool]:
    return bool(_VERB.fullmatch(name)), bool(_SENDER.search(name))
