"""The functions that RSpec's rules call."""

from __future__ import annotations

from tree_sitter import Node

from kengraph.code.extract.nodes import field_text
from kengraph.code.extract.syntax import outwards
from kengraph.code.extract.terms import text_of
from kengraph.model import paths
from kengraph.model.text import one_line, shortened

_SHARED_GROUPS = ("shared_examples", "shared_examples_for", "shared_context")
_MAX_UNTITLED = 80  # characters of code that stand in for a title


def _is_spec_call(call: Node, path: str) -> bool:
    """Words such as `context` and `it` are RSpec's only in a test file, or inside a call on `RSpec`."""
    if receiver := field_text(call, "receiver"):
        return receiver.removeprefix("::") == "RSpec"
    if paths.is_test(path) or "/spec/" in path:
        return True
    return any(field_text(outer, "receiver") == "RSpec" for outer in outwards(call) if outer.type == "call")


def _is_in_shared_group(call: Node) -> bool:
    return any(outer.type == "call" and field_text(outer, "method") in _SHARED_GROUPS for outer in outwards(call))


def _title(node: Node) -> str:
    """An example with no title, such as `it { is_expected.to be_valid }`, is named by its code."""
    if node.type in ("block", "do_block"):
        return shortened(one_line(field_text(node, "body")), _MAX_UNTITLED) or "example"
    if node.type == "string":
        return one_line("".join(map(text_of, node.named_children))) or "example"
    return one_line(text_of(node)).lstrip(":")


FUNCTIONS = {"is-spec-call": _is_spec_call, "is-in-shared-group": _is_in_shared_group, "spec-title": _title}
