"""What the HTTP clients of Python share: sessions that `with` enters, and keywords that are flags."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from kengraph.code.resolve.entities.clients import makers
from kengraph.code.resolve.memo import memoised
from kengraph.code.resolve.values import External, Instance, Value, one

if TYPE_CHECKING:
    from kengraph.code.resolve.entities.spots import Spot
    from kengraph.code.resolve.entities.tracer import Tracer
    from kengraph.code.resolve.resolver import Resolver


def entered(resolver: Resolver, method: External, classes: str) -> Value | None:
    """The object itself, if the method enters one of the classes that the pattern matches."""
    owner, _, name = method.name.rpartition(".")
    if name not in ("__enter__", "__aenter__") or not re.fullmatch(classes, owner):
        return None
    itself = one(Instance(External(owner)))
    return itself if name == "__enter__" else resolver.builtin("typing.Awaitable", itself)


@memoised(())
def makers_of_receiver(tracer: Tracer, call: Spot) -> tuple[Spot, ...]:
    """The calls that made the object whose method is called, also where `with` has entered it."""
    found: list[Spot] = []
    for maker in makers(tracer, call):
        is_entering = maker.method_name in ("__enter__", "__aenter__", "__await__")
        found += makers_of_receiver(tracer, maker) if is_entering else [maker]
    return tuple(found)


def flag_given(tracer: Tracer, keyword: str, *calls: Spot) -> bool | None:
    """What the first call that has the keyword sets it to. Anything but `False` counts as true."""
    given = filter(None, (call.argument(None, keyword) for call in calls))
    return next((tracer.texts(flag) != ("False",) for flag in given), None)
