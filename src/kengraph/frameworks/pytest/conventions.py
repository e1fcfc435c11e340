"""What a parameter means when a fixture fills it."""

from kengraph.code.resolve.conventions import Conventions
from kengraph.code.resolve.evaluation import Argument
from kengraph.code.resolve.resolver import Resolver
from kengraph.code.resolve.values import UNKNOWN, Function, Value, one
from kengraph.frameworks.pytest.fixtures import find_fixture, fixture_value


def _fixture(resolver: Resolver, parameter: str, operands: list[Argument]) -> Value:
    """The fixture that the parameter's name refers to."""
    fixture = _fixture_for(resolver, parameter, operands[0])
    return one(fixture).marked() if fixture else UNKNOWN


def _parameter(resolver: Resolver, parameter: str, operands: list[Argument]) -> Value | None:
    """The value that the parameter is given."""
    fixture = _fixture_for(resolver, parameter, operands[0])
    return fixture_value(resolver, fixture).marked() if fixture else None


def _fixture_for(resolver: Resolver, parameter: str, function: Argument) -> Function | None:
    users = function.value().of_kind(Function)
    return find_fixture(resolver, users[0].declaration, parameter) if users else None


CONVENTIONS = Conventions(specials={"fixture": _fixture, "parameter": _parameter})
