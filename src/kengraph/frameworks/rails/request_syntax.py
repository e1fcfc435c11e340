"""Pick out the URL and the method of a test's request, a link, a form or a redirect. urls.py reads these terms."""

from __future__ import annotations

import re
from itertools import islice
from typing import TypeAlias

from tree_sitter import Node

from kengraph.code.extract.nodes import field_text
from kengraph.code.extract.syntax import outwards
from kengraph.code.extract.terms import Operand, Term, arguments_of, children, text_of
from kengraph.code.facts import Op
from kengraph.frameworks.rails.arguments import literal, method_called, own_option, positional, receiver_text
from kengraph.model import paths

Sent: TypeAlias = list["Operand | str"]  # the URL and the method

_TEST_CLIENTS = ("get", "post", "put", "patch", "delete", "head", "options", "visit")
_URL_POSITIONS = {
    **dict.fromkeys(("redirect_to", "redirect_back_or_to", "form_for", "form_tag", "url_for"), 0),
    **dict.fromkeys(("polymorphic_path", "polymorphic_url"), 0),
    "link_to": 1,
    "button_to": 1,
    "link_to_if": 2,
    "link_to_unless": 2,
}
_PART_OF_A_URL = ("conditional", "parenthesized_statements", "interpolation", "string", "binary")
_METHOD_OPTION = re.compile(r"method[\"']?(?::|\s*=>)\s*[:\"'](\w+)")
_NEVER_POSTED = ("index", "show", "new", "edit", "destroy")
_VIEW_CONTEXTS = ("", "helpers", "h", "view_context", "self")
_MAX_WRAPPERS = 6  # of the syntax between a helper and the call that it is given to


def request_of_test(call: Node, path: str, test_class: Operand) -> Sent | None:
    url, verb = next(iter(positional(call)), None), method_called(call)
    if url is None or not _is_test_client(call, path):
        return None
    action = literal(url) or ""
    if verb != "visit" and action.isidentifier() and (controller := _tested_controller(call, test_class)):
        # A controller test runs the action whatever the verb, so that only chooses among the action's routes.
        chooses = verb in ("put", "patch") if action == "update" else verb == "post" and action not in _NEVER_POSTED
        return [_url(f"action {action}", controller), verb if chooses else ""]
    return None if url.type == "simple_symbol" else [url, "GET" if verb == "visit" else verb]


def _is_test_client(call: Node, path: str) -> bool:
    """The same words declare routes, in a `draw` block or with a block of their own, and answer in a controller."""
    if receiver_text(call) not in ("", "page", "page.driver") or call.child_by_field_name("block"):
        return False
    for outer in outwards(call):
        parent = field_text(outer, "superclass")
        if method_called(outer) in ("draw", "controller") or parent.endswith(("Controller", "::Base")):
            return False
    folders = f"/{path}"
    return (paths.is_test(path) or "/spec/" in folders or "/step_definitions/" in folders) and "/config/" not in folders


def _tested_controller(call: Node, test_class: Operand) -> Operand:
    for outer in outwards(call):
        is_class = outer.type == "class"
        for each in children(outer.child_by_field_name("body")) if is_class else [outer]:
            subject = positional(each)[:1] if method_called(each) in ("describe", "tests") else []
            if subject and text_of(subject[0]).endswith("Controller"):
                return subject[0]
        if is_class and field_text(outer, "name").endswith("ControllerTest"):
            return test_class
    return None


def follows_redirect(call: Node) -> bool:
    test = next((outer for outer in outwards(call) if outer.type in ("do_block", "block", "method")), None)
    return test is not None and b"follow_redirect!" in (test.text or b"")[call.end_byte - test.start_byte :]


def links(call: Node, path: str, own: Operand) -> list[Sent]:
    name, url = method_called(call), _url_given_to(call)
    if receiver_text(call) not in _VIEW_CONTEXTS or (name == "redirect_to" and call.child_by_field_name("block")):
        return []
    options = [each for each in arguments_of(call) if each.type in ("pair", "hash")]
    stated = _METHOD_OPTION.search(" ".join(map(text_of, options)))
    record = own_option(call, "model") or (next(iter(positional(call)), None) if name == "form_for" else None)
    if record and name.startswith("form"):
        methods = [stated[1]] if stated else _form_methods(path)
        urls = [url or _of_records("many" if method.upper() == "POST" else "one", record) for method in methods]
        return [[each, method] for each, method in zip(urls, methods, strict=True)]
    method = stated[1] if stated else "POST" if name.startswith(("form", "button")) else "GET"
    if url is not None and url.type == "string":
        return [[url, method]]
    if url is not None:
        return [[(Op.UNION, "", (url, _of_records("one", url))), method]]
    if action := literal(own_option(call, "action")):
        controller = literal(own_option(call, "controller")) or ""
        return [[_url(f"action {action} {controller}", own), method]]
    return []


def _form_methods(path: str) -> list[str]:
    """A form creates a new record and updates a saved one. Only the template's name hints at which it has."""
    return {"new": ["POST"], "edit": ["PATCH"]}.get(paths.base_name(path).partition(".")[0], ["POST", "PATCH"])


def _url_given_to(call: Node) -> Node | None:
    name, given = method_called(call), positional(call)
    if name in ("form_with", "form_for", "redirect_back"):
        return own_option(call, "fallback_location" if name == "redirect_back" else "url")
    position = 0 if name in _TEST_CLIENTS else _URL_POSITIONS.get(name, len(given))
    if position and name in _URL_POSITIONS and call.child_by_field_name("block"):  # the block is the label
        position -= 1
    return given[position] if position < len(given) else None


def _of_records(how_many: str, given: Node) -> Term:
    """For `@post` or `[:edit, :admin, @post]`."""
    parts = children(given) if given.type == "array" else [given]
    return _url(how_many, *((Op.TEXT, literal(part), ()) if part.type == "simple_symbol" else part for part in parts))


def lone_helper(call: Node, name: Node) -> Term | None:
    """None for a helper whose URL goes straight to a call that gives it a method, and for an assignment's target."""
    inner = call
    for outer in islice(outwards(call), _MAX_WRAPPERS):
        if outer.type == "call" and inner in (_url_given_to(outer), outer.child_by_field_name("method")):
            return None
        if outer.type in _PART_OF_A_URL:
            inner = outer
        elif outer.type not in ("argument_list", "pair"):
            if outer.child_by_field_name("left") == call:
                return None
            break
    return _url(f"helper {text_of(name)}", call)


def _url(detail: str, *operands: Operand) -> Term:
    return Op.SPECIAL, f"rails-url {detail}", operands
