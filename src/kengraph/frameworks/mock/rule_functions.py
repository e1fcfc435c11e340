"""Functions for the rules of mock."""

import re


def _dotted_parts(path: str) -> list[list[str | int]]:
    """Each name, with its offset."""
    return [[part[0], part.start()] for part in re.finditer(r"\w+", path)]


FUNCTIONS = {"dotted-parts": _dotted_parts}
