"""Which functions are tasks."""

from kengraph.code.resolve.addresses import project_address
from kengraph.code.resolve.conventions import Conventions
from kengraph.code.resolve.evaluation import Argument
from kengraph.code.resolve.resolver import Resolver
from kengraph.code.resolve.values import UNKNOWN, Function, Value, first_class
from kengraph.code.resolve.workspace import Declaration
from kengraph.frameworks.celery.flags import CeleryFlag


def _task(resolver: Resolver, _: str, operands: list[Argument]) -> Value:
    queued = operands[0].value()
    return queued.keeping(f for f in queued.of_kind(Function) if _is_task(resolver, f.declaration)) or UNKNOWN


def _is_task(resolver: Resolver, function: Declaration) -> bool:
    """A decorator that makes an object of the project's own only has the same name as Celery's."""
    return function.has(CeleryFlag.TASK) and not project_address(first_class(resolver.decorated(function)))


CONVENTIONS = Conventions(specials={"celery-task": _task})
