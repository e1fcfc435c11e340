"""Which functions are tasks."""

from kengraph.code.resolve.conventions import Conventions
from kengraph.code.resolve.evaluation import Argument
from kengraph.code.resolve.resolver import Resolver
from kengraph.code.resolve.values import UNKNOWN, Function, Value
from kengraph.frameworks.celery.flags import CeleryFlag


def _task(_: Resolver, __: str, operands: list[Argument]) -> Value:
    queued = operands[0].value()
    return queued.keeping(f for f in queued.of_kind(Function) if f.declaration.has(CeleryFlag.TASK)) or UNKNOWN


CONVENTIONS = Conventions(specials={"celery-task": _task})
