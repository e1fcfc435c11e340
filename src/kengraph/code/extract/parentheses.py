"""Decide whether a pair of parentheses is redundant, from the types of the nodes around it.

Only rules that hold in every supported grammar are used. A node type that is not listed here keeps its parentheses.
"""

from __future__ import annotations

from tree_sitter import Node

_CONDITIONAL, _DEFAULT, _OR, _AND, _NOT, _COMPARISON, _BITWISE, _SUM, _PRODUCT, _UNARY, _POWER, _POSTFIX = range(1, 13)
_BY_OPERATOR = {
    operator: level
    for level, operators in {
        _DEFAULT: "??",
        _OR: "||",
        _AND: "&&",
        _COMPARISON: "== != === !== < > <= >= instanceof in",
        _BITWISE: "| ^ & << >> >>>",
        _SUM: "+ -",
        _PRODUCT: "* / // %",
        _POWER: "**",
    }.items()
    for operator in operators.split()
}
_BITWISE_ORDER = {"|": 0, "^": 1, "&": 2, "<<": 3, ">>": 3, ">>>": 3}
_BY_TYPE = {
    name: level
    for level, names in {
        _CONDITIONAL: "conditional_expression ternary_expression conditional_type",
        _OR: "union_type",
        _AND: "intersection_type",
        _NOT: "not_operator",
        _COMPARISON: "comparison_operator",
        _UNARY: "unary_operator unary_expression await await_expression index_type_query type_query",
        _POSTFIX: """identifier attribute call subscript call_expression member_expression subscript_expression
            selector_expression index_expression field_expression parenthesized_expression non_null_expression
            string concatenated_string template_string string_literal integer float number true false none null this
            list set dictionary tuple list_comprehension set_comprehension dictionary_comprehension
            generator_expression array object function_expression jsx_element jsx_self_closing_element
            type_identifier generic_type predefined_type object_type literal_type parenthesized_type""",
    }.items()
    for name in names.split()
}
# Suffixes of the node types that contain a complete value, with no operator beside it.
_HOLD_A_VALUE = (
    *("_statement", "_clause", "_declarator", "_declaration", "_parameter", "_argument", "arguments", "list", "_item"),
    *("assignment", "assignment_expression", "_comprehension", "generator_expression", "array", "set", "tuple", "pair"),
    *("parenthesized_expression", "parenthesized_type", "jsx_expression", "template_substitution", "type_annotation"),
    *("arrow_function", "lambda", "yield", "yield_expression", "spread_element", "field_definition", "tuple_type"),
)
_CONTAIN_COMMAS = ("sequence_expression", "comma_expression", "yield")
_CALLS = ("call_expression", "new_expression", "function_call_expression")
_HOLD_A_BARE_TUPLE = (
    *("assignment", "augmented_assignment", "return_statement", "for_statement", "for_in_clause"),
    *("expression_statement", "delete_statement", "yield"),
)


def is_redundant(node: Node) -> bool:
    """The node must start with an opening parenthesis."""
    inside, parent = [child for child in node.named_children if not child.is_extra], node.parent
    if parent is not None and parent.type == node.type == "parenthesized_expression":
        return True
    if parent is None or not inside:
        return False
    if node.type in ("tuple", "tuple_pattern"):
        return parent.type in _HOLD_A_BARE_TUPLE
    return len(inside) == 1 and _needs_no_parentheses(
        _unwrapped(inside[0]), parent, parent.start_byte == node.start_byte
    )


def _unwrapped(node: Node) -> Node:
    while node.type == "parenthesized_expression" and node.named_child_count == 1:
        node = node.named_children[0]
    return node


def _needs_no_parentheses(inner: Node, parent: Node, is_first: bool) -> bool:
    if parent.type.endswith(_HOLD_A_VALUE):
        if inner.type in _CONTAIN_COMMAS:
            return parent.type.endswith(("_statement", "assignment"))
        return not (inner.type == "object" and parent.type == "arrow_function")  # without them it is a block
    if parent.type in ("as_pattern", "type") or (parent.type in ("subscript", "subscript_expression") and not is_first):
        return inner.type not in _CONTAIN_COMMAS
    inner_level, outer_level = _precedence(inner) or 0, _precedence(parent) or _POSTFIX
    if outer_level == _POSTFIX:
        # `(self.f)()` calls a field and not a method, and `(a?.b).c` does not skip `.c`.
        is_safe = inner.type == "function_expression" or (
            parent.type not in _CALLS and b"?." not in (inner.text or b"")
        )
        return inner_level == _POSTFIX and is_safe
    if outer_level == _CONDITIONAL and not is_first and inner_level == outer_level:
        return parent.type != "conditional_expression" or _is_last(inner, parent)
    if _BITWISE in (inner_level, outer_level) and {inner_level, outer_level} <= {_COMPARISON, _BITWISE, _SUM, _PRODUCT}:
        # Languages give these different precedences. They agree only when the tighter operator is on the left.
        order = _BITWISE_ORDER.get(_operator(inner), -1), _BITWISE_ORDER.get(_operator(parent), 4)
        return is_first and order[0] >= order[1]
    if inner_level == outer_level:
        return inner_level in (_OR, _AND) or (is_first and inner_level in (_SUM, _PRODUCT))
    return inner_level > outer_level


def _is_last(inner: Node, parent: Node) -> bool:
    return parent.named_children[-1].start_byte <= inner.start_byte


def _precedence(node: Node) -> int | None:
    if node.type == "boolean_operator":
        return _AND if _operator(node) == "and" else _OR
    if node.type in ("binary_expression", "binary_operator"):
        return _BY_OPERATOR.get(_operator(node))
    return _BY_TYPE.get(node.type)


def _operator(node: Node) -> str:
    operator = node.child_by_field_name("operator")
    return operator.type if operator else ""
