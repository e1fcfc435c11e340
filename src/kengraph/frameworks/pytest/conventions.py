"""What a parameter means when a fixture fills it."""

from kengraph.code.facts import Op
from kengraph.code.resolve.conventions import Conventions
from kengraph.code.resolve.entities.spots import Spot, parameter_name
from kengraph.code.resolve.entities.tracer import Tracer, traced
from kengraph.code.resolve.evaluation import Argument
from kengraph.code.resolve.resolver import Resolver
from kengraph.code.resolve.values import UNKNOWN, Atom, Function, Module, Row, Value, one, union
from kengraph.code.resolve.workspace import Declaration
from kengraph.frameworks.pytest.fixtures import asks_for_fixture, find_fixture, fixture_named, fixture_value
from kengraph.model import paths


def _fixture(resolver: Resolver, parameter: str, operands: list[Argument]) -> Value:
    """The fixture that the parameter's name refers to."""
    fixture = _fixture_for(resolver, parameter, operands[0])
    return one(fixture).marked() if fixture else UNKNOWN


def _used_fixture(resolver: Resolver, name: str, operands: list[Argument]) -> Value:
    """The fixture that `usefixtures` names in a module."""
    units = [module.unit for module in operands[0].value().of_kind(Module) if module.unit]
    fixture = fixture_named(resolver, units[0], name) if units else None
    return one(fixture) if fixture else UNKNOWN


def _parameter(resolver: Resolver, parameter: str, operands: list[Argument]) -> Value | None:
    """The value that the parameter is given."""
    fixture = _fixture_for(resolver, parameter, operands[0])
    if fixture:
        return fixture_value(resolver, fixture).marked()
    # The rules of a framework publish the fixtures of its plugin.
    if any(asks_for_fixture(user.declaration, parameter) for user in operands[0].value().of_kind(Function)):
        of_plugin = resolver.published(f"pytest plugin fixture {parameter}")
        return of_plugin.marked() if of_plugin.options and of_plugin.is_known else None
    return None


def _text_of_fixture(tracer: Tracer, spot: Spot) -> list[str] | None:
    if spot.op != Op.PASSED or not paths.is_test(spot.unit.path):
        return None
    users = [function.declaration for function in tracer.meaning(spot.operands[1]).of_kind(Function)]
    fixtures = (find_fixture(tracer.resolver, user, parameter_name(user, int(spot.text))) for user in users)
    returned = [each for found in fixtures if found for each in traced(found.declaration.unit, found.declaration.key)]
    return [text for each in returned for text in tracer.texts(each)]


def _fixture_for(resolver: Resolver, parameter: str, function: Argument) -> Function | None:
    users = function.value().of_kind(Function)
    return find_fixture(resolver, users[0].declaration, parameter) if users else None


def _set_by_fixture(resolver: Resolver, owner: Atom, name: str) -> Value | None:
    """What `request.cls.NAME = ...` gives a test class, in its own file or in a conftest.py above it."""
    if not (published := resolver.published(f"pytest class member {name}")).options:
        return None
    classes = [each.of for each in resolver.members.instances_behind(owner) if isinstance(each.of, Declaration)]
    if not classes or not paths.is_test(own := classes[0].unit.path):
        return None
    visible = {own, *(paths.join(folder, "conftest.py") for folder in paths.ancestors(own))}
    rows = (row.items for row in published.of_kind(Row))
    values = [value for file, value in rows if any(module.path in visible for module in file.of_kind(Module))]
    return union(values, inferred=True) if values else None


CONVENTIONS = Conventions(
    specials={"fixture": _fixture, "used-fixture": _used_fixture, "parameter": _parameter},
    missing_member=_set_by_fixture,
    text=_text_of_fixture,
)
