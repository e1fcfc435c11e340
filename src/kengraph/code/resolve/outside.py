"""Tell which names plainly come from outside the project, so that they are not listed as possible uses.

A member of a dependency's object is not one of them. We cannot see that object's type, and frameworks hand out the
project's own objects, as in `request.user.is_moderator`.
"""

from __future__ import annotations

from kengraph.code.facts import Op
from kengraph.code.resolve.evaluation import Evaluation
from kengraph.code.resolve.values import Atom, External, Module, Type, TypeParameter, declaration_of


def is_plainly_outside(evaluation: Evaluation, expression: int) -> bool:
    meaning = evaluation.meaning(expression)
    steps = None if meaning.inferred else _steps_from_import(evaluation, expression)

    def is_outside(atom: Atom) -> bool:
        if type(atom) is External:
            # A name that no import leads to is not known: it may be a global that a bundler supplies.
            return steps is not None and not atom.is_guess and (steps <= 1 or _is_standard(evaluation, atom))
        if type(atom) is Module:
            return atom.unit is None or atom.unit.is_external
        declaration = declaration_of(atom)
        return declaration.is_external if declaration else type(atom) is Type and type(atom.of) is TypeParameter

    return bool(meaning.options) and all(map(is_outside, meaning.options))


def is_standard_import(evaluation: Evaluation, module: int) -> bool:
    def is_standard(atom: Atom) -> bool:
        if type(atom) is Module:
            return atom.unit is not None and atom.unit.is_external
        return type(atom) is External and _is_standard(evaluation, atom)

    return any(map(is_standard, evaluation.meaning(module).options))


def _is_standard(evaluation: Evaluation, external: External) -> bool:
    return evaluation.resolver.language.ecosystem.is_standard(external.name)


def _steps_from_import(evaluation: Evaluation, expression: int) -> int | None:
    """Count the member accesses from an imported module to an expression. None if it does not start at one."""
    steps = 0
    op, _, operands = evaluation.unit.expressions[expression]
    while op == Op.MEMBER:
        op, _, operands = evaluation.unit.expressions[operands[0]]
        steps += 1
    if op == Op.SPECIAL and len(operands) == 1:  # a language may check an import before it binds a name to it
        op = evaluation.unit.expressions[operands[0]][0]
    return steps if op == Op.IMPORT else None
