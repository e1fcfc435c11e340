"""A patched path names definitions. The modules on the way to them are not uses."""

from kengraph.code.resolve.conventions import Conventions
from kengraph.code.resolve.evaluation import Argument
from kengraph.code.resolve.resolver import Resolver
from kengraph.code.resolve.values import UNKNOWN, Module, Value


def _target(_: Resolver, __: str, operands: list[Argument]) -> Value:
    named = operands[0].meaning()
    return named.keeping(atom for atom in named.options if type(atom) is not Module) or UNKNOWN


CONVENTIONS = Conventions(specials={"mock-target": _target})
