"""The paths that a pattern such as `{controller=Home}/{action=Index}/{id?}` gives one action."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from kengraph.code.facts import Op
from kengraph.code.resolve.entities.spots import Spot
from kengraph.code.resolve.entities.tracer import Tracer
from kengraph.code.resolve.memo import memoised
from kengraph.code.resolve.workspace import Unit
from kengraph.frameworks.aspnet import route_names
from kengraph.frameworks.aspnet.applications import is_framework_call, set_up_for
from kengraph.frameworks.aspnet.route_templates import PARAMETER, is_optional, rooted, slug
from kengraph.model.endpoints import UNKNOWN_TEXT

_DEFAULT_PATTERN = "{controller=Home}/{action=Index}/{id?}"


class Convention(NamedTuple):
    pattern: str
    defaults: Mapping[str, str]
    names: tuple[str, ...] = ()

    def paths_of(self, values: Mapping[str, str]) -> list[str]:
        """Given an action's area, controller and name: its path, and then the others that reach it."""
        parameters = {found["name"].lower(): found for found in PARAMETER.finditer(self.pattern)}
        defaults = {name: found["default"] for name, found in parameters.items() if found["default"]}
        defaults.update(self.defaults)
        at_default = {name for name, value in values.items() if value.lower() == defaults.get(name, "").lower()}
        if not all(value if name in parameters else name in at_default for name, value in values.items()):
            return []
        patterns = [self.pattern, *self._shortened(values, at_default)]
        return [rooted(_filled(each, values, is_slug)) for each in patterns for is_slug in (False, True)]

    def _shortened(self, values: Mapping[str, str], at_default: set[str]) -> Iterator[str]:
        """Segments at the end can be left out as long as they have their defaults."""
        segments = self.pattern.strip("/").split("/")
        while segments and (last := PARAMETER.fullmatch(segments.pop())):
            name = last["name"].lower()
            if not (name in at_default if name in values else is_optional(last) or name in self.defaults):
                return
            yield "/".join(segments)


def _filled(pattern: str, values: Mapping[str, str], is_slug: bool) -> str:
    def text_for(parameter: re.Match[str]) -> str:
        if (value := values.get(parameter["name"].lower())) is None:
            return parameter[0]
        is_transformed = is_slug and parameter["constraint"] not in (None, "exists")
        return parameter["slash"] + (slug(value) if is_transformed else value)

    return PARAMETER.sub(text_for, pattern)


@memoised(())
def conventions_for(tracer: Tracer, unit: Unit) -> tuple[Convention, ...]:
    calls = (entry.operands[0] for entry in set_up_for(tracer, unit, "aspnet convention"))
    return tuple(each for call in calls if is_framework_call(tracer, call) for each in _stated_by(tracer, call))


def _stated_by(tracer: Tracer, call: Spot) -> list[Convention]:
    method = call.method_name
    if "Default" in method:
        return [Convention(_DEFAULT_PATTERN, {})]
    has_area = "Area" in method
    pattern_at = 2 if has_area else 1
    name, pattern = call.argument(0, "name"), call.argument(pattern_at, "pattern", "template")
    defaults = _members(tracer, call.argument(pattern_at + 1, "defaults"))
    if has_area and (area := call.argument(1, "areaName")):
        defaults["area"] = tracer.first_text(area)
    text = tracer.first_text(pattern, UNKNOWN_TEXT)
    is_for_one_action = not re.search(r"(?i)\{(controller|action)\b", text)  # otherwise its name means no one endpoint
    names = (route_names.of_route(tracer.first_text(name, UNKNOWN_TEXT)),) if is_for_one_action else ()
    return [] if UNKNOWN_TEXT in text else [Convention(text, defaults, names)]


def _members(tracer: Tracer, given: Spot | None) -> dict[str, str]:
    """Of an anonymous object."""
    for source in tracer.sources(given) if given else ():
        what, _, names = source.text.partition(" ")
        if source.op == Op.SPECIAL and what == "tuple":
            pairs = zip(names.lower().split(","), source.operands[0].items, strict=False)
            return {name: tracer.first_text(value, UNKNOWN_TEXT) for name, value in pairs}
    return {}
