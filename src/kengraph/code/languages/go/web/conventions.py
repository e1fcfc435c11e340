"""The parts that the conventions of Go's web frameworks share."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping

from kengraph.code.resolve.conventions import Special
from kengraph.code.resolve.entities.shapes import slot_for, spelled_by
from kengraph.code.resolve.evaluation import Argument
from kengraph.code.resolve.resolver import Resolver
from kengraph.code.resolve.values import External, Instance, Value, one
from kengraph.model.endpoints import Slot

HTTP_HANDLERS = r"net/http\.Handler(Func)?"
HANDLER_PARAMETERS = r"net/http\.ResponseWriter"

# `{id}`, `{id:[0-9]{1,4}}` with any regular expression, and a last `*`
with_patterns = spelled_by(
    r"\{[\w-]*(?::(?P<constraint>(?:[^{}]|\{[\d,]*\})+))?\}|(?P<rest>/?\*$)",
    lambda found: [found["rest"][:-1] + Slot.REST, ""] if found["rest"] else _choices(found["constraint"] or ""),
)


def _choices(constraint: str) -> list[str]:
    return [slot_for(constraint), ""] if constraint.endswith(("?", "*")) else [slot_for(constraint)]


def results(package: str, types: Mapping[str, str]) -> Callable[[Resolver, External, list[Argument]], Value | None]:
    """Give a package's functions their result types, by patterns for their names. A guess adds no edges."""
    in_package = re.compile(rf"(?P<package>{package})\.(?P<name>.*)")

    def result(_: Resolver, callee: External, __: list[Argument]) -> Value | None:
        if found := in_package.fullmatch(callee.name):
            for pattern, type_ in types.items():
                if re.fullmatch(pattern, found["name"]):
                    return one(Instance(External(f"{found['package']}.{type_}"), is_guess=True))
        return None

    return result


def only_in(package: str) -> Special:
    """Evaluate to a callee if it is that package's. Two frameworks may spell a call alike, and read it differently."""

    def own(_: Resolver, __: str, operands: list[Argument]) -> Value:
        return Value(tuple(each for each in operands[0].value().of_kind(External) if re.match(package, each.name)))

    return own
